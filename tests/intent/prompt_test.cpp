// What a general model is told, the form that it answers in, and the choice of fields from a large schema.
#include <fmt/core.h>

#include <array>
#include <sstream>

#include "intent/prompts/instructions.hpp"
#include "intent/prompts/structured.hpp"
#include "intent/prompts/subset.hpp"
#include "intent/prompts/worked_examples.hpp"
#include "stipule/ask.hpp"
#include "stipule/tool.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"
#include "validator/text.hpp"

namespace stipule::testing {
namespace {

std::string test_of(std::string_view field, std::string_view op, std::string_view values,
                    std::string_view letters = "default") {
  return fmt::format(R"({{"field":"{}","op":"{}","values":[{}],"case":"{}"}})", field, op, values, letters);
}

std::string called(std::string_view op, const std::string& members) {
  const auto read =
      read_tool_call(shop(), fmt::format(R"({{"cannot":null,"rule":{{"op":"{}","rules":[{}]}}}})", op, members));
  return read ? read.value().to_text() : code_of(read);
}

// The rules that both providers' strict modes share. Returns how many unions there are once every `$ref` is written
// out.
int check_strict(const Json& node, const Json& definitions, int depth) {
  REQUIRE(depth < 40);  // or it is recursive
  if (const Json* reference = node.find("$ref"))
    return check_strict(definitions[reference->text.substr(8)], definitions, depth + 1);
  REQUIRE((node.find("type") != nullptr) != (node.find("anyOf") != nullptr));
  for (const Json& keyword : node.items) {
    CHECK(has(" type properties required additionalProperties items enum anyOf $defs description ",
              " " + keyword.key + " "));
  }
  int unions = node.find("anyOf") != nullptr ? 1 : 0;
  if (node["type"].text == "object") {
    CHECK(node["additionalProperties"].text == "false");
    CHECK(node["required"].items.size() == node["properties"].items.size());
  }
  for (const Json* children : {&node["properties"], &node["anyOf"]}) {
    for (const Json& child : children->items) unions += check_strict(child, definitions, depth + 1);
  }
  return unions + (node.find("items") != nullptr ? check_strict(node["items"], definitions, depth + 1) : 0);
}

Schema wide_schema() {
  std::string fields = R"("device.batteryLevel": "number", "f1": {"kind": "boolean", "description": "out of warranty"},
      "wait": {"kind": "integer", "unit": "seconds"}, "make": {"enum": [)";
  for (int i = 0; i < 400; ++i) fields += fmt::format(R"("brand{}",)", i);
  fields += R"("Grundig"]})";
  std::string filler;
  for (int i = 0; i < 2000; ++i) filler += fmt::format(R"("device.reading{}": "number",)", i);
  return must(Schema::parse(R"({"fields": {)" + filler + fields + "}}"));
}

}  // namespace

TEST_CASE("the structured form says all that the language does", "[intent]") {
  const std::vector<std::array<std::string, 2>> cases{
      {test_of("total", "$between", "1,2.5"), "total between 1 and 2.5"},
      {test_of("items", "$eq", "9007199254740993"), "items = 9007199254740993"},
      {test_of("region", "$in", R"("EU")"), R"(region in ("EU"))"},
      {test_of("name", "$nin", R"("a",null)", "ignore"), R"(name not in ("a", null) ignoring case)"},
      {test_of("subject", "$eq", R"("a")", "respect"), R"(subject = "a" respecting case)"},
      {test_of("items", "$gt", R"({"field":"total"})", "ignore"), "items > total"},
      {test_of("name", "$in", R"({"param":"team"})"), "name in :team"},
      {test_of("tags", "$size $gte", "2"), "size(tags) >= 2"},
      {test_of("Name", "$startswith", R"("a")", "Ignore"), R"(name starts with "a" ignoring case)"},
      {test_of("at", "$exists", "false"), "at is null"},
      {test_of("items", "$eq", "1,2"), "bad-operand"},
      {test_of("items", "$eq", ""), "bad-operand"},
      {test_of("items", "$where", "1"), "unknown-operator"},
      {test_of("nope", "$eq", "1"), "unknown-field"},
      {test_of("$not", "$eq", "1"), "syntax"},
      {test_of("user", "age", "1"), "syntax"},
      {test_of("name", "$eq", R"("a")", "any"), "syntax"},
      {R"({"field":"items","op":"$eq","values":[1],"negate":true})", "syntax"},
      {R"({"field":"items","op":"$all","rules":[]})", "syntax"},
      {"", "constant-rule"},
  };
  for (const auto& [test, expected] : cases) {
    INFO(test);
    CHECK(called("$all", test) == expected);
  }
  const std::string paid = test_of("paid", "$eq", "true");
  CHECK(called("$not", R"({"op":"$any","rules":[)" + paid + "," + test_of("items", "$lt", "2") + "]}") ==
        "not (paid = true or items < 2)");
  CHECK(called("$not", paid + "," + paid) == "syntax");
}

TEST_CASE("a tool call can decline, and is held to its sentence", "[intent]") {
  const std::string rule = R"({"op":"$all","rules":[)" + test_of("items", "$gt", "2") + "]}";
  CHECK(has(report_of(read_tool_call(shop(), R"({"cannot":"no mood field","rule":)" + rule + "}")), "no mood field"));
  CHECK(code_of(read_tool_call(shop(), R"({"cannot":null,"rule":null})")) == "syntax");
  CHECK(code_of(read_tool_call(shop(), R"({"cannot":null,"rule":)" + rule + "}", {"over 2 items"})) == "ok");
  CHECK(code_of(read_tool_call(shop(), R"({"cannot":null,"rule":)" + rule + "}", {"over 7 items"})) == "no-basis");
}

TEST_CASE("each API gets a tool in its own shape and its own subset", "[intent]") {
  for (const Schema& schema : {shop(), wide_schema(), must(Schema::parse(R"({"fields": {"a\"b": "boolean"}})"))}) {
    const Json anthropic = must(parse_json(tool_spec(schema, ToolApi::anthropic)));
    CHECK(check_strict(anthropic["input_schema"], anthropic["input_schema"]["$defs"], 0) <= 16);
    const Json responses = must(parse_json(tool_spec(schema, ToolApi::openai_responses)));
    const Json chat = must(parse_json(tool_spec(schema, ToolApi::openai_chat, "pick")));
    CHECK((responses["type"].text == "function" && responses["strict"].is_true() &&
           chat["function"]["name"].text == "pick"));
    CHECK(to_json(chat["function"]["parameters"]) == to_json(responses["parameters"]));
    CHECK(responses["parameters"]["$defs"]["field"]["enum"].items.size() == (schema == shop() ? 12 : 0));
  }
}

TEST_CASE("each worked example is a reply that `ask` would take", "[intent]") {
  for (const Prompt prompt : {Prompt::language, Prompt::structured}) {
    std::istringstream lines{write_worked_examples(shop(), prompt)};
    std::vector<std::string> codes;
    for (std::string sentence, reply; std::getline(lines, sentence);) {
      if (!sentence.starts_with("The sentence: ") || !std::getline(lines, reply)) continue;
      ScriptedModel model({{reply}});
      codes.push_back(code_of(ask(model, shop(), sentence.substr(14), {.retries = 0})));
    }
    CHECK(join(codes, " ") == "ok ok ok ok cannot-express");
  }
}

TEST_CASE("the prompt's version changes with its wording", "[intent]") {
  const auto fingerprint = [](Prompt prompt) {
    const Question question{prompt, shop(), "a change", rule("paid = true")};
    const std::vector<Message> opening = write_opening(question, Day{});
    const std::string all = opening[0].text + opening[1].text + write_feedback(question, Error{Code::syntax, "x"});
    return fmt::format("{} {}", prompt_version(prompt), sha256(all).substr(0, 8));
  };
  CHECK(fingerprint(Prompt::language) == "language-1 ad988752");
  CHECK(fingerprint(Prompt::structured) == "structured-1 e6ef086f");
}

TEST_CASE("of a large schema, the fields and values that the sentence is about are sent", "[intent]") {
  const Schema schema = wide_schema();
  const std::string sentence = "Grundig devices with batteries under 20, no warranty, idle for 5 minutes";
  const Schema few = relevant_fields(schema, sentence, {.fields = 5, .enum_values = 3});
  for (const char* name : {"device.batteryLevel", "f1", "wait", "make"}) CHECK(few.slot(name).has_value());
  CHECK(few.fields().size() == 5);
  CHECK(few[few.slot("make").value()].values == std::vector<std::string>{"brand0", "brand1", "Grundig"});

  ScriptedModel model({{"device.reading1999 < 20"}});
  CHECK(code_of(ask(model, schema, "the final measurement is under 20")) == "ok");
  CHECK(model.conversations()[0][0].text.size() < 25'000);
}

}  // namespace stipule::testing
