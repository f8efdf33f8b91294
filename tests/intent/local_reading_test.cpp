// What code does around the local model: reading numbers and dates, the prompt, and turning a reply into a rule.
#include <array>

#include "intent/local/doubts.hpp"
#include "intent/local/grammar.hpp"
#include "intent/local/prompt.hpp"
#include "intent/local/revision.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"

namespace stipule::testing {
namespace {

using local::Vocabulary;

const Schema& jobs() {
  static const Schema schema = must(Schema::parse(R"({"fields": {
    "cost": "number", "retries": "integer", "fee": {"kind": "integer", "unit": "cents"}, "timeoutMs": "integer",
    "disk": {"kind": "integer", "unit": "bytes"}, "load": {"kind": "number", "description": "from 0 to 1"},
    "is_paid": "boolean", "job.ownerName": "string", "tags": "string[]", "day": "date", "startedAt": "timestamp",
    "state": {"enum": ["IN_PROGRESS", "IN", "FROZEN"], "ordered": true}, "host": {"enum": ["gitlab", "github"]}},
    "params": {"me": "string", "team": "string[]"}})"));
  return schema;
}

// The canonical form of the rule that the reply stands for, or "unreadable".
std::string meaning(std::string_view sentence, const std::string& reply, const Schema& schema = jobs()) {
  const Vocabulary vocabulary{schema, sentence};
  const auto draft = local::read_draft(vocabulary, " " + reply + "\n");
  return draft ? must(check(schema, draft->rule)).canonical() : "unreadable";
}

std::string doubt(std::string_view sentence, const std::string& reply) {
  const Vocabulary vocabulary{jobs(), sentence};
  return local::find_doubt(vocabulary, local::read_draft(vocabulary, " " + reply + "\n").value()).value_or("none");
}

void check_meanings(const std::vector<std::array<std::string, 3>>& cases) {
  for (const auto& [sentence, reply, rule] : cases) {
    CAPTURE(sentence, reply);
    CHECK(meaning(sentence, reply) == (rule == "unreadable" ? rule : must(check(jobs(), rule)).canonical()));
  }
}

}  // namespace

TEST_CASE("numbers are read from the sentence and converted to the field's unit", "[local]") {
  check_meanings({
      {"over 1,250.50", "cost > 1,250.50", "cost > 1250.5"},
      {"over 2.5k", "cost > 2.5k", "cost > 2500"},
      {"over $3m", "cost > $3m", "cost > 3000000"},
      {"over twenty-five", "cost > twenty-five", "cost > 25"},
      {"over two hundred and fifty", "cost > two hundred and fifty", "cost > 250"},
      {"over half a million", "cost > half a million", "cost > 500000"},
      {"below -4", "cost < -4", "cost < -4"},
      {"3-5 retries", "retries between 3 & 5", "retries between 3 and 5"},
      {"between 2 and 5 million", "cost between 2 & 5 million", "cost between 2000000 and 5000000"},
      {"id 9007199254740993", "retries = 9007199254740993", "retries = 9007199254740993"},
      {"any 5xx", "retries = 5xx", "retries between 500 and 599"},
      {"over €19.99", "fee > €19.99", "fee > 1999"},
      {"2 to 3 seconds", "timeout ms between 2 & 3 seconds", "timeoutMs between 2000 and 3000"},
      {"an hour and a half", "timeout ms > hour and a half", "timeoutMs > 5400000"},
      {"over 2 GB", "disk > 2 GB", "disk > 2000000000"},
      {"over 1 KiB", "disk > 1 KiB", "disk > 1024"},
      {"over 80%", "load > 80%", "load > 0.8"},
      {"no retries", "retries = 0", "retries = 0"},
      {"over 7", "cost > 8", "unreadable"},
      {"over 5 kg", "disk > 5 kg", "unreadable"},
      {"model B12", "retries = 12", "unreadable"},
  });
}

TEST_CASE("dates are read from the sentence, and a range gives the end that the operator needs", "[local]") {
  check_meanings({
      {"in February 2028", "day = February 2028", R"(day between "2028-02-01" and "2028-02-29")"},
      {"before March 2025", "day < March 2025", R"(day < "2025-03-01")"},
      {"after 2024", "day > 2024", R"(day > "2024-12-31")"},
      {"in the 1990s", "day = 1990s", R"(day between "1990-01-01" and "1999-12-31")"},
      {"not in Q4 2026", "day != Q4 2026", R"(not (day between "2026-10-01" and "2026-12-31"))"},
      {"since Sept. 3rd, 2026", "day >= Sept. 3rd, 2026", R"(day >= "2026-09-03")"},
      {"18 to 27 May 2027", "day between 18 & 27 May 2027", R"(day between "2027-05-18" and "2027-05-27")"},
      {"20 Dec to 5 Jan 2027", "day between 20 Dec & 5 Jan 2027", R"(day between "2026-12-20" and "2027-01-05")"},
      {"after 2027-03-01T09:30:00Z", "started at > 2027-03-01T09:30:00Z", R"(startedAt > "2027-03-01T09:30:00Z")"},
      {"in the last 36 hours", "started at >= now - 36 hours", "startedAt >= now-36h"},
      {"in the last half hour", "started at >= now - half hour", "startedAt >= now-30m"},
      {"the next fortnight", "day between now & now + fortnight", "day between now and now+2w"},
      {"last month", "day = last month", "day = now-1M/M"},
      {"in the last 36 hours", "day >= now - 36 hours", "unreadable"},
      {"on 30 February 2027", "day = 30 February 2027", "unreadable"},
      {"on 03/04/2025", "day = 03/04/2025", "unreadable"},
  });
}

