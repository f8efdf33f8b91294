// Operands in the forms that databases hold and read.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/condition.hpp"

namespace stipule::codegen {

inline bool is_text(Kind kind) { return kind == Kind::string || kind == Kind::enumeration; }
/// Whether all that is greater passes, and whether all that is less does.
inline bool is_lower_bound(Relation relation) {
  return relation == Relation::greater || relation == Relation::at_least;
}
inline bool is_upper_bound(Relation relation) { return relation == Relation::less || relation == Relation::at_most; }

/// Text as it is, a time in ISO 8601 and UTC, and anything else as JSON.
std::string text_of(Kind kind, const Value& value);
/// Always with a point or an exponent, which makes every JSON reader take it for one.
std::string double_text(double number);
/// JavaScript rounds the others.
bool is_safe_integer(std::int64_t integer);
/// Text that sorts as the days do, which the year 10000 otherwise would not.
std::string sortable_day(std::int64_t days);
/// `text_of` as PostgreSQL reads it, and an array of such values.
std::string postgres_text(Kind kind, const Value& value);
std::string postgres_array(Kind kind, std::span<const Value> values);
/// In quotes, with a backslash before each quote and backslash.
std::string backslash_quoted(std::string_view text, char quote);
std::string percent_encoded(std::string_view text, bool (*is_kept)(char));
bool is_alphanumeric(char c);

/// Microseconds in one unit of a field that is stored as Unix time; else 0.
std::int64_t unix_unit(const Field& field);
inline Kind stored_kind(const Field& field) { return unix_unit(field) != 0 ? Kind::integer : field.kind; }
/// Instants as counts of `unit` that give each count the same answer. One that equals no count is left out.
std::vector<Value> in_units(std::span<const Value> instants, Relation relation, std::int64_t unit);
/// Sorted and distinct.
std::vector<Value> folded(std::span<const Value> texts);
/// Those that a UUID can read as: lower case, with its hyphens.
std::vector<Value> only_uuids(std::span<const Value> texts);
/// The least text above all that begin with the prefix; missing where there is none.
Value successor(std::string prefix);

/// The decimals that read as one double lie between these, which are exact and in scientific notation.
struct Decimals {
  std::string low;
  std::string high;
  bool inclusive;
};
Decimals decimals_of(double number);

}  // namespace stipule::codegen
