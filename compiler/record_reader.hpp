// From one JSON record to cells, in one pass that converts only the named fields. Every key is looked at, though: a
// reader that stopped early would miss a duplicate or a cut-off end.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "stipule/record.hpp"

namespace stipule {

class RecordReader {
 public:
  /// simdjson reads this far past the end of a record.
  static constexpr std::size_t padding = 64;

  RecordReader(const Schema& schema, std::span<const Slot> named);
  RecordReader(RecordReader&&) noexcept;
  ~RecordReader();

  /// The record must be followed by `padding` readable bytes, and stay while its cells are used.
  bool read(std::string_view record);
  /// Why the last `read` failed, placed within the record. Slow.
  [[nodiscard]] Diagnostic fault() const;

  /// One for each slot of the schema.
  [[nodiscard]] const Cell* cells() const;
  /// Whether any record so far has had the field's key.
  [[nodiscard]] bool has_seen(Slot slot) const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// What is wrong with text that should have been one JSON object.
Diagnostic describe_malformed(std::string_view record);

/// Appends a good record without the spaces and line breaks between its tokens.
void append_minified(std::string_view record, std::string& out);

}  // namespace stipule
