// A valid rule is still refused when it plainly does not mean its sentence, and only then.
#include "intent/meaning/meaning.hpp"

#include <array>

#include "stipule/ask.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"

namespace stipule::testing {
namespace {

const Schema& store() {
  static const Schema schema = must(Schema::parse(R"({"fields": {
    "total": "number", "items": "integer", "fee": {"kind": "integer", "unit": "cents"}, "latencyMs": "integer",
    "duration": "number", "size": {"kind": "integer", "unit": "bytes"}, "weight": {"kind": "number", "unit": "kg"},
    "ageDays": "integer", "share": {"kind": "number", "description": "from 0 to 1"}, "status": "integer",
    "p95": "number", "stars": {"kind": "integer", "description": "1 is worst and 5 is best"},
    "spend": {"kind": "number", "description": "in the last 90 days"}, "paid": "boolean", "threeDSecure": "boolean", "subject": "string",
    "email": "string", "country": {"kind": "string", "examples": ["DE", "FR"]}, "tags": "string[]",
    "region": {"enum": ["US", "EU", "APAC"]}, "source": {"enum": ["gmail", "github", "jira"]},
    "terms": {"enum": ["net30", "net60"]}, "at": "timestamp", "day": "date"}, "params": {"me": "string"}})"));
  return schema;
}

std::string verdict(const std::string& sentence, const std::string& rule, const char* from = nullptr) {
  const std::optional<Predicate> old = from == nullptr ? std::nullopt : std::optional{must(check(store(), from))};
  return report_of(check_meaning(must(check(store(), rule)), sentence, old));
}

}  // namespace

TEST_CASE("a fair reading of the sentence passes", "[intent]") {
  const std::vector<std::array<std::string, 2>> cases{
      {"over 10k", "total > 10000"},
      {"over 1,250.50", "total > 1250.5"},
      {"mehr als 1.250,50 Euro", "total > 1250.5"},
      {"mehr als zwei Artikel", "items > 2"},
      {"slower than 2 seconds", "latencyMs > 2000"},
      {"longer than 2 minutes", "duration > 120"},
      {"longer than 2 minutes", "duration > 2"},
      {"a fee of $100", "fee = 10000"},
      {"bigger than 2 MB", "size > 2097152"},
      {"bigger than 2 MB", "size > 2000000"},
      {"under 2 lb", "weight < 0.907"},
      {"older than 3 months", "ageDays > 90"},
      {"a share above 80%", "share > 0.8"},
      {"more than 3 items", "items >= 4"},
      {"exclude anything with more than 3 items", "items <= 3"},
      {"between 2 and 5 items", "items between 2 and 5"},
      {"several items", "items >= 2"},
      {"any 5xx", "status >= 500 and status < 600"},
      {"p95 over 300", "p95 > 300"},
      {"the best stars", "stars = 5"},
      {"spend over 50 in the last 90 days", "spend > 50"},
      {"net 30 invoices", "terms = 'net30'"},
      {"take 10% off when the total is over 50", "total > 50"},
      {"tag as 'VIP' if paid", "paid = true"},
      {"European orders over 50", "region = 'EU' and total > 50"},
      {"outside the US", "region in ('EU', 'APAC')"},
      {"show us EU orders", "region = 'EU'"},
      {"nicht aus der EU", "region != 'EU'"},
      {"at least 50", "not total < 50"},
      {"the subject is 'not found'", "subject = 'not found'"},
      {"American terms, without 3DS", "region = 'US' and threeDSecure = false"},
      {"unpaid", "paid = false"},
      {"about invoices", "subject contains 'invoice' ignoring case"},
      {R"(the subject has "Re: 2 things" or '!!!')", "subject contains 'Re: 2 things' or subject contains '!!!'"},
      {"件名に請求書を含む", "subject contains '請求書'"},
      {"a gmail address", "email ends with '@gmail.com'"},
      {"from Germany", "country = 'DE'"},
      {"tagged Canadian", "tags contains 'Canada'"},
      {"the subject is INV- and 4 digits", R"(subject matches '^INV-\d{4}$')"},
      {"sent to me", "email = :me"},
      {"in the last 24 hours", "at >= now-1d"},
      {"in the last 2 weeks", "at >= now-14d"},
      {"in the last 7 days", "day >= now-6d"},
      {"last quarter", "at >= now-3M/M"},
      {"before 15 January 2027", "at < '2027-01-15'"},
      {"in February 2027", "day >= '2027-02-01' and day < '2027-03-01'"},
      {"after 3 March", "day > '2027-03-03'"},
      {"on 03/04/2025", "day = '2025-04-03'"},
      {"since 9:30 on 1 May 2027", "at >= '2027-05-01T09:30:00Z'"},
  };
  for (const auto& [sentence, rule] : cases) {
    CAPTURE(sentence, rule);
    CHECK(verdict(sentence, rule) == "ok");
  }
}

