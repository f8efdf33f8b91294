// The five layers of checks, in order, and the only two ways to make a Predicate.
#include <fmt/core.h>

#include "validator/rule.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

// Run on the rule as written and again as simplified, which can be deeper and have more tests.
template <class Test>
void check_counts(const Tree<Test>& rule, std::size_t members, const Limits& limits, Span whole, Faults& faults) {
  std::size_t tests = 0;
  rule.each_leaf([&](const auto& /*leaf*/) { ++tests; });
  if (rule.depth() > limits.depth) {
    faults.add(whole, {Code::too_deep, fmt::format("the rule is nested more than {} deep", limits.depth)});
  } else if (tests > limits.operators) {
    faults.add(whole, {Code::too_many_operators,
                       fmt::format("the rule has {} tests; the limit is {}", tests, limits.operators),
                       "many tests of one field for equality can be one `$in`"});
  } else if (members > limits.list_members) {
    faults.add(whole, {Code::too_many_operators, fmt::format("the rule's lists come to {} members; the limit is {}",
                                                             members, limits.list_members)});
  }
}

std::size_t count_members(const Syntax& syntax) {
  std::size_t members = 0;
  syntax.each_leaf([&](const Syntax& leaf) {
    if (leaf.test.operand.is(Json::Type::list) && leaf.test.op != Op::between)
      members += leaf.test.operand.items.size();
  });
  return members;
}

// What the rule's lists and patterns will grow to.
struct Expansion {
  std::size_t members = 0;
  std::size_t states = 0;
};

Expansion measure_expansion(const Schema& schema, const Rule& simple) {
  Expansion total;
  simple.each_leaf([&](const Rule& leaf) {
    const Test& test = leaf.test;
    if (leaf.form != Form::test || test.terms.empty() || test.of_size) return;
    if (const auto* pattern = std::get_if<std::shared_ptr<const Pattern>>(&test.terms.front()))
      total.states += (*pattern)->states;
    const std::size_t values = info(test.op).fields == Operator::Fields::ordered ? schema[test.field].values.size() : 0;
    total.members += values * (std::holds_alternative<FieldRef>(test.terms.front()) ? values : 1);
  });
  return total;
}

Predicate assemble(const Schema& schema, Rule rule, const Rule& simple, std::vector<Diagnostic> warnings) {
  Predicate::Data data{schema, std::move(rule), std::move(warnings), {}, write_canonical(schema, simple)};
  data.condition = lower(schema, simple, data.late);
  data.rule.each_leaf([&](const Rule& leaf) {
    if (leaf.form == Form::test) data.fields.push_back(leaf.test.field);
    for (const Term& term : leaf.test.terms) {
      if (const auto* other = std::get_if<FieldRef>(&term)) data.fields.push_back(other->slot);
    }
  });
  std::ranges::sort(data.fields);
  data.fields.erase(std::unique(data.fields.begin(), data.fields.end()), data.fields.end());
  return Predicate{std::make_shared<const Predicate::Data>(std::move(data))};
}

Result<Predicate> combine(Form form, std::span<const Predicate> parts) {
  const Schema& schema = parts.front().schema();
  Rule rule{form};
  std::vector<Diagnostic> warnings;
  for (const Predicate& part : parts) {
    if (part.schema() != schema) return Error{Code::bad_schema, "rules of different schemas cannot be combined"};
    const Rule& tree = part.data().rule;
    const auto members = tree.form == form && tree.is_group() ? std::span{tree.children} : std::span{&tree, 1};
    rule.children.insert(rule.children.end(), members.begin(), members.end());
    warnings.insert(warnings.end(), part.warnings().begin(), part.warnings().end());
  }
  if (rule.is_group()) rule = Rule::group(form, std::move(rule.children));
  const Rule simple = simplify(schema, rule);
  if (std::max(rule.depth(), simple.depth()) > Limits::deepest) {
    return Error{Code::too_deep, fmt::format("the combined rule is nested more than {} deep", Limits::deepest)};
  }
  return assemble(schema, std::move(rule), simple, std::move(warnings));
}

}  // namespace

Result<Predicate> check(const Schema& schema, std::string_view rule, const CheckOptions& options) {
  Limits limits = options.limits;
  limits.depth = std::min(limits.depth, Limits::deepest);
  if (rule.size() > limits.rule_bytes) {
    return Error{Code::too_large, fmt::format("the rule is larger than {} bytes", limits.rule_bytes)};
  }
  rule = without_byte_order_mark(rule);
  const std::string_view body = trim(rule);
  const auto start = static_cast<std::size_t>(body.data() - rule.data());
  const Span whole{start, start + body.size()};
  Faults faults(rule, limits.diagnostics);
  Faults warnings(rule, limits.diagnostics);

  // A group takes two levels of JSON, and a test a few more with its nested names.
  const JsonLimits json_limits{2 * limits.depth + Limits::name_parts + 8, limits.list_members + 8 * limits.operators,
                               limits.diagnostics};
  Json json;
  Syntax syntax;
  if (body.starts_with('{') || body.starts_with('[')) {
    STIPULE_TRY(json, parse_json(rule, json_limits));
    faults.point_into(json);
    warnings.point_into(json);
    syntax = read_json_rule(json, faults);
  } else {
    syntax = read_text_rule(rule, limits, faults);
    if (faults.any() && parse_json(rule, json_limits)) {
      faults = Faults(rule, 1);
      faults.add(whole, {Code::bad_operand, "this is a value, not a rule", "a rule tests fields, as in `total >= 50`"});
    }
  }
  if (!faults.any()) check_counts(syntax, count_members(syntax), limits, whole, faults);
  if (faults.any()) return faults.take();

  Rule typed = type_rule(syntax, schema, options, faults, warnings);
  if (faults.any()) return faults.take();
  const Rule simple = simplify(schema, typed);
  const Expansion expansion = measure_expansion(schema, simple);
  check_counts(simple, expansion.members, limits, whole, faults);
  if (expansion.states > limits.pattern_states) {
    faults.add(whole, {Code::bad_regex, "the rule's patterns are too large together",
                       "use fewer patterns, or smaller counts in them"});
  }
  if (faults.any()) return faults.take();
  return assemble(schema, std::move(typed), simple, warnings.take().diagnostics);
}

Result<Predicate> all_of(const Predicate& first, const Predicate& second) {
  return combine(Form::all, std::array{first, second});
}
Result<Predicate> any_of(const Predicate& first, const Predicate& second) {
  return combine(Form::any, std::array{first, second});
}
Result<Predicate> negate(const Predicate& predicate) { return combine(Form::negation, {&predicate, 1}); }

const Schema& Predicate::schema() const { return data_->schema; }
std::span<const Slot> Predicate::fields() const { return data_->fields; }
std::span<const Diagnostic> Predicate::warnings() const { return data_->warnings; }
const Condition& Predicate::condition() const { return data_->condition; }
const std::string& Predicate::canonical() const { return data_->canonical; }
std::string Predicate::hash() const { return sha256(data_->canonical); }

}  // namespace stipule
