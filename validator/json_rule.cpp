// From a JSON value to the syntax tree. No member is ever dropped: each becomes a test or a fault.
#include <fmt/core.h>

#include "validator/syntax.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

using Type = Json::Type;

std::vector<std::string> combinators() { return {"$all", "$any", "$and", "$or", "$not"}; }

std::vector<std::string> operator_names(bool comparisons_only) {
  std::vector<std::string> names;
  for (const Operator& row : operators) {
    if (row.compares() || !comparisons_only) names.emplace_back(row.name);
  }
  if (!comparisons_only) names.insert(names.end(), {"$not", "$ignoreCase"});
  return names;
}

// What other query languages call our operators.
std::string suggest(std::string_view typed, std::span<const std::string> allowed) {
  constexpr auto synonyms = std::to_array<std::pair<std::string_view, std::string_view>>({{"$regex", "$matches"},
                                                                                          {"$like", "$contains"},
                                                                                          {"$neq", "$ne"},
                                                                                          {"$ge", "$gte"},
                                                                                          {"$le", "$lte"},
                                                                                          {"$notIn", "$nin"},
                                                                                          {"$length", "$size"},
                                                                                          {"$includes", "$contains"},
                                                                                          {"$equals", "$eq"},
                                                                                          {"$all", "$containsAll"},
                                                                                          {"$options", "$ignoreCase"},
                                                                                          {"$nor", "$not"}});
  for (const auto& [theirs, ours] : synonyms) {
    if (theirs == typed && std::ranges::count(allowed, ours) > 0) return fmt::format("did you mean `{}`?", ours);
  }
  return did_you_mean(typed, allowed);
}

class JsonRuleReader {
 public:
  explicit JsonRuleReader(Faults& faults) : faults_(faults) {}

  Syntax rule(const Json& json) {
    std::vector<Syntax> members;
    if (!json.is(Type::object) && !json.is(Type::list)) {
      refuse(json.span, fmt::format("a rule is an object, not {}", describe(json.type)), {},
             R"(as in {"total": {"$gte": 50}})");
    }
    for (const Json& item : json.items) members.push_back(json.is(Type::list) ? clause(item) : member(item));
    return Syntax::group(Form::all, std::move(members));
  }

 private:
  Syntax member(const Json& json) {
    const std::string& key = json.key;
    if (key == "$not") return Syntax::negation(rule(json));
    if (key == "$ai") return Syntax::leaf({.operand = json, .op_span = json.key_span}, Form::ai);
    if (key == "$all" || key == "$and" || key == "$any" || key == "$or") {
      if (!json.is(Type::list)) return refuse(json.span, fmt::format("`{}` takes a list of rules", key), {});
      std::vector<Syntax> members;
      for (const Json& item : json.items) members.push_back(rule(item));
      return {key == "$all" || key == "$and" ? Form::all : Form::any, std::move(members)};
    }
    if (key.starts_with('$')) return unknown_operator(key, json.key_span, {}, combinators());
    return tests({.field = key, .field_span = json.key_span}, json);
  }

  Syntax clause(const Json& json) {
    const Json& fact = json["fact"];
    const Json& op = json["op"];
    if (!fact.is(Type::string) || !op.is(Type::string) || json.find("value") == nullptr || json.items.size() != 3) {
      return refuse(json.span, "a clause has exactly the members `fact`, `op` and `value`", {},
                    R"(write {"fact": "total", "op": "$gte", "value": 50}, or put rules in {"$all": [...]})");
    }
    return operation({.field = fact.text, .field_span = fact.span}, op.text, op.span, json["value"]);
  }

