// simdjson's first stage: one vectorised pass that checks UTF-8 and strings, and finds where each token starts. Its
// On-Demand interface would repeat that pass for each record and cannot go on after a bad one, so we walk the tokens.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace stipule {

/// How many readable bytes must follow any text that is given to `Tokenizer` or `RecordReader`.
inline constexpr std::size_t json_padding = 64;

class Tokenizer {
 public:
  Tokenizer();
  Tokenizer(Tokenizer&&) noexcept;
  ~Tokenizer();

  /// The offset of each bracket, colon, comma and value, valid until the next call. Four more offsets, all the text's
  /// size, can be read after them. Empty if the text is not UTF-8 or has a broken string.
  std::span<const std::uint32_t> split(std::string_view text);
  /// Unescapes the string that starts after this quote to `out`, which needs room for it and padding.
  std::optional<std::string_view> unescape(const char* quote, char* out) const;

 private:
  struct Parsers;
  std::unique_ptr<Parsers> parsers_;
};

/// Appends a good record without the spaces and line breaks between its tokens.
void append_minified(std::string_view record, std::string& out);

}  // namespace stipule
