#include "stipule/eval.hpp"

#include <array>
#include <set>
#include <sstream>

#include "intent/behaviour.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"

namespace stipule::testing {

TEST_CASE("rules are compared by what they match", "[intent]") {
  const std::string many = "paid = true and region = 'EU' and tier = 'gold' and name = 'a' and user.age = 3 and ";
  const std::vector<std::tuple<std::string, std::string, bool>> cases{
      {"items > 2", "items >= 3", true},
      {"total > 2", "total >= 3", false},
      {"total > 2", "total >= 2", false},
      {"tier >= 'plus'", "tier in ('plus', 'gold')", true},
      {"paid = false", "paid != true", true},
      {"total <= 5", "not total > 5", false},
      {"name starts with 'a'", "name matches '^a'", true},
      {"name starts with 'a'", "name contains 'a'", false},
      {"name = 'a'", "name = 'a' ignoring case", false},
      {"name matches '^a[0-9]{3}$'", "name matches '^a[0-9]+$'", false},
      {"name contains 'a' and name contains 'b'", "name contains 'a' and name contains 'c'", false},
      {"name matches '^[a-z]{1,3}$'", "name matches '^[a-z]+$'", false},
      {"name matches '^[09]{5}$'", "name matches '^[0-9]{5}$'", false},
      {"size(tags) > 0", "tags is not null", true},
      {"size(tags) > 8", "size(tags) > 9", false},
      {"tags contains all ('a', 'b')", "tags contains any ('a', 'b')", false},
      {"at >= now-1d", "at >= now-24h", true},
      {"at >= now-1M", "at >= now-30d", false},
      {"day = now/d", "day = '2027-03-17'", false},
      {"day <= '2027-02-28'", "day < '2027-03-01'", true},
      {"total > items", "items < total", true},
      {"total > items", "total >= items", false},
      {"name = :me", "name in :team", false},
      {"items changed and items = 1", "items = 1", false},
      {many + "total > 5", many + "total >= 5", false},
  };
  for (const auto& [first, second, alike] : cases) {
    CAPTURE(first, second);
    CHECK(must(behave_alike(rule(first), rule(second))) == alike);
  }
}

TEST_CASE("a sentence ends right, declined or wrong", "[intent]") {
  const auto outcome = [](const char* reply, std::vector<Predicate> accepted) {
    ScriptedModel model({{reply}});
    return std::string{name(must(score(model, {shop(), "3 items upward", std::move(accepted)})).outcome)};
  };
  const char* cannot = R"({"$cannot": "no"})";
  CHECK(outcome("items > 2", {rule("paid = true"), rule("items >= 3")}) == "right");
  CHECK(outcome("items = 3", {rule("items >= 3")}) == "wrong");
  CHECK(outcome("items = 3", {}) == "wrong");
  CHECK(outcome(cannot, {rule("items >= 3")}) == "declined");
  CHECK(outcome(cannot, {}) == "right");
  ScriptedModel absent({});
  CHECK(code_of(score(absent, {shop(), "anything", {}})) == "model-unavailable");
}

TEST_CASE("cases are read as a document, a list or lines", "[intent]") {
  const std::string one = R"({"intent": "a", "accepted": ["paid = true", {"items": 1}]})";
  const std::string two = "[" + one + "," + one + "]";
  const std::vector<std::string> texts{"{\"cases\":\n" + two + "}", two, "\xEF\xBB\xBF" + one + "\r\n\r\n" + one};
  for (const std::string& text : texts) {
    const std::vector<Case> cases = must(stipule::read_cases(text, shop()));
    CHECK((cases.size() == 2 && cases[1].accepted.size() == 2));
  }
  const std::vector<std::array<std::string, 2>> faults{
      {one + "\n" + R"({"intent": "a"})", "line 2"},
      {one + "\n\n{", "line 3"},
      {R"([{"intent": "a", "accepted": ["pad = true"]}])", "did you mean `paid`?"},
      {R"([{"intent": "a", "accepted": [], "schema": "x"}])", "`x` is not among"},
      {"[]", "no cases"},
  };
  for (const auto& [text, expected] : faults) CHECK(has(report_of(stipule::read_cases(text, shop())), expected));
  CHECK(has(report_of(stipule::read_cases(one)), "names no `schema`"));
}

TEST_CASE("the measuring sets load, and none of their sentences is trained on", "[intent]") {
  std::set<std::string> trained;
  for (const auto& file : std::filesystem::directory_iterator{STIPULE_SOURCE "/train/data"}) {
    std::istringstream lines{read_whole(file.path())};
    for (std::string line; std::getline(lines, line);) trained.insert(line.substr(0, line.rfind(" => ")));
  }
  for (const auto& file : std::filesystem::directory_iterator{STIPULE_SOURCE "/bench/sentences"}) {
    for (const Case& each : must(stipule::read_cases(read_whole(file.path())))) {
      if (trained.contains(each.sentence)) FAIL_CHECK(each.sentence);
    }
  }
}

}  // namespace stipule::testing
