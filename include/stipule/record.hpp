// A record that the caller fills by slot, with no JSON in between.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/error.hpp"
#include "stipule/predicate.hpp"
#include "stipule/schema.hpp"
#include "stipule/value.hpp"

namespace stipule {

/// One value as evaluators read it. The field's kind says which accessor applies. A missing cell reads as zero, empty
/// text or an empty list, and text and lists are borrowed.
struct Cell {
  union {
    std::int64_t word = 0;  ///< a boolean, integer, timestamp or date, or a number's bits
    const char* chars;
    const Cell* cells;
  };
  std::uint32_t size = 0;
  bool present = false;

  static Cell of_word(std::int64_t value) { return {{.word = value}, 0, true}; }
  /// NaN becomes missing and -0 becomes 0, so equal numbers have equal bits.
  static Cell of_number(double value) {
    return value == value ? of_word(std::bit_cast<std::int64_t>(value + 0.0)) : Cell{};
  }
  static Cell of_text(std::string_view text) {
    return {{.chars = text.data()}, static_cast<std::uint32_t>(text.size()), true};
  }
  static Cell of_list(std::span<const Cell> list) {
    return {{.cells = list.data()}, static_cast<std::uint32_t>(list.size()), !list.empty()};
  }
  static Cell of(const Value& value);

  [[nodiscard]] double number() const { return std::bit_cast<double>(word); }
  [[nodiscard]] std::string_view text() const { return {chars, size}; }
  [[nodiscard]] std::span<const Cell> list() const { return {cells, size}; }
};

/// Owns copies of its values. Every field starts missing. Refilling one record reuses its memory.
class Record {
 public:
  explicit Record(Schema schema);
  Record(const Record& other);
  Record(Record&&) noexcept = default;
  Record& operator=(Record other) noexcept;
  ~Record() = default;

  /// Each setter refuses a value of another kind than the field's, and leaves the field as it was. A number field
  /// takes an integer too. Get slots from `Schema::slot`.
  Result<void> set(Slot slot, const Value& value);
  Result<void> set_text(Slot slot, std::string_view text);
  Result<void> set_instant(Slot slot, Instant instant);
  Result<void> set_day(Slot slot, Day day);
  Result<void> set_list(Slot slot, std::span<const Value> elements);
  /// Makes every field missing.
  void clear();

  [[nodiscard]] const Schema& schema() const { return schema_; }
  [[nodiscard]] std::span<const Cell> cells() const { return cells_; }
  /// Fails unless the record was made for this schema.
  [[nodiscard]] Result<void> expect_schema(const Schema& schema) const;
  /// Copies a cell that is already of the field's kind.
  void copy(Slot slot, const Cell& cell);

 private:
  struct Storage {
    std::vector<char> text;
    std::vector<Cell> elements;
  };
  Schema schema_;
  std::vector<Cell> cells_;
  std::vector<Storage> storage_;
};

/// The reference evaluator: slow, and short enough to check by eye. Every other way to run a rule is tested against it.
/// `$changed` compares with `previous`, in which every field is missing when it is null.
Verdict evaluate(const Predicate& predicate, const Record& record, const Bindings& bindings = {},
                 const Record* previous = nullptr);

}  // namespace stipule
