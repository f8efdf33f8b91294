// The checked tree: typed, and still in the author's order and words.
#pragma once

#include <compare>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "stipule/predicate.hpp"
#include "validator/operators.hpp"
#include "validator/pattern.hpp"
#include "validator/syntax.hpp"
#include "validator/time.hpp"
#include "validator/tree.hpp"

namespace stipule {

struct FieldRef {
  Slot slot;
};
struct ParamRef {
  std::size_t index;
};

/// One operand. A missing `Value` is null, and a double on an integer field has a fraction.
using Term =
    std::variant<Value, std::shared_ptr<const TimeOperand>, std::shared_ptr<const Pattern>, FieldRef, ParamRef>;

struct Test {
  Slot field = 0;
  Op op = Op::eq;  ///< never `size`
  bool of_size = false;
  bool ignore_case = false;  ///< set only where it has an effect
  /// The operand or its members. A list parameter stands alone for the whole list.
  std::vector<Term> terms;
};

using Rule = Tree<Test>;

inline const TimeOperand* time_of(const Term& term) {
  const auto* time = std::get_if<std::shared_ptr<const TimeOperand>>(&term);
  return time != nullptr ? time->get() : nullptr;
}
inline bool is_null(const Term& term) {
  const auto* value = std::get_if<Value>(&term);
  return value != nullptr && std::holds_alternative<std::monostate>(*value);
}
inline bool is_list_param(const Schema& schema, const Test& test) {
  const auto* param = test.terms.size() == 1 ? std::get_if<ParamRef>(&test.terms.front()) : nullptr;
  return param != nullptr && schema.params()[param->index].list;
}
/// Whether the operand is written in brackets.
inline bool has_members(const Schema& schema, const Test& test) {
  using enum Operator::Takes;
  const Operator::Takes takes = info(test.op).takes;
  return (takes == list || takes == list_with_nulls || takes == bounds) && !is_list_param(schema, test);
}
inline bool flag_of(const Test& test) { return std::get<bool>(std::get<Value>(test.terms.front())); }
inline const std::string& question_of(const Test& test) {
  return std::get<std::string>(std::get<Value>(test.terms.front()));
}
/// What the operands of `$size` are values of.
inline const Field& size_field() {
  static const Field size{.name = "size", .kind = Kind::integer};
  return size;
}
inline std::vector<std::string> names_of(std::span<const Field> fields) {
  std::vector<std::string> names;
  for (const Field& field : fields) names.push_back(field.name);
  return names;
}
/// Whether the case setting bears on this test at all.
bool case_applies(const Field& field, const Test& test);
/// Whether the test must say that it ignores or respects case, because the field's default is the opposite.
inline bool overrides_case(const Field& field, const Test& test) {
  return case_applies(field, test) && test.ignore_case != field.ignore_case;
}

/// An operand that is known only when the rule is bound.
struct Late {
  enum class Use : std::uint8_t { value, period_start, period_end, enum_range };
  Term source;
  Use use = Use::value;
  Slot field = 0;
  bool of_size = false;
  Relation relation = Relation::equal;  ///< for `enum_range`
};

struct Predicate::Data {
  Schema schema;
  Rule rule;
  std::vector<Diagnostic> warnings;
  std::vector<Slot> fields;
  std::string canonical;
  Condition condition;
  std::vector<Late> late;
};

/// Layer 5: names, operators and operands against the schema.
Rule type_rule(const Syntax& syntax, const Schema& schema, const CheckOptions& options, Faults& faults,
               Faults& warnings);
/// A JSON literal as a value of the field's kind. Fails with `bad-operand`.
Result<Term> type_literal(const Json& literal, const Field& field);
/// Of two values that are not missing. Enums follow their list, and an unlisted value has no order.
std::partial_ordering compare(const Field& field, const Value& a, const Value& b);

/// The same rule with `$not` only on single tests, and without `$ne`, `$nin`, `$between`, null or a false flag.
Rule simplify(const Schema& schema, const Rule& rule);
/// Of a simplified rule.
std::string write_canonical(const Schema& schema, const Rule& simple);
Condition lower(const Schema& schema, const Rule& simple, std::vector<Late>& late);
/// The values of an ordered enum that stand in `relation` to `pivot`, sorted.
std::vector<Value> enum_range(const Field& field, Relation relation, const std::string& pivot);
void sort_distinct(std::vector<Value>& values);

std::string write_term(const Schema& schema, const Term& term);
std::string write_text(const Schema& schema, const Rule& rule);
std::string write_json_leaf(const Schema& schema, const Rule& leaf);

/// The caller's bindings, checked against the schema.
struct Environment {
  Instant now;
  Zone zone;
  /// By position in the schema; empty where unbound.
  std::vector<std::optional<std::vector<Term>>> params;

  static Result<Environment> make(const Schema& schema, const Bindings& bindings);
  /// A parameter's values, as operands of `field`. Fails where it is unbound or not in the field's enum.
  [[nodiscard]] Result<std::vector<Term>> resolve(const Schema& schema, ParamRef param, const Field& field) const;
};

}  // namespace stipule
