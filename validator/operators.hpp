// The closed operator set. This one table drives parsing, checking, printing, prompts and the reference page.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "stipule/schema.hpp"

namespace stipule {

enum class Op : std::uint8_t {
  eq,
  ne,
  in,
  nin,
  gt,
  gte,
  lt,
  lte,
  between,
  starts_with,
  ends_with,
  contains,
  matches,
  contains_any,
  contains_all,
  size,
  exists,
  changed,
};

struct Operator {
  enum class Fields : std::uint8_t { all, scalars, ordered, strings, strings_and_lists, lists };
  enum class Takes : std::uint8_t { value, value_or_null, list, list_with_nulls, bounds, pattern, comparison, flag };

  Op op;
  std::string_view name;
  std::string_view text;  ///< in the text syntax
  Fields fields;
  Takes takes;
  bool can_ignore_case;

  [[nodiscard]] bool allows(const Field& field) const {
    const bool is_string = !field.list && field.kind == Kind::string;
    switch (fields) {
      case Fields::scalars: return !field.list;
      case Fields::ordered:
        return !field.list && field.kind != Kind::boolean && (field.kind != Kind::enumeration || field.ordered);
      case Fields::strings: return is_string;
      case Fields::strings_and_lists: return is_string || field.list;
      case Fields::lists: return field.list;
      case Fields::all: break;
    }
    return true;
  }
  /// Whether it can stand inside `$size`.
  [[nodiscard]] bool compares() const { return takes == Takes::value_or_null || fields == Fields::ordered; }
};

inline constexpr auto operators = [] {
  using F = Operator::Fields;
  using T = Operator::Takes;
  return std::to_array<Operator>({
      {Op::eq, "$eq", "=", F::scalars, T::value_or_null, true},
      {Op::ne, "$ne", "!=", F::scalars, T::value_or_null, true},
      {Op::in, "$in", "in", F::scalars, T::list_with_nulls, true},
      {Op::nin, "$nin", "not in", F::scalars, T::list_with_nulls, true},
      {Op::gt, "$gt", ">", F::ordered, T::value, false},
      {Op::gte, "$gte", ">=", F::ordered, T::value, false},
      {Op::lt, "$lt", "<", F::ordered, T::value, false},
      {Op::lte, "$lte", "<=", F::ordered, T::value, false},
      {Op::between, "$between", "between", F::ordered, T::bounds, false},
      {Op::starts_with, "$startsWith", "starts with", F::strings, T::value, true},
      {Op::ends_with, "$endsWith", "ends with", F::strings, T::value, true},
      {Op::contains, "$contains", "contains", F::strings_and_lists, T::value, true},
      {Op::matches, "$matches", "matches", F::strings, T::pattern, true},
      {Op::contains_any, "$containsAny", "contains any", F::lists, T::list, true},
      {Op::contains_all, "$containsAll", "contains all", F::lists, T::list, true},
      {Op::size, "$size", "size()", F::lists, T::comparison, false},
      {Op::exists, "$exists", "is not null", F::all, T::flag, false},
      {Op::changed, "$changed", "changed", F::all, T::flag, false},
  });
}();

constexpr const Operator& info(Op op) { return operators[static_cast<std::size_t>(op)]; }
static_assert(std::ranges::all_of(operators, [](const Operator& row) { return &info(row.op) == &row; }));

inline const Operator* find_operator(std::string_view name) {
  const auto* found = std::ranges::find(operators, name, &Operator::name);
  return found == operators.end() ? nullptr : found;
}

}  // namespace stipule
