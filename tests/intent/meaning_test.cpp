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
    "p95": "number", "heat": {"kind": "number", "unit": "celsius"}, "stars": {"kind": "integer", "description": "1 is worst and 5 is best"},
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
      {"a fee over 100€", "fee > 10000"},
      {"under 50 cents", "total < 0.5"},
      {"over 16 oz", "weight > 0.4536"},
      {"hotter than 100°F", "heat > 37.78"},
      {"over two thousand five hundred", "total > 2500"},
      {"over a quarter million", "total > 250000"},
      {"slower than 1 minute 30 seconds", "latencyMs > 90000"},
      {"at least 4 out of 5", "stars >= 4"},
      {"over 100 inclusive", "total >= 100"},
      {"over 50 in the EU or over 50 in the US", "total > 50 and region in ('EU', 'US')"},
      {"orders over 100 get a 15% discount", "total > 100"},
      {"if paid, label it \"VIP\"", "paid = true"},
      {"the subject mentions shipping", "subject contains 'ship'"},
      {"a subject longer than 20 characters", "subject matches '.{21,}'"},
      {"yesterday's EU orders", "at = now-1d/d and region = 'EU'"},
      {"more than 30 days ago", "day < now-30d"},
      {"this week", "day = now/w"},
      {"letzten Monat", "day = now-1M/M"},
      {"nach dem 25.12.2026", "day > '2026-12-25'"},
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
      {"at least 50", "total > 50", "not the bound that the sentence states"},
      {"at least 3 items", "items >= 4", "not the bound that the sentence states"},
      {"3 or fewer", "items < 3", "not the bound that the sentence states"},
      {"subject SPRING25", "subject = 'SPRING2'", "no basis"},
      {"about invoices", "subject contains 'receipt'", "no basis"},
      {"from Spain", "country = 'ES'", "no basis"},
      {"orders over 50", "total > 50 and region = 'EU'", "the test of `region` has no basis"},
      {"orders over 50", "total > 50 and paid = true", "the test of `paid` has no basis"},
      {"orders from the EU", "region != 'EU'", "says the opposite"},
      {"orders of at least 50", "total < 50", "says the opposite"},
      {"orders not from the EU", "region = 'EU'", "says the opposite"},
      {"over 50 and not paid", "total > 50 and paid = true", "says the opposite"},
      {"unpaid", "paid = true", "says the opposite"},
      {"without a subject", "subject is not null", "says the opposite"},
      {"purchases with at least 3 items", "items < 3", "says the opposite"},
      {"over 100", "total = 100", "not the bound"},
      {"between 3 and 5 items", "items between 4 and 4", "no basis"},
      {"over 100 with more than 100 items", "total > 100", "leaves out `100`"},
      {"a fee over 100€", "fee > 100", "no basis"},
      {"a fee over USD 100", "fee > 100", "no basis"},
      {"over $100", "total > 10000", "no basis"},
      {"under 50 cents", "total < 50", "no basis"},
      {"over 2M", "total > 2", "no basis"},
      {"over 16 oz", "weight > 16", "no basis"},
      {"hotter than 100 Fahrenheit", "heat > 100", "no basis"},
      {"paid orders in the EU", "paid = true", "leaves out `EU`"},
      {"from github or jira", "source = 'github'", "leaves out `jira`"},
      {"today", "at >= now-90d", "no basis"},
      {"last month", "day = '1999-07-04'", "no basis"},
      {"in the last 7 days", "at >= now+7d", "no basis"},
      {"in the last 7 days", "at <= now-7d", "says the opposite"},
      {"over 50 in the last week", "total > 50", "leaves out `week`"},
      {"less than 30 days ago", "at < now-30d", "says the opposite"},
      {"over 50 yesterday", "total > 50", "leaves out `yesterday`"},
      {"before 2025-03-01", "day > '2025-03-01'", "not the bound"},
      {"after March 2025", "day >= '2025-03-01'", "not the bound"},
      {"from competitors", "email matches '@(acme|globex)'", "no basis"},
      {"about \"free money\"", "subject contains 'free' or subject contains 'money'", "leaves out `free money`"},
      {"subject \"SAVE20\"", "subject = 'save20'", "no basis"},
      {"subject SAVE20", "subject = 'SAVE'", "no basis"},
      {"from acme.io", "email ends with 'acme.com'", "no basis"},
      {"tagged Nigeria", "tags contains 'Niger'", "no basis"},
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
  const char* from = "total > 50 and region in ('EU', 'US')";
  const std::vector<std::array<std::string, 3>> cases{
      {"also exclude paid ones", "total > 50 and region in ('EU', 'US') and paid = false", "ok"},
      {"raise the 50 to 75", "total > 75 and region in ('EU', 'US')", "ok"},
      {"drop the place requirement", "total > 50", "ok"},
      {"make it Asia", "total > 50 and region = 'APAC'", "ok"},
      {"also exclude any paid ones", "paid = false", "loses the test `total > 50`"},
      {"also exclude paid ones", "total > 50 and region = 'EU' and paid = false", "loses the test `region in"},
      {"also exclude paid ones", "total <= 50 and region in ('EU', 'US') and paid = false", "loses the test"},
      {"also exclude paid ones", "total > 60 and region in ('EU', 'US') and paid = false", "no basis"},
      {"also exclude paid ones", "total > 50 and region in ('EU', 'US') or paid = false", "narrows"},
      {"also exclude paid ones", "total > 50 and region in ('EU', 'US') and paid = true", "to be excluded"},
      {"also include paid ones", "total > 50 and region in ('EU', 'US') and paid = true", "widens"},
      {"make it 300 instead", "total > 300", "loses the test `region in"},
      {"also exclude staff", from, "unchanged"},
  };
  for (const auto& [sentence, rule, expected] : cases) {
    const std::string found = verdict(sentence, rule, from);
    CAPTURE(sentence, rule, found);
    CHECK((expected == "ok" ? found == expected : has(found, expected)));
  }
  CHECK(verdict("change 2 seconds to 3 seconds", "latencyMs > 3000", "latencyMs > 2000") == "ok");
  CHECK(verdict("change 'refund' to 'return'", "subject = 'return'", "subject = 'refund'") == "ok");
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
