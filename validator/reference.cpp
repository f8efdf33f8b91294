// The reference evaluator. It walks the rule as its author wrote it and shares nothing with simplifying or lowering,
// so a test against it checks those steps too.
#include "stipule/record.hpp"
#include "validator/rule.hpp"

namespace stipule {
namespace {

Value value_of(const Cell& cell, Kind kind) {
  if (!cell.present) return {};
  if (kind == Kind::boolean) return cell.word != 0;
  if (kind == Kind::number) return cell.number();
  if (kind == Kind::string || kind == Kind::enumeration) return std::string{cell.text()};
  return cell.word;
}

bool is_missing(const Value& value) { return std::holds_alternative<std::monostate>(value); }

class Evaluator {
 public:
  Evaluator(const Schema& schema, const Environment& environment, const Record& record, const Record& previous)
      : schema_(schema), environment_(environment), record_(record), previous_(previous) {}

  // Nothing is cut short, so an unbound parameter is an error whatever the other tests say.
  Verdict holds(const Rule& rule) const {
    if (rule.form == Form::ai) return Error{Code::unsupported_by_target, "`$ai` needs a model to judge it"};
    if (rule.form == Form::test) return holds(rule.test);
    std::size_t passed = 0;
    for (const Rule& child : rule.children) {
      STIPULE_TRY(const bool result, holds(child));
      passed += result ? 1 : 0;
    }
    return rule.form == Form::all ? passed == rule.children.size() : rule.form == Form::any ? passed > 0 : passed == 0;
  }

 private:
  // A list's elements, or the one value of any other field.
  [[nodiscard]] std::vector<Value> read(const Record& record, Slot slot) const {
    const Cell& cell = record.cells()[slot];
    std::vector<Value> values;
    for (const Cell& element : schema_[slot].list ? cell.list() : std::span{&cell, 1})
      values.push_back(value_of(element, schema_[slot].kind));
    return values;
  }

  Verdict holds(const Test& test) const {
    const Field& field = test.of_size ? size_field() : schema_[test.field];
    std::vector<Term> terms;
    for (const Term& term : test.terms) {
      std::vector<Term> resolved{term};
      if (const auto* param = std::get_if<ParamRef>(&term)) {
        STIPULE_TRY(resolved, environment_.resolve(schema_, *param, field));
      }
      for (const Term& one : resolved) {
        if (const TimeOperand* time = time_of(one)) STIPULE_CHECK(time->period(environment_.now, environment_.zone));
        terms.push_back(one);
      }
    }
    std::vector<Value> values = read(record_, test.field);
    if (test.op == Op::changed) return (values != read(previous_, test.field)) == flag_of(test);
    if (test.op == Op::exists) return (field.list ? !values.empty() : !is_missing(values.front())) == flag_of(test);
    if (test.of_size) values = {static_cast<std::int64_t>(values.size())};

    const auto is_held = [&](const Term& term) {
      return std::ranges::any_of(values,
                                 [&](const Value& value) { return equals(field, value, term, test.ignore_case); });
    };
    if (test.op == Op::contains_all) return std::ranges::all_of(terms, is_held);
    if (field.list || test.op == Op::eq || test.op == Op::in) return std::ranges::any_of(terms, is_held);
    if (test.op == Op::ne || test.op == Op::nin) return std::ranges::none_of(terms, is_held);

    const Value& value = values.front();
    if (is_missing(value)) return false;
    switch (test.op) {
      case Op::gt: return std::is_gt(order(field, value, terms[0]));
      case Op::gte: return std::is_gteq(order(field, value, terms[0]));
      case Op::lt: return std::is_lt(order(field, value, terms[0]));
      case Op::lte: return std::is_lteq(order(field, value, terms[0]));
      case Op::between:
        return std::is_gteq(order(field, value, terms[0])) && std::is_lteq(order(field, value, terms[1]));
      case Op::matches:
        return Regex(std::get<std::shared_ptr<const Pattern>>(terms[0])->tree).search(std::get<std::string>(value));
      default: break;
    }
    const std::string text = cased(value, test.ignore_case);
    const std::string part = cased(std::get<Value>(terms[0]), test.ignore_case);
    return test.op == Op::starts_with ? text.starts_with(part)
           : test.op == Op::ends_with ? text.ends_with(part)
                                      : text.find(part) != std::string::npos;
  }

  static std::string cased(const Value& value, bool ignore_case) {
    return ignore_case ? fold_case(std::get<std::string>(value)) : std::get<std::string>(value);
  }

  [[nodiscard]] bool equals(const Field& field, const Value& value, const Term& term, bool ignore_case) const {
    if (is_null(term) || is_missing(value)) return is_null(term) && is_missing(value);
    if (ignore_case) return cased(value, true) == cased(std::get<Value>(term), true);
    // Two enums are equal as text, listed or not.
    return std::is_eq(order(field.kind == Kind::enumeration ? Field{} : field, value, term));
  }

  // A value inside a period is equivalent to it.
  [[nodiscard]] std::partial_ordering order(const Field& field, const Value& value, const Term& term) const {
    if (const TimeOperand* time = time_of(term)) {
      const Period period = time->period(environment_.now, environment_.zone).value();
      const std::int64_t at = std::get<std::int64_t>(value);
      return at < period.start  ? std::partial_ordering::less
             : at >= period.end ? std::partial_ordering::greater
                                : std::partial_ordering::equivalent;
    }
    const auto* other = std::get_if<FieldRef>(&term);
    const Value operand = other != nullptr ? read(record_, other->slot).front() : std::get<Value>(term);
    return is_missing(operand) ? std::partial_ordering::unordered : compare(field, value, operand);
  }

  const Schema& schema_;
  const Environment& environment_;
  const Record& record_;
  const Record& previous_;
};

}  // namespace

Verdict evaluate(const Predicate& predicate, const Record& record, const Bindings& bindings, const Record* previous) {
  const Schema& schema = predicate.schema();
  STIPULE_CHECK(record.expect_schema(schema));
  if (previous != nullptr) STIPULE_CHECK(previous->expect_schema(schema));
  STIPULE_TRY(const Environment environment, Environment::make(schema, bindings));
  const Record empty{schema};
  return Evaluator(schema, environment, record, previous != nullptr ? *previous : empty).holds(predicate.data().rule);
}

}  // namespace stipule
