#include "stipule/record.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "validator/text.hpp"

namespace stipule {
namespace {

bool is_text(Kind kind) { return kind == Kind::string || kind == Kind::enumeration; }

Error refuse(const Field& field, std::string_view why) {
  return Error{Diagnostic{Code::bad_record, fmt::format("{} {}", ticked(field.name), why), {}, field.name}};
}

Error wrong_kind(const Field& field) { return refuse(field, fmt::format("is declared as {}", kind_name(field))); }

Result<const Field*> field_at(const Schema& schema, Slot slot) {
  if (slot >= schema.fields().size()) return Error{Code::bad_record, fmt::format("the schema has no slot {}", slot)};
  return &schema[slot];
}

Result<Cell> text_cell(const Field& field, std::string_view text) {
  if (!is_text(field.kind)) return wrong_kind(field);
  if (text.size() > UINT32_MAX) return refuse(field, "is too long");
  if (find_invalid_utf8(text) != std::string_view::npos) return refuse(field, "is not UTF-8");
  return Cell::of_text(text);
}

Result<Cell> typed_cell(const Field& field, const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return text_cell(field, *text);
  const auto* integer = std::get_if<std::int64_t>(&value);
  if (integer != nullptr && field.kind == Kind::number) return Cell::of_number(static_cast<double>(*integer));
  const bool fits = std::holds_alternative<std::monostate>(value) ||
                    (field.kind == Kind::boolean  ? std::holds_alternative<bool>(value)
                     : field.kind == Kind::number ? std::holds_alternative<double>(value)
                                                  : integer != nullptr && !is_text(field.kind));
  if (!fits) return wrong_kind(field);
  return Cell::of(value);
}

}  // namespace

Cell Cell::of(const Value& value) {
  if (const auto* boolean = std::get_if<bool>(&value)) return of_word(*boolean ? 1 : 0);
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return of_word(*integer);
  if (const auto* number = std::get_if<double>(&value)) return of_number(*number);
  if (const auto* text = std::get_if<std::string>(&value)) return of_text(*text);
  return {};
}

Record::Record(Schema schema) : schema_(std::move(schema)), cells_(schema_.fields().size()), storage_(cells_.size()) {}

Record::Record(const Record& other) : Record(other.schema_) {
  for (Slot slot = 0; slot < cells_.size(); ++slot) copy(slot, other.cells_[slot]);
}

Record& Record::operator=(Record other) noexcept {
  std::swap(schema_, other.schema_);
  cells_.swap(other.cells_);
  storage_.swap(other.storage_);
  return *this;
}

Result<void> Record::set(Slot slot, const Value& value) {
  STIPULE_TRY(const Field* field, field_at(schema_, slot));
  if (field->list && !std::holds_alternative<std::monostate>(value)) return wrong_kind(*field);
  STIPULE_TRY(const Cell cell, typed_cell(*field, value));
  copy(slot, cell);
  return success();
}

Result<void> Record::set_text(Slot slot, std::string_view text) {
  STIPULE_TRY(const Field* field, field_at(schema_, slot));
  if (field->list) return wrong_kind(*field);
  STIPULE_TRY(const Cell cell, text_cell(*field, text));
  copy(slot, cell);
  return success();
}

Result<void> Record::set_instant(Slot slot, Instant instant) {
  STIPULE_TRY(const Field* field, field_at(schema_, slot));
  if (field->kind != Kind::timestamp) return wrong_kind(*field);
  return set(slot, std::int64_t{instant.time_since_epoch().count()});
}

Result<void> Record::set_day(Slot slot, Day day) {
  STIPULE_TRY(const Field* field, field_at(schema_, slot));
  if (field->kind != Kind::date) return wrong_kind(*field);
  return set(slot, std::int64_t{day.time_since_epoch().count()});
}

Result<void> Record::set_list(Slot slot, std::span<const Value> elements) {
  STIPULE_TRY(const Field* field, field_at(schema_, slot));
  if (!field->list) return wrong_kind(*field);
  for (const Value& element : elements) STIPULE_CHECK(typed_cell(*field, element));
  std::vector<Cell>& cells = storage_[slot].elements;
  cells.clear();
  for (const Value& element : elements) cells.push_back(typed_cell(*field, element).value());
  copy(slot, Cell::of_list(cells));
  return success();
}

void Record::clear() { std::ranges::fill(cells_, Cell{}); }

Result<void> Record::expect_schema(const Schema& schema) const {
  if (schema_ == schema) return success();
  return Error{Code::bad_record, "the record was made for another schema than the rule"};
}

void Record::copy(Slot slot, const Cell& cell) {
  const Field& field = schema_[slot];
  Storage& storage = storage_[slot];
  Cell& own = cells_[slot] = cell;
  if (field.list) {
    if (cell.cells != storage.elements.data()) storage.elements.assign(cell.list().begin(), cell.list().end());
    own.cells = storage.elements.data();
  }
  if (!is_text(field.kind)) return;
  const std::span texts = field.list ? std::span{storage.elements.data(), own.size} : std::span{&own, 1};
  std::size_t total = 0;
  for (const Cell& text : texts) total += text.size;
  storage.text.resize(std::max(total, storage.text.size()));
  char* next = storage.text.data();
  for (Cell& text : texts) {
    const char* source = std::exchange(text.chars, next);
    next = std::copy_n(source, text.size, next);
  }
}

}  // namespace stipule
