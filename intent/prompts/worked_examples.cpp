#include "intent/prompts/worked_examples.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "intent/prompts/structured.hpp"

namespace stipule {
namespace {

// Examples are written in the structured form, which converts to the other. An empty one has no field to stand on.
std::string test(const Field* field, std::string_view op, std::string_view values,
                 std::string_view letters = "default") {
  if (field == nullptr) return "";
  return fmt::format(R"({{"field":{},"op":"{}","values":[{}],"case":"{}"}})", json_string(field->name), op, values,
                     letters);
}

std::string group(std::string_view op, std::vector<std::string> members) {
  std::erase(members, "");
  return members.empty() ? "" : JsonObject{}.text("op", op).raw("rules", json_list(members)).str();
}

std::vector<std::string> example_rules(const Schema& schema) {
  const auto first = [&](Kind kind, bool list = false) -> const Field* {
    const auto found =
        std::ranges::find_if(schema.fields(), [&](const Field& f) { return f.kind == kind && f.list == list; });
    return found == schema.fields().end() ? nullptr : &*found;
  };
  const auto either = [](const Field* a, const Field* b) { return a != nullptr ? a : b; };
  const Field* number = either(first(Kind::number), first(Kind::integer));
  const Field* time = either(first(Kind::timestamp), first(Kind::date));
  const Field* choice = first(Kind::enumeration);
  const Field* text = first(Kind::string);
  const Field* list = first(Kind::string, true);
  const std::string value = choice != nullptr && !choice->values.empty() ? json_string(choice->values.front()) : "";
  return {
      group("$all", {test(number, "$gte", "12"), test(choice, "$ne", value)}),
      group("$all", {test(first(Kind::boolean), "$eq", "false"),
                     group("$any", {test(text, "$contains", R"("north")", "ignore"), test(text, "$exists", "false")})}),
      group("$any", {test(time, "$lt", R"("now-30d")"), test(number, "$between", "3,7")}),
      group("$all", {group("$not", {test(list, "$containsAny", R"("red","blue")")}), test(list, "$size $gt", "2")}),
  };
}

}  // namespace

std::string write_worked_examples(const Schema& schema, Prompt prompt) {
  std::string out = "Examples:\n";
  const auto add = [&](const std::string& sentence, const std::string& structured, const std::string& plain) {
    out += fmt::format("\nThe sentence: {}\n{}\n", sentence, prompt == Prompt::structured ? structured : plain);
  };
  for (const std::string& example : example_rules(schema)) {
    if (example.empty()) continue;
    const std::string reply = JsonObject{}.raw("cannot", "null").raw("rule", example).str();
    const Result<Predicate> rule = check(schema, from_structured(schema, parse_json(reply).value()).value());
    if (rule) add(rule.value().to_english(), reply, rule.value().to_json());
  }
  constexpr std::string_view reason = "a ranking needs other records";
  add("the three most interesting ones", JsonObject{}.text("cannot", reason).raw("rule", "null").str(),
      JsonObject{}.text("$cannot", reason).str());
  return out;
}

}  // namespace stipule