TEST_CASE("what is left out or made up is named", "[intent]") {
  const std::vector<std::array<std::string, 3>> cases{
      {"over 50 with 3 items", "total > 50", "leaves out `3`"},
      {"orders over 50 when paid", "paid = true", "leaves out `50`"},
      {"give me orders over 50 for the EU", "region = 'EU'", "leaves out `50`"},
      {"paid in March 2025", "paid = true", "leaves out `March 2025`"},
      {"paid, with 5 stars", "paid = true and stars is not null", "leaves out `5`"},
      {"paid and about \"late fee\"", "paid = true", "leaves out `late fee`"},
      {"about 'late invoice'", "subject contains 'invoice'", "leaves out `late invoice`"},
      {"about 'a' or 'b c'", "subject contains 'a'", "leaves out `b c`"},
      {"from github", "source = 'gmail'", "leaves out `github`"},
      {"over 50", "total > 500", "`500` for `total` has no basis"},
      {"over 50", "total > 50 and items < 7", "`7` for `items` has no basis"},
      {"large orders", "total > 1000", "`1000` for `total` has no basis"},
      {"a fee of $100", "fee = 100", "the field is in cents"},
      {"slower than 2 seconds", "latencyMs > 2", "`2` for `latencyMs` has no basis"},
      {"below -4", "total < 4", "no basis"},
      {"more than 3 items", "items > 4", "no basis"},
      {"at least 50", "total > 50", "whether the bound itself is included"},
      {"at least 3 items", "items >= 4", "whether the bound itself is included"},
      {"3 or fewer", "items < 3", "whether the bound itself is included"},
      {"subject SPRING25", "subject = 'SPRING2'", "no basis"},
      {"about invoices", "subject contains 'receipt'", "no basis"},
      {"from Spain", "country = 'ES'", "no basis"},
      {"orders over 50", "total > 50 and region = 'EU'", "the test of `region` has no basis"},
      {"orders over 50", "total > 50 and paid = true", "the test of `paid` has no basis"},
      {"orders from the EU", "region != 'EU'", "says the opposite"},
      {"orders of at least 50", "total < 50", "says the opposite"},
      {"orders not from the EU", "region = 'EU'", "leaves out `not`"},
      {"recent", "at > now-7d", "no basis"},
      {"in the last 3 days", "at > now-3h", "no basis"},
      {"before 15 January 2027", "day < '2026-01-15'", "no basis"},
      {"after March 2025", "day > '2025-03-01'", "no basis"},
  };
  for (const auto& [sentence, rule, expected] : cases) {
    const std::string found = verdict(sentence, rule);
    CAPTURE(sentence, rule, found);
    CHECK(has(found, expected));
  }
}

TEST_CASE("a revision may keep the old rule's values, and must keep its tests", "[intent]") {
  const char* from = "total > 50 and region = 'EU'";
  CHECK(verdict("also exclude staff", "total > 50 and region = 'EU' and not tags contains 'staff'", from) == "ok");
  CHECK(verdict("raise the 50 to 75", "total > 75 and region = 'EU'", from) == "ok");
  CHECK(verdict("drop the place requirement", "total > 50", from) == "ok");
  CHECK(has(verdict("also exclude staff", "total > 50 and not tags contains 'staff'", from),
            "drops the test of `region`"));
  CHECK(has(verdict("also exclude staff", "total > 60 and region = 'EU' and not tags contains 'staff'", from),
            "no basis"));
  CHECK(has(verdict("also exclude staff", from, from), "unchanged"));
}

TEST_CASE("a fault of meaning is fed back, and finally refused", "[intent]") {
  ScriptedModel learns({{"total > 50"}, {"total > 50 and items = 3"}});
  CHECK(must(ask(learns, store(), "over 50 with 3 items")).provenance.attempt_count == 2);
  CHECK(has(learns.conversations().back().back().text, "left-out: the rule leaves out `3`"));
  ScriptedModel insists({{"total > 50"}, {"total > 50"}});
  CHECK(code_of(ask(insists, store(), "over 50 with 3 items", {.retries = 1})) == "left-out");
}

TEST_CASE("the longest sentence and the largest reply are weighed in full", "[intent]") {
  std::string sentence = "items of";
  std::string list = "2";
  for (int number = 2; sentence.size() < 3990; ++number) {
    sentence += " " + std::to_string(number);
    list += "," + std::to_string(number);
  }
  CHECK(verdict(sentence, "items in (" + list + ")") == "ok");
  CHECK(has(verdict(sentence, "items in (" + list + ",77777)"), "`77777`"));
}

}  // namespace stipule::testing
