// From one JSON record to cells, in one pass that converts only the named fields. Every key is looked at, though: a
// reader that stopped early would miss a duplicate or a cut-off end.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "compiler/key_memo.hpp"
#include "compiler/record_faults.hpp"
#include "compiler/tokens.hpp"
#include "stipule/record.hpp"
#include "validator/time.hpp"

namespace stipule {

class RecordReader {
 public:
  RecordReader(const Schema& schema, std::span<const Slot> named);

  /// Says that the next records all lie in this text, which can then be tokenized in one go.
  void look_ahead(std::string_view text);
  /// The record must be followed by `json_padding` readable bytes, and stay while its cells are used.
  bool read(std::string_view record);
  /// Why the last `read` failed, placed within the record.
  [[nodiscard]] Diagnostic fault() const;

  /// One for each slot of the schema.
  [[nodiscard]] const Cell* cells() const { return cells_.data(); }
  /// Whether any record so far has had the field's key.
  [[nodiscard]] bool has_seen(Slot slot) const { return last_seen_[slot] != 0; }

 private:
  /// Each step takes a value's first token, and returns the token after the value, or null on a fault.
  using Token = const std::uint32_t*;

  Token find_start(std::string_view record);
  Token read_object(Token token, const KeyNode& parent, Spelling spelling);
  Token read_member(Token token, const KeyNode& node, Spelling spelling);
  Token read_list(Token token, const KeyTarget& target);
  Token read_scalar(Token token, const Field& field, Cell& cell);
  Token read_time(Token token, std::string_view text, const Field& field, Cell& cell);
  Token skip(Token token) const;
  Token fail(Token token, const Field& field, FieldFault::Why why);
  [[nodiscard]] unsigned char byte_at(Token token) const { return static_cast<unsigned char>(text_[*token]); }
  [[nodiscard]] std::string_view text_of(Token token) const;
  std::optional<std::string_view> content_of(Token token);
  std::optional<std::string_view> unescape(std::string_view quoted);
  std::uint32_t look_up(Token key, const KeyNode& parent);

  Schema schema_;
  std::vector<Slot> named_;
  std::vector<KeyNode> nodes_;
  KeyMemo memo_;
  std::optional<Zone> zone_;

  Tokenizer tokenizer_;
  const char* text_ = nullptr;            ///< what the tokens are offsets into
  std::span<const std::uint32_t> ahead_;  ///< the tokens from `look_ahead`, while they last
  Token next_ = nullptr;
  std::uint32_t limit_ = 0;  ///< the end of the record

  std::vector<Token> noted_{nullptr};  ///< by edge: a value that is yet to be read
  std::string_view record_;
  std::uint64_t count_ = 0;
  std::vector<Cell> cells_;
  std::vector<std::uint64_t> last_seen_;
  std::vector<std::pair<std::uint64_t, Spelling>> last_entered_;  ///< by node
  std::vector<std::vector<Cell>> elements_;
  std::vector<char> unescaped_;
  std::size_t unescaped_size_ = 0;
  FieldFault fault_;
};

}  // namespace stipule
