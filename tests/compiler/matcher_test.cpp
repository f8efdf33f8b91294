#include <thread>

#include "stipule/program.hpp"
#include "support/catch.hpp"
#include "support/generator.hpp"
#include "support/helpers.hpp"

namespace stipule::testing {
namespace {

std::string answer(const Schema& schema, const char* text, std::string_view record) {
  const auto result = Matcher{compile(must(check(schema, text)))}.matches(record);
  return result.has_error() ? result.error().message() : result.value() ? "match" : "no match";
}

}  // namespace

TEST_CASE("the published cases match their records", "[compiler]") {
  for (const Json& test : read_cases("meaning.jsonl")) {
    INFO(test["about"].text);
    Matcher matcher{compile(must(check(must(Schema::parse(to_json(test["schema"]))), to_json(test["rule"]))))};
    matcher.bind(bindings_of(test)).value();
    std::vector<std::string> matches;
    for (std::size_t i = 0; i < test["records"].items.size(); ++i) {
      if (must(matcher.matches(to_json(test["records"].items[i])))) matches.push_back(std::to_string(i));
    }
    CHECK(json_list(matches) == to_json(test["matches"]));
  }
}

TEST_CASE("the VM agrees with the reference evaluator, on JSON and by slot", "[compiler]") {
  Generator generator(21);
  std::vector<Sample> samples;
  while (samples.size() < 200) samples.push_back(generator.sample());
  for (int round = 0; round < rounds(4000); ++round) {
    const Predicate predicate = must(check(Generator::schema(), generator.rule(true, round % 4)));
    const Bindings bindings = generator.bindings();
    const Program program = round % 10 == 0 ? must(Program::load(must(compile(predicate).save()), Generator::schema()))
                                            : compile(predicate);
    Matcher matcher{program};
    matcher.bind(bindings).value();
    for (int i = 0; i < 20; ++i) {
      const Sample& now = samples[generator.below(samples.size())];
      const Sample& before = i == 0 ? now : samples[generator.below(samples.size())];
      const bool expected = must(evaluate(predicate, now.record, bindings, &before.record));
      if (must(matcher.matches(now.json, before.json)) == expected &&
          must(matcher.matches(now.record, before.record)) == expected)
        continue;
      FAIL(predicate.to_text() << "\n" << program.listing() << now.json << "\nshould give " << expected);
    }
  }
  SUCCEED();
}

TEST_CASE("a bad record is an error whatever the other tests say", "[compiler]") {
  const std::vector<std::pair<const char*, const char*>> cases{
      {R"({"paid": true, "items": "3"})", "`items` is declared as integer, but here is the string `\"3\"`"},
      {R"({"paid": true, "items": 3.5})", "`items` is declared as integer, but here is `3.5`"},
      {R"({"paid": true, "items": 9223372036854775808})", "but here is `9223372036854775808`"},
      {R"({"paid": true, "items": 03})", "but here is `03`"},
      {R"({"paid": true, "items": [3]})", "but here is a list"},
      {R"({"paid": tru})", "but here is `tru`"},
      {R"({"paid": true, "total": 1e999})", "but here is `1e999`"},
      {R"({"paid": true, "tags": "a"})", "`tags` is declared as string[]"},
      {R"({"paid": true, "tags": ["a", 1]})", "but here is `1`"},
      {R"({"paid": true, "tags": ["\ud800"]})", "half of a surrogate pair"},
      {R"({"paid": true, "day": "2027-02-30"})", "`day` is declared as date"},
      {R"({"paid": true, "at": "2027-01-01 10:00:00"})", "no UTC offset"},
      {R"({"paid": true, "p\u0061id": null})", "`paid` appears twice"},
      {R"({"paid": true, "user": {"age": 1}, "user.age": 1})", "`user.age` appears twice"},
      {R"({"paid": true, "user": {"age": 1}, "user": null})", "the object that holds `user.age` appears twice"},
      {R"({"paid": true, "other": {"a": 1]})", "expected `,` or `}`"},
      {R"({"total": NaN, "paid": true)", "cut off"},
      {R"({"paid": true, "user": 5})", "`user.age` should be inside an object"},
      {R"({"paid": true, "other": {"a": 1})", "cut off"},
      {R"({"paid": true, "other": "a)", "cut off"},
      {R"({"paid": true} {})", "more text"},
      {R"({"paid": true "a": 1})", "expected `,` or `}`"},
      {R"({"paid": true,})", "expected a key"},
      {"{\"paid\": true, \"other\": \"\xFF\"}", "not UTF-8"},
      {"[]", "not a JSON object"},
      {"", "not a JSON object"},
  };
  for (const auto& [record, words] : cases) {
    const std::string said = answer(
        shop(), "paid = true or items = 1 or total = 1 or user.age = 1 or tags is null or at is null or day is null",
        record);
    INFO(record << ": " << said);
    CHECK(has(said, words));
  }
  CHECK(answer(shop(), "items = 1 or true", R"({"items": "x"})") != "match");
  CHECK(answer(shop(), "paid = true", R"({"paid": true, "items": "x", "items": 2})") == "match");
  CHECK(answer(shop(), "total is null", R"({"total": NaN})") == "match");
}

TEST_CASE("a field is found in each spelling, or only at its path", "[compiler]") {
  const Schema schema = must(Schema::parse(R"({"timezone": "Asia/Tokyo", "fields": {
    "db": "string", "db.name": "string", "fixed": {"kind": "integer", "path": ["a", "b.c"]}, "at": "timestamp"}})"));
  CHECK(answer(schema, "db.name = 'x'", R"({"db": "mysql", "db.name": "x"})") == "match");
  CHECK(answer(schema, "db.name = 'x' and db = 'mysql'", R"({"db": "mysql", "db.name": "x"})") == "match");
  CHECK(answer(schema, "fixed = 1", R"({"a": {"b.c": 1}})") == "match");
  CHECK(answer(schema, "fixed = 1", R"({"a": {"b": {"c": 1}}, "a.b.c": 1, "a.b": 7, "fixed": 1})") == "no match");
  CHECK(answer(schema, "at = '2027-01-01T00:00:00Z'", R"({"at": "2027-01-01 09:00:00"})") == "match");
}

TEST_CASE("an unbound `now` follows the clock", "[compiler]") {
  using namespace std::chrono_literals;
  Matcher matcher{compile(rule("at < now"))};
  Record record{shop()};
  record
      .set_instant(*shop().slot("at"),
                   std::chrono::floor<std::chrono::microseconds>(std::chrono::system_clock::now()) + 1ms)
      .value();
  std::this_thread::sleep_for(3ms);
  CHECK(must(matcher.matches(record)));
}

TEST_CASE("a matcher never runs without its bindings", "[compiler]") {
  Matcher matcher{compile(rule("name = :me or true"))};
  Matcher owner{compile(rule("name = :me"))};
  CHECK(code_of(owner.matches("{}")) == "bad-binding");
  owner.bind(Bindings{}.set("me", "kim")).value();
  CHECK(must(owner.matches(R"({"name": "kim"})")));
  CHECK(code_of(owner.bind(Bindings{}.set("me", true))) == "bad-binding");
  CHECK(code_of(owner.matches(R"({"name": "kim"})")) == "bad-binding");
  CHECK(code_of(matcher.matches("{}")) == "bad-binding");
  CHECK(code_of(Matcher{compile(must(check(shop(), "not ai('sounds angry')", {.allow_ai = true})))}.matches("{}")) ==
        "unsupported-by-target");
}

}  // namespace stipule::testing