  // What stands after a field's name: a value, operators, or the fields nested in it.
  Syntax tests(SyntaxTest on, const Json& json) {
    // A name is copied to every test below it, so one that no schema can hold stops here.
    if (on.field.size() > Limits::name_bytes) {
      faults_.add(on.field_span, {Code::unknown_field, fmt::format("unknown field {}", ticked(on.field))});
      return {};
    }
    if (!json.is(Type::object) || json.find("$field") != nullptr || json.find("$param") != nullptr) {
      return operation(std::move(on), "$eq", json.span, json);
    }
    if (json.items.empty()) return refuse(json.span, fmt::format("there is no test on {}", ticked(on.field)), on);
    const Json* flag = json.find("$ignoreCase");
    if (flag != nullptr) {
      const auto operator_count =
          std::ranges::count_if(json.items, [](const Json& m) { return m.key.starts_with('$'); });
      if (!flag->is(Type::boolean)) return refuse(flag->span, "`$ignoreCase` takes true or false", on);
      if (operator_count == 1) return refuse(flag->key_span, "`$ignoreCase` needs an operator beside it", on);
      on.ignore_case = flag->is_true();
      on.case_span = flag->key_span;
    }
    std::vector<Syntax> members;
    for (const Json& item : json.items) {
      if (&item == flag) continue;
      members.push_back(item.key.starts_with('$')
                            ? operation(on, item.key, item.key_span, item)
                            : tests({.field = on.field + "." + item.key, .field_span = item.key_span}, item));
    }
    return Syntax::group(Form::all, std::move(members));
  }

  Syntax operation(SyntaxTest on, std::string_view name, Span span, const Json& operand) {
    if (name == "$not" && !on.of_size) {
      if (operand.is(Type::object)) return Syntax::negation(tests(std::move(on), operand));
      return refuse(operand.span, "`$not` on a field takes operators", on, "to exclude one value, use `$ne`");
    }
    const Operator* known = find_operator(name);
    if (known == nullptr || (on.of_size && !known->compares())) {
      return unknown_operator(name, span, on.field, operator_names(on.of_size));
    }
    if (known->op == Op::size) return size(std::move(on), span, operand);
    on.op = known->op;
    on.op_span = span;
    on.operand = {operand.type, operand.text, operand.items, {}, operand.span};
    return Syntax::leaf(std::move(on));
  }

  Syntax size(SyntaxTest on, Span span, const Json& operand) {
    on.of_size = true;
    if (!operand.is(Type::object) || operand.find("$param") != nullptr) return operation(on, "$eq", span, operand);
    if (operand.items.empty()) return refuse(operand.span, "`$size` takes an integer or comparisons", on);
    std::vector<Syntax> members;
    for (const Json& item : operand.items) members.push_back(operation(on, item.key, item.key_span, item));
    return Syntax::group(Form::all, std::move(members));
  }

  Syntax unknown_operator(std::string_view name, Span span, const std::string& field,
                          std::vector<std::string> allowed) {
    if (faults_.full()) return {};
    std::string help = suggest(name, allowed);
    const bool needs_field = field.empty() && (find_operator(name) != nullptr || name == "$ignoreCase");
    const bool needs_rules = !field.empty() && help.empty() && std::ranges::count(combinators(), name) > 0;
    if (needs_field) help = fmt::format(R"(put it under a field: {{"field": {{"{}": ...}}}})", name);
    if (needs_rules) help = fmt::format(R"(put the field under it: {{"{}": [{{"field": ...}}, ...]}})", name);
    const std::string message = needs_field || needs_rules || find_operator(name) != nullptr
                                    ? fmt::format("{} cannot stand here", ticked(name))
                                    : fmt::format("unknown operator {}", ticked(name));
    faults_.add(span, {Code::unknown_operator, message, std::move(help), field, std::string{name}, std::move(allowed)});
    return {};
  }

  Syntax refuse(Span span, std::string message, const SyntaxTest& on, std::string help = {}) {
    faults_.add(span, {Code::bad_operand, std::move(message), std::move(help), on.field});
    return {};
  }

  Faults& faults_;
};

}  // namespace

Syntax read_json_rule(const Json& rule, Faults& faults) { return JsonRuleReader(faults).rule(rule); }

}  // namespace stipule
