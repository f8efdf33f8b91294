// A JSON literal as a value of a field's kind, for operands and bound parameters alike, and the order of such values.
#include <fmt/core.h>

#include <cmath>

#include "validator/number.hpp"
#include "validator/rule.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

using Type = Json::Type;

std::string_view wanted(Kind kind) {
  constexpr std::array words{"true or false", "an integer", "a number", "a string", "one of its listed values",
                             "a time",        "a day"};
  return words[static_cast<std::size_t>(kind)];
}

Error wrong_kind(const Json& literal, const Field& field) {
  Diagnostic fault{Code::bad_operand, fmt::format("{} takes {}, not {}", ticked(field.name), wanted(field.kind),
                                                  literal.key == bare_time ? "a time" : describe(literal.type))};
  const bool numeric = field.kind == Kind::integer || field.kind == Kind::number;
  const bool quoted = literal.is(Type::string) &&
                      (numeric ? is_json_number(literal.text) : literal.text == "true" || literal.text == "false");
  if (quoted) fault.help = "remove the quotes";
  if (field.kind == Kind::string && !literal.text.empty() && !literal.is(Type::null)) fault.help = "put it in quotes";
  if (literal.is(Type::list))
    fault.help = field.list ? "for several values, use `$containsAny`" : "for several values, use `$in`";
  fault.allowed = field.values;
  return Error{std::move(fault)};
}

Result<Term> type_number(const std::string& digits, Kind kind) {
  if (const auto integer = kind == Kind::integer ? read_integer(digits) : std::nullopt) return Value{*integer};
  const auto number = read_double(digits);
  if (!number || (kind == Kind::integer && (is_whole(digits) || std::abs(*number) >= 0x1p63))) {
    return Error{Code::bad_operand, fmt::format("{} does not fit in 64 bits", ticked(digits))};
  }
  // The canonical form would drop such a fraction, and two different rules would share a hash.
  if (kind == Kind::integer && *number == std::floor(*number)) {
    return Error{Code::bad_operand, fmt::format("{} has more digits than a fraction can keep", ticked(digits)),
                 "use a whole number"};
  }
  return Value{*number + 0.0};
}

}  // namespace

Result<Term> type_literal(const Json& literal, const Field& field) {
  if (field.kind == Kind::boolean && literal.is(Type::boolean)) return Value{literal.is_true()};
  if (field.kind == Kind::integer || field.kind == Kind::number) {
    if (literal.is(Type::number)) return type_number(literal.text, field.kind);
  }
  if (!literal.is(Type::string) || field.kind < Kind::string) return wrong_kind(literal, field);
  if (field.kind == Kind::timestamp || field.kind == Kind::date) {
    STIPULE_TRY(TimeOperand time, TimeOperand::parse(literal.text, field.kind));
    return std::make_shared<const TimeOperand>(std::move(time));
  }
  if (literal.key == bare_time) return wrong_kind(literal, field);
  if (literal.text.find('\0') != std::string::npos) return Error{Code::bad_operand, "a string operand cannot hold NUL"};
  if (field.kind == Kind::enumeration && !field.positions.contains(literal.text)) {
    return Error{Diagnostic{Code::bad_operand,
                            fmt::format("{} is not a value of {}", ticked(literal.text), ticked(field.name)),
                            did_you_mean(literal.text, field.values),
                            {},
                            {},
                            field.values}};
  }
  return Value{literal.text};
}

std::partial_ordering compare(const Field& field, const Value& a, const Value& b) {
  // Exact for an integer field's fractional operand too: that is below 2^52, so rounding the integer cannot cross it.
  const auto as_double = [](const Value& v) {
    return std::holds_alternative<double>(v) ? std::get<double>(v) : static_cast<double>(std::get<std::int64_t>(v));
  };
  if (a.index() != b.index()) return as_double(a) <=> as_double(b);
  if (field.kind != Kind::enumeration) return a <=> b;
  const auto first = field.positions.find(std::get<std::string>(a));
  const auto second = field.positions.find(std::get<std::string>(b));
  if (first == field.positions.end() || second == field.positions.end()) return std::partial_ordering::unordered;
  return first->second <=> second->second;
}

}  // namespace stipule