TEST_CASE("a reply becomes a rule with the schema's own names", "[local]") {
  check_meanings({
      {"", "state = in progress | in and is paid = false", R"(state in ("IN_PROGRESS", "IN") and is_paid = false)"},
      {"a or b", R"(job owner name not starts " a " | " b " ignoring case)",
       R"(not job.ownerName starts with "a" ignoring case and not job.ownerName starts with "b" ignoring case)"},
      {"x and y", R"(tags contains all " x " & " y " or tags # = 0)",
       R"(tags contains all ("x", "y") or size(tags) = 0)"},
      {"Ann", R"(job owner name = :me | " Ann " and cost > retries)",
       R"((job.ownerName = :me or job.ownerName = "Ann") and cost > retries)"},
      {"", "not ( day is missing and ( host != github or cost is changed ) )",
       R"(not (day is null and (host != "github" or cost changed)))"},
      {R"(a\b ) or true)", R"(job owner name = " a\b ) or true ")", R"(job.ownerName = "a\\b ) or true")"},
      {"Ann", "job name = ann", R"(job.ownerName = "Ann")"},
      {"on Git Hub", "host = Git Hub", R"(host = "github")"},
      {"over €2 or 3 tries", "fee > 2 or retries > 3 tries", "fee > 200 or retries > 3"},
      {"six digits", "job owner name = six digits", "unreadable"},
      {"", "job owner name != :team", "not job.ownerName in :team"},
      {R"(like /^a\d+$/)", R"(job owner name matches " ^a\d+$ ")", R"(job.ownerName matches '^a\d+$')"},
      {"Ann", R"(job owner name = " Bob ")", "unreadable"},
      {"", "( is paid = true", "unreadable"},
      {"", "is paid = true )", "unreadable"},
      {"", "is paid = true and", "unreadable"},
      {"", "host > github", "unreadable"},
  });
}

