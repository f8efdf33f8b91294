// A rule as JSON. Single tests are written as the canonical form has them.
#include <unordered_set>

#include "validator/rule.hpp"

namespace stipule {
namespace {

std::string write_operators(const Schema& schema, const Test& test) {
  std::vector<std::string> terms;
  terms.reserve(test.terms.size());
  for (const Term& term : test.terms) terms.push_back(write_term(schema, term));
  const std::string_view name = info(test.op).name;
  const bool overrides = overrides_case(schema[test.field], test);
  constexpr std::string_view case_key = "$ignoreCase";

  JsonObject object;
  if (overrides && case_key < name) object.raw(case_key, to_json(test.ignore_case));
  object.raw(name, has_members(schema, test) ? json_list(terms) : terms.front());
  if (overrides && case_key > name) object.raw(case_key, to_json(test.ignore_case));
  return test.of_size ? JsonObject{}.raw("$size", object.str()).str() : object.str();
}

std::string write(const Schema& schema, const Rule& rule) {
  if (rule.form == Form::negation) return JsonObject{}.raw("$not", write(schema, rule.children.front())).str();
  if (!rule.is_group()) return write_json_leaf(schema, rule);

  // Tests of different fields read best as the members of one object.
  std::unordered_set<Slot> fields;
  const bool one_object = rule.form == Form::all && std::ranges::all_of(rule.children, [&](const Rule& child) {
                            return child.form == Form::test && fields.insert(child.test.field).second;
                          });
  JsonObject object;
  std::vector<std::string> members;
  for (const Rule& child : rule.children) {
    if (one_object) object.raw(schema[child.test.field].name, write_operators(schema, child.test));
    if (!one_object) members.push_back(write(schema, child));
  }
  if (!one_object) object.raw(rule.form == Form::all ? "$all" : "$any", json_list(members));
  return object.str();
}

}  // namespace

std::string write_term(const Schema& schema, const Term& term) {
  if (const auto* value = std::get_if<Value>(&term)) return to_json(*value);
  if (const TimeOperand* time = time_of(term)) return json_string(time->text);
  if (const auto* field = std::get_if<FieldRef>(&term))
    return JsonObject{}.text("$field", schema[field->slot].name).str();
  if (const auto* param = std::get_if<ParamRef>(&term))
    return JsonObject{}.text("$param", schema.params()[param->index].name).str();
  return json_string(std::get<std::shared_ptr<const Pattern>>(term)->source);
}

std::string write_json_leaf(const Schema& schema, const Rule& leaf) {
  if (leaf.form == Form::ai) return JsonObject{}.text("$ai", question_of(leaf.test)).str();
  return JsonObject{}.raw(schema[leaf.test.field].name, write_operators(schema, leaf.test)).str();
}

std::string Predicate::to_json() const { return write(data_->schema, data_->rule); }

}  // namespace stipule
