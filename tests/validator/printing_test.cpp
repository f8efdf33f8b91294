#include "support/catch.hpp"
#include "support/generator.hpp"
#include "support/helpers.hpp"
#include "validator/number.hpp"

namespace stipule::testing {

TEST_CASE("the published rules have their canonical bytes and hashes", "[validator]") {
  for (const Json& test : read_cases("hashes.jsonl")) {
    const Predicate predicate = must(check(must(Schema::parse(to_json(test["schema"]))), to_json(test["rule"])));
    CHECK(predicate.canonical() == test["canonical"].text);
    CHECK(predicate.hash() == test["hash"].text);
  }
}

TEST_CASE("text means what the JSON beside it means", "[validator]") {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"items == 1 && !(paid <> true) || FALSE", R"({"items": 1, "paid": true})"},
      {"not paid = true and items = 1 or items = 2",
       R"({"$any": [{"paid": {"$ne": true}, "items": 1}, {"items": 2}]})"},
      {"items BETWEEN 1 AND 2 AND paid=true", R"({"items": {"$gte": 1, "$lte": 2}, "paid": true})"},
      {"items not between 1 and 2", R"({"items": {"$not": {"$between": [1, 2]}}})"},
      {"name not in ['a', null, :me]", R"({"name": {"$nin": [{"$param": "me"}, null, "a"]}})"},
      {"name in :team ignoring case", R"({"name": {"$in": {"$param": "team"}, "$ignoreCase": true}})"},
      {R"(name = 'it''s \n')", R"({"name": "it's \\n"})"},
      {R"(name = "\u00e9\n")", R"({"name": "é\n"})"},
      {"subject starts with 'a' respecting case", R"({"subject": {"$startsWith": "a", "$ignoreCase": false}})"},
      {"`unit price` > user.age", R"({"unit price": {"$gt": {"$field": "user.age"}}})"},
      {"size(tags) != 0 and tags contains all ('a')", R"({"tags": {"$size": {"$ne": 0}, "$containsAll": ["a"]}})"},
      {"at >= NOW-7d/d and day = 2027-03-01", R"({"at": {"$gte": "now-7d/d"}, "day": "2027-03-01"})"},
      {"name is not null and day is null and not tier changed",
       R"({"name": {"$ne": null}, "day": null, "tier": {"$changed": false}})"},
      {"\xEF\xBB\xBFitems\u00A0=\r\n1\n", "\xEF\xBB\xBF\n {\"items\": 1e0}"},
  };
  for (const auto& [text, json] : cases) CHECK(rule(text).canonical() == rule(json).canonical());
}

TEST_CASE("every printed form parses back to the same hash", "[validator]") {
  Generator generator(11);
  for (int round = 0; round < rounds(3000); ++round) {
    const Predicate predicate = must(check(Generator::schema(), generator.rule(true)));
    for (const std::string& printed : {predicate.to_text(), predicate.to_json(), predicate.canonical()}) {
      INFO(printed);
      REQUIRE(must(check(Generator::schema(), printed)).canonical() == predicate.canonical());
    }
  }
}

TEST_CASE("the canonical form behaves as the rule does", "[validator]") {
  Generator generator(12);
  for (int round = 0; round < rounds(1000); ++round) {
    const Predicate written = must(check(Generator::schema(), generator.rule()));
    const Predicate canonical = must(check(Generator::schema(), written.canonical()));
    const Bindings bindings = generator.bindings();
    const Record record = generator.sample().record;
    INFO(written.to_text());
    REQUIRE(must(evaluate(written, record, bindings)) == must(evaluate(canonical, record, bindings)));
  }
}

TEST_CASE("a rule is read back in English", "[validator]") {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"total >= 50 and (region in ('US', 'EU') or tier > 'free')",
       R"(total is at least 50 and (region is one of "US", "EU" or tier is more than "free"))"},
      {"not tags contains 'test' and name is null", R"(tags does not contain "test" and name is missing)"},
      {"`unit price` between 1 and 9", "`unit price` is from 1 cents to 9 cents"},
      {"at >= now-7d or day = now-1M/M", "at is no earlier than 7 days ago or day is last month"},
      {"subject != :me", "subject is not the parameter me (ignoring case)"},
      {"not (size(tags) > 2 or tags is null)", "it is not so that (the size of tags is more than 2 or tags is empty)"},
  };
  for (const auto& [text, english] : cases) CHECK(rule(text).to_english() == english);
}

TEST_CASE("numbers are read exactly and written as RFC 8785 says", "[validator]") {
  for (const char* text : {"1e+21", "100000000000000000000", "0.000001", "1e-7", "-1.5", "5e-324",
                           "1.7976931348623157e+308", "333333333.3333333"}) {
    CHECK(write_double(read_double(text).value()) == text);
  }
  CHECK(read_double("0e100") == 0.0);
  CHECK(read_double("0.00000000000000000000000000000000000001e-320") == 0.0);
  CHECK_FALSE(read_double("1e309"));
  CHECK(read_integer("9.223372036854775807e18") == INT64_MAX);
  CHECK(read_integer("-9223372036854775808.0") == INT64_MIN);
  CHECK(read_integer("1200e-2") == 12);
  for (const char* text : {"9223372036854775808", "1e19", "12e-1", "1e99999999999999999999"})
    CHECK_FALSE(read_integer(text));
}

}  // namespace stipule::testing