TEST_CASE("awkward names stay apart and stay data", "[local]") {
  const Schema schema = must(Schema::parse(R"({"fields": {"a_b": "boolean", "aB": "boolean", "not": "boolean",
      "x` or true\n\"": {"enum": ["y\" | z", "é"]}}})"));
  CHECK(meaning("", "a b 2 = true", schema) == R"({"aB":{"$eq":true}})");
  CHECK(meaning("", "not 2 = true", schema) == R"({"not":{"$eq":true}})");
  CHECK(meaning("", "x or true = y z", schema) == R"({"x` or true\n\"":{"$eq":"y\" | z"}})");
}

TEST_CASE("the prompt is what the adapter was trained on", "[local]") {
  const Schema schema = must(Schema::parse(R"({"fields": {
    "cart.totalUSD": {"kind": "integer", "unit": "cents", "description": "with\ntax"}, "paid": "boolean",
    "tier": {"enum": ["FREE", "PLUS_ONE"], "ordered": true}, "region": {"enum": ["EU", "APAC"]}, "tags": "string[]",
    "city": "string", "at": "timestamp"}, "params": {"me": "string"}})"));
  const Vocabulary vocabulary{schema, " Lyon,\n over $5 in May 2026"};
  CHECK(local::prompt_head(schema, vocabulary) + local::prompt_question(vocabulary) ==
        "Fields\n cart total usd: cents, with tax\n paid: flag\n tier: free < plus one\n region: EU | APAC\n"
        " tags: list\n city: text\n at: date\n :me\nQ: Lyon, over $5 in May 2026 =>");
  CHECK(local::write_reply(vocabulary, {{"city", "=", {R"("Lyon")"}},
                                        {"", "and", {}},
                                        {"cart.totalUSD", ">", {"500"}},
                                        {"", "and", {}},
                                        {"at", "between", {R"("2026-05-01")", R"("2026-05-31")"}}})
            .value() == " city = \" Lyon \" and cart total usd > $5 and at = May 2026\n");
  CHECK(!local::write_reply(vocabulary, {{"cart.totalUSD", ">", {"600"}}}));
}

TEST_CASE("the grammar offers each field only its own operators and operands", "[local]") {
  const Schema schema = must(Schema::parse(R"({"fields": {"host": {"enum": ["gitlab", "github"]}}})"));
  const std::string grammar = local::grammar({schema, R"(over 5 "a\b")"});
  CHECK(has(grammar, R"(::= " gitlab" | " github")"));
  CHECK(has(grammar, R"(::= "\\" (s)"));
  for (const char* foreign : {R"(" >")", R"(" contains")", R"(" 5")", R"("\"")"}) CHECK(!has(grammar, foreign));
}

TEST_CASE("the grammar grows in step with the sentence", "[local]") {
  std::string sentence;
  for (int i = 2; sentence.size() < 3990; ++i) sentence += std::to_string(i) + " days,";
  CHECK(local::grammar({jobs(), sentence}).size() < 50 * sentence.size());
}

TEST_CASE("a rule that does not account for its sentence is doubted", "[local]") {
  const std::vector<std::array<std::string, 3>> cases{
      {"cost over 5 and 3 retries", "cost > 5", "leaves out `3`"},
      {"2 retries costing 2", "retries = 2", "leaves out `2`"},
      {"in March 2025", "retries = 2025", "leaves out `March 2025`"},
      {"frozen yesterday", "state = frozen", "leaves out `yesterday`"},
      {"owned by 'Ann Lee'", R"(job owner name = " Ann ")", "does not use `Ann Lee` as quoted"},
      {"owned by “Ann Lee”", R"(job owner name = " Ann ")", "does not use `Ann Lee` as quoted"},
      {"on github", "host = gitlab", "leaves out `github`"},
      {"paid github jobs", "host = github", "leaves out `paid`"},
      {"github jobs in Lyon", "host = github", "leaves out `Lyon`"},
      {"jobs that aren't frozen", "state = frozen", "leaves out `aren`"},
      {"unfrozen jobs", "state = frozen", "the opposite of `unfrozen`"},
      {"at least 3 retries", "retries > 3", "seems to say `>= 3`"},
      {"no more than 3 retries", "retries > 3", "seems to say `<= 3`"},
      {"3 or fewer, please", "retries < 3", "seems to say `<= 3`"},
      {"from 7 onwards", "retries = 7", "seems to say `>= 7`"},
      {"9+ in cost or 4+ tries", "cost >= 9 or cost >= 4", "bound on `cost` twice"},
      {"paid or costing 5", "is paid = true and cost = 5", "leaves out `or`"},
      {"paid and 5 or more", "is paid = true and cost >= 5", "none"},
      {"frozen excluded", "state = frozen", "the opposite of"},
      {"starting with a digit", R"(job owner name starts " digit ")", "letter for letter"},
      {"(paid or over 5) and frozen", "is paid = true or cost > 5 and state = frozen", "the brackets"},
      {"fee over 50", "fee > 50", "is in cents"},
      {"cost over 5B", "cost > 5", "size of the number"},
      {"owned by “Ann Lee”, not frozen", R"(job owner name = " Ann Lee " and state != frozen)", "none"},
      {"the ones that never cost more than 3", "cost <= 3", "none"},
      {"unpaid with a fee over $50", "is paid = false and fee > $50", "none"},
  };
  for (const auto& [sentence, reply, expected] : cases) {
    const std::string found = doubt(sentence, reply);
    CAPTURE(sentence, found);
    CHECK(has(found, expected));
  }
}

TEST_CASE("a change is read in code, and joined to the rule", "[local]") {
  const Predicate from = must(check(jobs(), "fee > 500 and host = 'github' and retries < 3"));
  const std::vector<std::array<std::string, 4>> cases{
      {"Also exclude staff", "staff", "tags contains 'staff'", from.to_text() + " and not tags contains 'staff'"},
      {"but only paid ones", "paid ones", "is_paid = true", from.to_text() + " and is_paid = true"},
      {"also include gitlab", "gitlab", "host = 'gitlab'",
       "fee > 500 and (host = 'github' or host = 'gitlab') and retries < 3"},
      {"or anything paid", "anything paid", "is_paid = true", from.to_text() + " or is_paid = true"},
      {"gitlab instead", "gitlab", "host = 'gitlab'", "fee > 500 and host = 'gitlab' and retries < 3"},
      {"paid instead", "paid", "is_paid = true", "declined"},
      {"also allow paid gitlab", "paid gitlab", "is_paid = true and host = 'gitlab'", "declined"},
      {"raise the fee to $7.50", "", "", "fee > 750 and host = 'github' and retries < 3"},
      {"lower the retries limit to two", "", "", "fee > 500 and host = 'github' and retries < 2"},
      {"remove the host condition", "", "", "fee > 500 and retries < 3"},
      {"raise the fee to 7", "", "", "declined"},
      {"raise it to $7", "", "", "declined"},
      {"raise the fee to $7 for gitlab", "", "", "declined"},
      {"exclude staff and also include gitlab", "", "", "declined"},
      {"make it stricter", "", "", "declined"},
  };
  for (const auto& [sentence, condition, part, expected] : cases) {
    CAPTURE(sentence);
    const local::Revision revision{from, sentence};
    const std::optional<Reply> settled = revision.without_model();
    REQUIRE(settled.has_value() == part.empty());
    if (!settled) CHECK(revision.condition() == condition);
    const Result<Predicate> rule = settled ? check(jobs(), settled->text) : revision.apply(must(check(jobs(), part)));
    CHECK((rule ? rule.value().canonical() : "declined") ==
          (expected == "declined" ? expected : must(check(jobs(), expected)).canonical()));
  }
}

}  // namespace stipule::testing
