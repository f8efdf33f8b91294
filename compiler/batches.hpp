// Cuts inputs into batches of whole records, which threads can then work through on their own.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "compiler/scanner.hpp"
#include "stipule/filter.hpp"
#include "validator/json.hpp"

namespace stipule {

struct Batch {
  const Input* input = nullptr;
  /// Padded for simdjson. It only grows; `size` says how much of it is text.
  std::vector<char> buffer;
  std::size_t size = 0;
  /// Where the input is an array: its elements.
  std::optional<std::vector<Span>> elements;
  /// What stops the input from being read past this batch.
  std::optional<Diagnostic> fault;

  [[nodiscard]] std::string_view text() const { return {buffer.data(), size}; }
};

class Batcher {
 public:
  Batcher(std::span<const Input> inputs, std::size_t record_bytes) : inputs_(inputs), record_bytes_(record_bytes) {}

  /// Returns false when there is no more. It does not wait for a full batch, so a slow pipe is answered at once.
  bool next(Batch& batch, const std::stop_token& stop);

 private:
  enum class Expect : std::uint8_t { anything, records, first_element, element, comma, another_array };

  void fill(Batch& batch, const std::stop_token& stop);
  void cut(Batch& batch, std::size_t fresh);
  void pass_blank(std::string_view text);
  bool take_punctuation(Batch& batch);
  void refuse(Batch& batch, std::string message, std::string help = {}) const;

  std::span<const Input> inputs_;
  std::size_t record_bytes_;
  std::string left_over_;
  bool ended_ = false;
  Expect expect_ = Expect::anything;
  std::size_t cut_ = 0;  ///< the end of the last whole record in the batch
  std::size_t at_ = 0;   ///< the start of the one after it
  std::optional<Scanner> scanner_;
};

/// From `at` past spaces and byte order marks, which `cat` leaves in the middle of a stream.
std::size_t skip_blank(std::string_view text, std::size_t at);
/// How far the record at `at` is indented, if it starts its line.
std::optional<std::size_t> indent_at(std::string_view text, std::size_t at);

}  // namespace stipule
