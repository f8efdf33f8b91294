// A rule read back in English, for the person who must approve it. It never leaves the grouping to the reader's guess.
#include <fmt/core.h>

#include "validator/rule.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

std::string say_time(const TimeOperand& time) {
  if (time.form != TimeOperand::Form::maths) {
    return time.text.ends_with(".000000Z") ? time.text.substr(0, 19) + "Z" : time.text;
  }
  const auto& steps = time.steps;
  const char rounding = time.rounding == 0 && time.kind == Kind::date && steps.empty() ? 'd' : time.rounding;
  if (rounding != 0 &&
      (steps.empty() || (steps.size() == 1 && steps[0].unit == rounding && std::abs(steps[0].count) <= 1))) {
    const auto which = static_cast<std::size_t>(steps.empty() ? 1 : steps[0].count + 1);
    if (rounding == 'd') return std::array{"yesterday", "today", "tomorrow"}[which];
    return fmt::format("{} {}", std::array{"last", "this", "next"}[which], unit_name(rounding));
  }
  const auto amount = [](TimeOperand::Step step) {
    return fmt::format("{} {}{}", std::abs(step.count), unit_name(step.unit), std::abs(step.count) == 1 ? "" : "s");
  };
  std::string moment = "now";
  for (const TimeOperand::Step step : steps) moment += (step.count < 0 ? " minus " : " plus ") + amount(step);
  if (steps.size() == 1) moment = amount(steps[0]) + (steps[0].count < 0 ? " ago" : " from now");
  return rounding == 0 ? moment : fmt::format("the {} of {}", unit_name(rounding), moment);
}

struct Verbs {
  std::string_view yes;
  std::string_view no;
};

// A negated order test is not the opposite order test, because it also holds for a missing value.
Verbs verbs(Op op, bool time) {
  switch (op) {
    case Op::eq: return {"is", "is not"};
    case Op::in: return {"is", "is none of"};
    case Op::gt: return time ? Verbs{"is after", "is not after"} : Verbs{"is more than", "is not more than"};
    case Op::gte:
      return time ? Verbs{"is no earlier than", "is missing or before"} : Verbs{"is at least", "is not at least"};
    case Op::lt: return time ? Verbs{"is before", "is not before"} : Verbs{"is less than", "is not less than"};
    case Op::lte:
      return time ? Verbs{"is no later than", "is missing or after"} : Verbs{"is at most", "is not at most"};
    case Op::between: return {"is from", "is not from"};
    case Op::starts_with: return {"starts with", "does not start with"};
    case Op::ends_with: return {"ends with", "does not end with"};
    case Op::matches: return {"matches the pattern", "does not match the pattern"};
    case Op::contains_any: return {"contains any of", "contains none of"};
    case Op::contains_all: return {"contains all of", "does not contain all of"};
    case Op::exists: return {"has a value", "is missing"};
    case Op::changed: return {"has changed", "has not changed"};
    default: return {"contains", "does not contain"};
  }
}

std::string say_term(const Schema& schema, const Field& field, const Term& term) {
  if (is_null(term)) return "missing";
  if (const TimeOperand* time = time_of(term)) return say_time(*time);
  if (const auto* other = std::get_if<FieldRef>(&term)) return "the field " + write_name(schema[other->slot].name);
  if (const auto* param = std::get_if<ParamRef>(&term))
    return "the parameter " + write_name(schema.params()[param->index].name);
  const bool has_unit = !field.unit.empty() && (field.kind == Kind::integer || field.kind == Kind::number);
  return write_term(schema, term) + (has_unit ? " " + field.unit : "");
}

std::string say_test(const Schema& schema, const Test& test, bool negated) {
  const Field& field = test.of_size ? size_field() : schema[test.field];
  const std::string subject = (test.of_size ? "the size of " : "") + write_name(schema[test.field].name);
  const Op op = test.op == Op::ne ? Op::eq : test.op == Op::nin ? Op::in : test.op;
  const bool is_flag = info(op).takes == Operator::Takes::flag;
  negated = negated != (op != test.op || (is_flag && !flag_of(test)));
  const Verbs verb =
      op == Op::exists && field.list ? Verbs{"is not empty", "is empty"} : verbs(op, field.kind > Kind::enumeration);
  std::string out = fmt::format("{} {}", subject, negated ? verb.no : verb.yes);
  if (is_flag) return out;

  std::vector<std::string> terms;
  for (const Term& term : test.terms) terms.push_back(say_term(schema, field, term));
  if (op == Op::in && !negated) out += " one of";
  out += " " + (terms.empty() ? "an empty list" : join(terms, op == Op::between ? " to " : ", "));
  return test.ignore_case ? out + " (ignoring case)" : overrides_case(field, test) ? out + " (respecting case)" : out;
}

std::string say(const Schema& schema, const Rule& rule, bool nested) {
  if (rule.form == Form::test) return say_test(schema, rule.test, false);
  if (rule.form == Form::ai) return "a model judges that " + json_string(question_of(rule.test));
  if (rule.form == Form::negation) {
    const Rule& child = rule.children.front();
    if (child.form == Form::test) return say_test(schema, child.test, true);
    return fmt::format("it is not so that ({})", say(schema, child, false));
  }
  if (rule.children.empty()) return rule.form == Form::all ? "always" : "never";
  std::vector<std::string> members;
  for (const Rule& child : rule.children) members.push_back(say(schema, child, child.form != rule.form));
  const std::string joined = join(members, rule.form == Form::all ? " and " : " or ");
  return nested ? "(" + joined + ")" : joined;
}

}  // namespace

std::string Predicate::to_english() const { return printable(say(data_->schema, data_->rule, false)); }

}  // namespace stipule
