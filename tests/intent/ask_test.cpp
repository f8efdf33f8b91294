#include "stipule/ask.hpp"

#include "intent/reply.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"
#include "validator/text.hpp"

namespace stipule::testing {
namespace {

std::string read_as(const std::string& reply) {
  const auto read = read_reply(shop(), {reply}, Limits::untrusted());
  return read ? read.value().to_text() : code_of(read);
}

}  // namespace

TEST_CASE("the rule is found among prose, fences and thinking", "[intent]") {
  for (const char* reply : {
           R"({"items": 1})",
           "items = 1\n",
           R"(Sure! It's {"items": 1}, where {field} is "items".)",
           "Here you are:\n```json\n{\"items\": 1}\n```\nDone.",
           "```\nitems = 1\n```",
           "```items = 1```",
           R"(<think>maybe {"items": 2} or {"a": </think> {"items": 1})",
           R"(maybe {"items": 2}</think>{"items": 1})",
           "<think>hm</think>\nitems = 1",
           R"(<THOUGHT>maybe {"items": 2}</THOUGHT> items = 1)",
           R"(For "one item": {"items": 1}. It matches when items = 1, and nothing else!)",
           R"({"items": 1} which is {"items": {"$eq": 1}})",
           R"(The clauses: [{"fact": "items", "op": "$eq", "value": 1}])",
       }) {
    INFO(reply);
    CHECK(read_as(reply) == "items = 1");
  }
  CHECK(read_as(R"(<think>hm</think> name contains '{"items":1}')") == R"(name contains "{\"items\":1}")");
  CHECK(read_as("```json\n{\"name\": \"``` </think> }\"}\n```") == R"(name = "``` </think> }")");
}

TEST_CASE("a reply is never guessed at, mended or taken in part", "[intent]") {
  const std::vector<std::pair<std::string, const char*>> cases{
      {R"({"$all": [{"items": 1}, {"total": {"$lt": 1)", "cut-off"},
      {R"(First {"items": 1} and then {"total":)", "cut-off"},
      {"```\nitems = 1", "cut-off"},
      {R"(<think>it is {"items": 1})", "cut-off"},
      {R"({"items": 1} or else {"items": 2})", "several-rules"},
      {R"({"items": 1} and {"nope": 2})", "several-rules"},
      {R"(So: {$not: {"items": 1}})", "syntax"},
      {R"({"items": 1}, "paid": true})", "syntax"},
      {R"("$not": {"items": 1}})", "syntax"},
      {R"("$not": {"items": 1})", "syntax"},
      {R"(not {"items": 1})", "syntax"},
      {R"({"items": 1} and paid = true)", "syntax"},
      {R"("$or": [{"fact": "items", "op": "$eq", "value": 1}, {"fact": "paid", "op": "$eq", "value": true}])",
       "syntax"},
      {R"("name": "a", "user": {"items": 3})", "syntax"},
      {R"(total > 5 and {"items": 1})", "syntax"},
      {"{\"items\": 1},\nand paid = true", "syntax"},
      {"```\nitems > 5\n```\nor paid = true", "syntax"},
      {"NOT\n```json\n{\"items\": 1}\n```", "syntax"},
      {"```not{\"items\": 1}```", "syntax"},
      {R"(!{"items": 1})", "syntax"},
      {R"({"items": 1}, "pa)", "syntax"},
      {"items > 5 andd paid = true", "syntax"},
      {"First try: {\"items\": 1}\nThat is wrong. The rule is:\nitems = 2", "several-rules"},
      {R"({"items": 2} <think>no</think> items = 1)", "several-rules"},
      {R"([THINK]maybe {"items": 1}, but wait, the)", "cut-off"},
      {"I think items = 1", "no-rule"},
      {"", "no-rule"},
      {R"({"$where": "1"})", "unknown-operator"},
      {R"({"$ai": "sounds angry"})", "operator-not-allowed"},
      {R"({"items": 1, "$any": [{"$cannot": "no such field"}]})", "cannot-express"},
      {R"({"items": 1})" + repeated(" ", 70'000), "too-large"},
  };
  for (const auto& [reply, code] : cases) {
    INFO(reply.substr(0, 80));
    CHECK(read_as(reply) == code);
  }
  ScriptedModel stopped({{.text = "items = 1", .cut_off = true}});
  CHECK(code_of(ask(stopped, shop(), "one item and more", {.retries = 0})) == "cut-off");
}

TEST_CASE("a rule that plainly matches everything or nothing is refused", "[intent]") {
  for (const char* reply : {"{}", "items > 5 and items < 2", "items > 5 or not items > 5"}) {
    ScriptedModel model({{reply}});
    CHECK(code_of(ask(model, shop(), "5 or 2 items", {.retries = 0})) == "constant-rule");
  }
}

TEST_CASE("feedback names only what failed, or the whole schema after a syntax error", "[intent]") {
  ScriptedModel model(
      {{R"({"tier": "golf", "totl": 1, "paid": true})"}, {R"({"tier": gold})"}, {R"({"tier": "gold"})", "big-2027"}});
  const Answer answer = must(ask(model, shop(), "gold members"));
  const auto& messages = model.conversations().back();
  REQUIRE(messages.size() == 6);
  CHECK(has(messages[0].text, R"("unit price": integer, in cents)"));
  CHECK(has(messages[3].text, R"("tier": ordered enum ["free","plus","gold"])"));
  CHECK(has(messages[3].text, "did you mean `total`?"));
  CHECK_FALSE((has(messages[3].text, "paid") || has(messages[3].text, "region")));
  CHECK(has(messages[5].text, R"("region": enum)"));

  const Json provenance = must(parse_json(answer.provenance.to_json()));
  CHECK(provenance["predicateHash"].text == rule("tier = 'gold'").hash());
  CHECK(provenance["intentHash"].text == sha256("gold members"));
  CHECK(provenance["schemaHash"].text == shop().hash());
  CHECK(provenance["model"].text == "big-2027");
  CHECK(provenance["attemptCount"].text == "3");
  CHECK(parse_instant(provenance["emittedAt"].text).has_value());
  CHECK(provenance.find("intent") == nullptr);
}

TEST_CASE("after three retries, every attempt's errors come back", "[intent]") {
  ScriptedModel model({{"a = 1"}, {"b = 1"}, {"c = 1"}, {"d = 1"}, {"items = 1"}});
  const Error error = ask(model, shop(), "anything").error();
  REQUIRE(error.diagnostics.size() == 4);
  CHECK(error.diagnostics[3].attempt == 4);
  CHECK(error.diagnostics[3].field == "d");
}

TEST_CASE("a model that declines or is unsure is not pressed", "[intent]") {
  ScriptedModel declining({{R"({"$cannot": "no mood field"})"}, {"items = 1"}});
  CHECK(has(report_of(ask(declining, shop(), "angry customers")), "no mood field"));
  ScriptedModel unsure({{.text = "items = 1", .doubt = "its confidence is low"}, {"items = 1"}});
  CHECK(has(report_of(ask(unsure, shop(), "one item")), "name a larger model"));
}

TEST_CASE("the scope is added after the model, and the sentence is checked before it", "[intent]") {
  ScriptedModel model({{"items = 1 or paid = true"}});
  CHECK(code_of(ask(model, shop(), repeated("é", 4001))) == "too-large");
  CHECK(code_of(ask(model, shop(), " ")) == "bad-usage");
  const Answer answer = must(ask(model, shop(), "one item or paid",
                                 {.scope = rule("name = 'secret'"),
                                  .bindings = {must(parse_instant("2020-05-05T00:00:00Z")), "Pacific/Pago_Pago"},
                                  .keep_intent = true}));
  CHECK(answer.predicate.to_text() == R"(name = "secret" and (items = 1 or paid = true))");
  CHECK(answer.provenance.predicate_hash == answer.predicate.hash());
  CHECK(answer.provenance.intent == "one item or paid");
  CHECK_FALSE(has(model.conversations()[0][0].text, "secret"));
  CHECK(has(model.conversations()[0][0].text, "Today is 2020-05-04."));
}

}  // namespace stipule::testing
