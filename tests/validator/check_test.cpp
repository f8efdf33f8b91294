#include "support/catch.hpp"
#include "support/helpers.hpp"

namespace stipule::testing {

TEST_CASE("the published refusals have their codes", "[validator]") {
  for (const Json& test : read_cases("refusals.jsonl")) {
    INFO(test["rule"].text);
    CHECK(code_of(check(must(Schema::parse(to_json(test["schema"]))), test["rule"].text)) == test["code"].text);
  }
}

TEST_CASE("each fault has its code and a message that names the cause", "[validator]") {
  const std::vector<std::array<const char*, 3>> cases{
      {"", "syntax", "expected a condition, found the end of the rule"},
      {"paid", "syntax", "a boolean is tested with `= true`"},
      {"name contians 'a'", "syntax", "did you mean `contains`?"},
      {"name = “a”", "syntax", "use straight quotes"},
      {"name = 'a", "syntax", "this quote is never closed"},
      {R"(name matches "\d")", "syntax", "in single quotes"},
      {"total > 1,000", "syntax", "without separators"},
      {"total > 10k", "syntax", "`10k` is not a number"},
      {"items in (1, 2]", "syntax", "found `]`"},
      {"(paid = true", "syntax", "expected `)`"},
      {"at > now - 7d", "syntax", "date maths has no spaces"},
      {"name = '\xFF'", "syntax", "not UTF-8"},
      {R"({"name": "\udc00"})", "syntax", "half of a surrogate pair"},
      {R"({"paid": true,})", "syntax", "remove the last comma"},
      {R"({"name": {"$regex": "a"}})", "unknown-operator", "did you mean `$matches`?"},
      {R"({"$gt": 1})", "unknown-operator", "put it under a field"},
      {R"({"tags": {"$size": {"$in": [1]}}})", "unknown-operator", "cannot stand here"},
      {"totl > 1", "unknown-field", "did you mean `total`?"},
      {"user is null", "unknown-field", "such as `user.age`"},
      {"at > now+999999999y", "bad-operand", "longer than the years"},
      {"region = EU", "unknown-field", R"(put it in quotes: "EU")"},
      {"region > 'EU'", "operator-not-allowed", "only an enum declared `ordered`"},
      {"tags = 'a'", "operator-not-allowed", "did you mean `contains`?"},
      {"region = 'EU' ignoring case", "operator-not-allowed", "only in strings"},
      {"42", "bad-operand", "a value, not a rule"},
      {"[1]", "bad-operand", "`fact`, `op` and `value`"},
      {R"([{"fact": "items", "op": "$gt", "value": 1, "note": 2}])", "bad-operand", "exactly the members"},
      {R"({"$any": {"paid": true}})", "bad-operand", "takes a list of rules"},
      {R"({"name": {"$ignoreCase": true}})", "bad-operand", "needs an operator beside it"},
      {R"({"items": {"$field": "total", "$gt": 1}})", "bad-operand", "nothing stands beside them"},
      {R"({"total": 1e999})", "bad-operand", "too large"},
      {"name = now", "bad-operand", "takes a string, not a time"},
      {"name = 12", "bad-operand", "put it in quotes"},
      {"region = 'eu'", "bad-operand", "did you mean `EU`?"},
      {"items > 2.00000000000000000001", "bad-operand", "more digits than a fraction can keep"},
      {"size(tags) > 1.5", "bad-operand", "whole number"},
      {"tags contains null", "bad-operand", "not null"},
      {"name > total", "bad-operand", "cannot be compared"},
      {"name contains subject", "bad-operand", "cannot take a field"},
      {"name = :you", "bad-operand", "declares no parameter `you`"},
      {"name in :me", "bad-operand", "string[] is needed"},
      {"day > now-1h", "bad-operand", "shorter than a day"},
      {"day > '2027-01-01T00:00:00Z'", "bad-operand", "is not a day"},
      {"at > 2027-01-01T00:00:00", "bad-operand", "has no offset"},
      {"at > now/d+1h", "bad-operand", "is not date maths"},
      {"at between 2027-01-02 and 2027-01-01", "bad-operand", "lower bound is above"},
      {"tier between 'gold' and 'plus'", "bad-operand", "lower bound is above"},
  };
  for (const auto& [text, code, words] : cases) {
    const auto result = check(shop(), text);
    INFO(text << "\n" << report_of(result));
    CHECK(code_of(result) == code);
    CHECK(has(report_of(result), words));
  }
}

TEST_CASE("a diagnostic shows the line, the underline, what is allowed and the help", "[validator]") {
  CHECK(report_of(check(shop(), "name = 'é'\r\n\tand tier = 'golf'")) ==
        "error[bad-operand]: `golf` is not a value of `tier`\n"
        "  at line 2, column 13\n"
        "  |  and tier = 'golf'\n"
        "  |             ^^^^^^\n"
        "  allowed: free, plus, gold\n"
        "  help: did you mean `gold`?\n");
  CHECK(
      to_json(check(shop(), R"({"$any": [{"paid": true}, {"paid": {"$gt": true}}]})").error().diagnostics) ==
      R"([{"code":"operator-not-allowed","message":"`$gt` does not apply to `paid`, which is a boolean","pointer":"/$any/1/paid/$gt",)"
      R"("line":1,"column":37,"field":"paid","operator":"$gt","allowed":["$eq","$ne","$in","$nin","$exists","$changed"],"help":null}])");
}

TEST_CASE("the user's text cannot drive the terminal or flood it", "[validator]") {
  CHECK_FALSE(has(report_of(check(shop(), "`\x1b[2J\u202e` = 1")), "\x1b"));
  CHECK(report_of(check(shop(), repeated("paid = true and ", 5000) + repeated("x", 100'000) + " = 1")).size() < 800);
}

TEST_CASE("a layer reports all its faults, and later layers wait", "[validator]") {
  CHECK(check(shop(), "a = 1 and b = 2 and items = 'x'").error().diagnostics.size() == 3);
  CHECK(check(shop(), repeated("a = 1 and ", 50) + "true").error().diagnostics.size() == 20);
  const Error error = check(shop(), R"({"nope": 1, "items": {"$x": 1, "$y": 2}})").error();
  CHECK(error.diagnostics.size() == 2);
  CHECK(error.code() == Code::unknown_operator);
}

TEST_CASE("limits hold exactly", "[validator]") {
  const auto nested = [](const char* open, const char* inner, const char* close, std::size_t depth) {
    return code_of(check(shop(), repeated(open, depth) + inner + repeated(close, depth)));
  };
  for (const auto& [depth, code] : {std::pair{64UL, "ok"}, {65UL, "too-deep"}, {100'000UL, "too-deep"}}) {
    CHECK(nested(R"({"$not":)", R"({"paid":true})", "}", depth) == code);
    CHECK(nested(R"({"$all":[)", R"({"paid":true})", "]}", depth) == code);
    CHECK(nested("(", "paid = true", ")", depth) == code);
    CHECK(nested("not ", "paid = true", "", depth) == code);
  }
  const auto tests = [](std::size_t count) {
    return R"({"$any":[)" + repeated(R"({"paid":true},)", count - 1) + R"({"paid":true}]})";
  };
  CHECK(code_of(check(shop(), tests(10'000))) == "ok");
  CHECK(code_of(check(shop(), tests(10'001))) == "too-many-operators");
  CHECK(code_of(check(shop(), tests(256), {Limits::untrusted()})) == "ok");
  CHECK(code_of(check(shop(), tests(257), {Limits::untrusted()})) == "too-many-operators");
  CHECK(code_of(check(shop(), "items in (" + repeated("1,", 99'999) + "1)")) == "ok");
  CHECK(code_of(check(shop(), "items in (" + repeated("1,", 100'000) + "1)")) == "too-many-operators");
  CHECK(code_of(check(shop(), "true" + repeated(" ", 65'533), {Limits::untrusted()})) == "too-large");
  CHECK(code_of(check(shop(), "name matches '" + repeated("a", 1001) + "'")) == "bad-regex");
}

TEST_CASE("what a rule expands to is limited too", "[validator]") {
  std::vector<std::string> values;
  while (values.size() < 200) values.push_back(std::to_string(values.size()));
  const std::string kind = JsonObject{}.raw("enum", json_strings(values)).raw("ordered", "true").str();
  const Schema schema =
      must(Schema::parse(JsonObject{}.raw("fields", JsonObject{}.raw("a", kind).raw("b", kind).str()).str()));
  CHECK(code_of(check(schema, "a < b")) == "ok");
  CHECK(code_of(check(schema, repeated("a < b or ", 100) + "false")) == "too-many-operators");
  CHECK(code_of(check(schema, repeated("a > '1' or ", 1000) + "false")) == "too-many-operators");
  CHECK(code_of(check(shop(), repeated("name matches '.{255}' or ", 200) + "false", {Limits::untrusted()})) ==
        "bad-regex");
}

TEST_CASE("`$ai` needs the caller's leave", "[validator]") {
  CHECK(must(check(shop(), "not ai('sounds angry')", {.allow_ai = true})).canonical() ==
        R"({"$not":{"$ai":"sounds angry"}})");
  CHECK(code_of(check(shop(), R"({"$ai": "no"})", {.allow_ai = true})) == "bad-operand");
}

TEST_CASE("ignoring case where it has no effect is a warning", "[validator]") {
  CHECK(rule("name > 'a' ignoring case").warnings().size() == 1);
  CHECK(rule("name = 'a' ignoring case").warnings().empty());
}

TEST_CASE("checked rules combine", "[validator]") {
  const Predicate either = must(any_of(rule("items = 1"), rule("items = 2")));
  CHECK(must(all_of(rule("name = 'a'"), either)).to_text() == R"(name = "a" and (items = 1 or items = 2))");
  CHECK(must(negate(either)).hash() == rule("items != 1 and items != 2").hash());
  CHECK(code_of(all_of(either, must(check(must(Schema::parse(R"({"fields": {}})")), "true")))) == "bad-schema");
  Result<Predicate> deep = either;
  while (deep) deep = negate(deep.value());
  CHECK(code_of(deep) == "too-deep");
}

}  // namespace stipule::testing
