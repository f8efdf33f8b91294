#include "intent/prompts/structured.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>

#include "validator/rule.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

constexpr std::string_view size_prefix = "$size ";
constexpr int written_out_depth = 4;
// OpenAI takes 1,000 enum values in all, and 15,000 characters in a list of over 250.
constexpr std::size_t most_listed_names = 250;

std::string object(std::initializer_list<std::pair<std::string, std::string>> members) {
  JsonObject properties;
  std::vector<std::string> required;
  for (const auto& [key, schema] : members) {
    properties.raw(key, schema);
    required.push_back(key);
  }
  return fmt::format(R"({{"type":"object","properties":{},"required":{},"additionalProperties":false}})",
                     properties.str(), json_strings(required));
}

std::string typed(std::string_view type) { return JsonObject{}.text("type", type).str(); }
std::string defined(std::string_view name) { return fmt::format(R"({{"$ref":"#/$defs/{}"}})", name); }
std::string list_of(const std::string& item) { return JsonObject{}.text("type", "array").raw("items", item).str(); }
std::string any_of(const std::vector<std::string>& all) { return JsonObject{}.raw("anyOf", json_list(all)).str(); }

// OpenAI refuses a listed value with a quotation mark or a control character.
std::string one_of(const std::vector<std::string>& names) {
  const auto is_plain = [](const std::string& name) { return json_string(name).size() == name.size() + 2; };
  if (names.empty() || names.size() > most_listed_names || !std::ranges::all_of(names, is_plain))
    return typed("string");
  return JsonObject{}.text("type", "string").raw("enum", json_strings(names)).str();
}

std::vector<std::string> operator_names(const Schema& schema) {
  std::vector<std::string> names;
  for (const Operator& row : operators) {
    const bool is_of_use = std::ranges::any_of(schema.fields(), [&](const Field& field) { return row.allows(field); });
    if (is_of_use && row.op != Op::size) names.emplace_back(row.name);
    for (const Operator& inner : operators) {
      if (is_of_use && row.op == Op::size && inner.compares())
        names.push_back(fmt::format("{}{}", size_prefix, inner.name));
    }
  }
  return names;
}

std::string test_schema(const Schema& schema) {
  std::vector<std::string> operands{typed("string"), typed("number"), typed("boolean"), typed("null"),
                                    object({{"field", defined("field")}})};
  if (!schema.params().empty()) operands.push_back(object({{"param", one_of(names_of(schema.params()))}}));
  return object({{"field", defined("field")},
                 {"op", one_of(operator_names(schema))},
                 {"values", list_of(any_of(operands))},
                 {"case", one_of({"default", "ignore", "respect"})}});
}

std::string group_schema(const std::string& member) {
  return object({{"op", one_of({"$all", "$any", "$not"})}, {"rules", list_of(member)}});
}

Error malformed(std::string message) { return Error{Code::syntax, std::move(message)}; }

// A member that is not read would be a condition dropped.
Result<void> expect_members(const Json& node, std::initializer_list<std::string_view> known) {
  for (const Json& member : node.items) {
    if (std::ranges::find(known, member.key) == known.end())
      return malformed(fmt::format("the member {} has no meaning here", ticked(member.key)));
  }
  return success();
}

// Anthropic does not promise the capitals of a listed value.
std::string respelled(const std::string& word, const std::vector<std::string>& listed) {
  if (std::ranges::find(listed, word) != listed.end()) return word;
  const auto is_alike = [&](const std::string& own) { return fold_case(own) == fold_case(word); };
  return std::ranges::count_if(listed, is_alike) == 1 ? *std::ranges::find_if(listed, is_alike) : word;
}

std::string operand_of(const Schema& schema, std::string_view op, Json values) {
  // Some APIs take no `$` in a key.
  for (Json& value : values.items) {
    for (Json& member : value.items) member.key.insert(0, member.key == "field" || member.key == "param" ? "$" : "");
  }
  if (values.items.size() != 1) return to_json(values);
  using enum Operator::Takes;
  const Json& only = values.items.front();
  const Operator* row = find_operator(op);
  const bool takes_list = row != nullptr && (row->takes == list || row->takes == list_with_nulls);
  const bool is_whole_list = std::ranges::any_of(
      schema.params(), [&](const Param& param) { return param.list && param.name == only["$param"].text; });
  return to_json(takes_list && !is_whole_list && !only.is(Json::Type::list) ? values : only);
}

Result<std::string> convert_test(const Schema& schema, const Json& test) {
  STIPULE_CHECK(expect_members(test, {"field", "op", "values", "case"}));
  const std::string field = respelled(test["field"].text, names_of(schema.fields()));
  if (!test["field"].is(Json::Type::string) || field.starts_with('$') || !test["op"].text.starts_with('$') ||
      !test["values"].is(Json::Type::list)) {
    return malformed("a test needs a `field`, an `op` such as `$eq`, and a list of `values`");
  }
  const std::string spelled = respelled(test["op"].text, operator_names(schema));
  std::string_view op = spelled;
  const bool of_size = op.starts_with(size_prefix);
  if (of_size) op.remove_prefix(size_prefix.size());
  JsonObject operators;
  operators.raw(op, operand_of(schema, op, test["values"]));
  if (const std::string letters = fold_case(test["case"].text); letters == "ignore" || letters == "respect") {
    // The member is required of every test, so models fill it in where there are no letters too.
    const auto slot = schema.slot(field);
    const Operator* row = find_operator(op);
    if (slot && schema[*slot].kind == Kind::string && !of_size && row != nullptr && row->can_ignore_case)
      operators.raw("$ignoreCase", letters == "ignore" ? "true" : "false");
  } else if (!test["case"].is(Json::Type::null) && letters != "default") {
    return malformed("`case` is `default`, `ignore` or `respect`");
  }
  return JsonObject{}.raw(field, of_size ? JsonObject{}.raw("$size", operators.str()).str() : operators.str()).str();
}

Result<std::string> convert(const Schema& schema, const Json& node) {
  if (node.find("rules") == nullptr) return convert_test(schema, node);
  STIPULE_CHECK(expect_members(node, {"op", "rules"}));
  const std::string op = fold_case(node["op"].text);
  if ((op != "$all" && op != "$any" && op != "$not") || !node["rules"].is(Json::Type::list))
    return malformed("a group needs an `op` of `$all`, `$any` or `$not`, and a list of `rules`");
  std::vector<std::string> members;
  for (const Json& member : node["rules"].items) {
    STIPULE_TRY(members.emplace_back(), convert(schema, member));
  }
  if (op != "$not") return JsonObject{}.raw(op, json_list(members)).str();
  if (members.size() != 1) return malformed("`$not` takes exactly one rule; put several in `$all` or `$any`");
  return JsonObject{}.raw(op, members.front()).str();
}

}  // namespace

std::string structured_schema(const Schema& schema, Nesting nesting) {
  JsonObject definitions;
  definitions.raw("field", one_of(names_of(schema.fields()))).raw("test", test_schema(schema));
  std::string inner = nesting == Nesting::recursive ? defined("group") : "";
  for (int depth = written_out_depth; nesting == Nesting::written_out && depth > 1; --depth) {
    const std::string name = fmt::format("group{}", depth);
    definitions.raw(name, group_schema(inner.empty() ? defined("test") : any_of({defined("test"), inner})));
    inner = defined(name);
  }
  definitions.raw("group", group_schema(any_of({defined("test"), inner})));
  std::string root = object(
      {{"cannot", any_of({typed("string"), typed("null")})}, {"rule", any_of({defined("group"), typed("null")})}});
  return root.insert(root.size() - 1, R"(,"$defs":)" + definitions.str());
}

bool is_structured(const Schema& schema, const Json& reply) {
  const bool has_rule = reply["rule"].find("op") != nullptr && !schema.slot("rule.op");
  const bool declines = reply.find("cannot") != nullptr && (reply.find("rule") != nullptr || !schema.slot("cannot"));
  return has_rule || declines;
}

Result<std::string> from_structured(const Schema& schema, const Json& reply) {
  if (const Json& reason = reply["cannot"]; !reason.is(Json::Type::null) && !trim(reason.text).empty())
    return JsonObject{}.text("$cannot", reason.text).str();
  STIPULE_CHECK(expect_members(reply, {"cannot", "rule"}));
  if (!reply["rule"].is(Json::Type::object)) return malformed("one of `cannot` and `rule` must be filled in");
  return convert(schema, reply["rule"]);
}

}  // namespace stipule
