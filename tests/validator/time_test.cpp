#include "validator/time.hpp"

#include "stipule/record.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"

namespace stipule::testing {

TEST_CASE("a time operand names a period", "[validator]") {
  struct Case {
    const char *now, *zone, *operand, *start, *end;
  };
  const std::vector<Case> cases{
      {"2027-03-31T12:00:00Z", "", "now-1M", "2027-02-28T12:00:00Z", "2027-02-28T12:00:00.000001Z"},
      {"2028-02-29T12:00:00Z", "", "now+1y/d", "2029-02-28T00:00:00Z", "2029-03-01T00:00:00Z"},
      {"2027-01-03T23:59:59Z", "", "now/w", "2026-12-28T00:00:00Z", "2027-01-04T00:00:00Z"},
      {"2027-01-04T00:00:00Z", "", "now/w", "2027-01-04T00:00:00Z", "2027-01-11T00:00:00Z"},
      {"1969-12-31T23:00:00Z", "", "now/y", "1969-01-01T00:00:00Z", "1970-01-01T00:00:00Z"},
      // The day of 23 hours; a calendar day against elapsed hours; a skipped time; a repeated time.
      {"2027-03-28T12:00:00Z", "Europe/Berlin", "now/d", "2027-03-27T23:00:00Z", "2027-03-28T22:00:00Z"},
      {"2027-03-28T12:00:00Z", "Europe/Berlin", "now-1d", "2027-03-27T13:00:00Z", "2027-03-27T13:00:00.000001Z"},
      {"2027-03-28T12:00:00Z", "Europe/Berlin", "now-24h", "2027-03-27T12:00:00Z", "2027-03-27T12:00:00.000001Z"},
      {"2027-03-27T01:30:00Z", "Europe/Berlin", "now+1d", "2027-03-28T01:30:00Z", "2027-03-28T01:30:00.000001Z"},
      {"2027-11-01T01:30:00Z", "Europe/Berlin", "now-1d", "2027-10-31T00:30:00Z", "2027-10-31T00:30:00.000001Z"},
      // A day with no midnight, and summer time past the zone file's last listed change.
      {"2027-01-01T00:00:00Z", "America/Sao_Paulo", "2018-11-04", "2018-11-04T03:00:00Z", "2018-11-05T02:00:00Z"},
      {"2027-01-01T00:00:00Z", "Europe/Berlin", "2100-07-01", "2100-06-30T22:00:00Z", "2100-07-01T22:00:00Z"},
  };
  for (const Case& test : cases) {
    INFO(test.operand << " at " << test.now);
    const Period period = must(must(TimeOperand::parse(test.operand, Kind::timestamp))
                                   .period(must(parse_instant(test.now)), *find_zone(test.zone)));
    CHECK(period.start == must(parse_instant(test.start)).time_since_epoch().count());
    CHECK(period.end == must(parse_instant(test.end)).time_since_epoch().count());
  }
}

TEST_CASE("malformed times are refused", "[validator]") {
  for (const char* text :
       {"2027-02-29T00:00:00Z", "2027-01-01T24:00:00Z", "2027-01-01T00:00:00.Z", "2027-01-01T00:00:00+24:00",
        "2027-1-01T00:00:00Z", "2027-01-01T00:00Z", "0000-01-01T00:00:00Z", "2027-01-01T00:00:00Z "}) {
    INFO(text);
    CHECK_FALSE(parse_instant(text));
  }
}

TEST_CASE("bindings are checked", "[validator]") {
  const auto bound = [](const char* text, const Bindings& bindings) {
    return report_of(Bound::make(rule(text), bindings));
  };
  CHECK(bound("region = :me", Bindings{}.set("me", "EU")) == "ok");
  CHECK(has(bound("region = :me", Bindings{}.set("me", "Mars")), "`Mars` is not a value of `region`"));
  CHECK(has(bound("name = :me", {}), "`me` is not bound"));
  CHECK(has(bound("name = :me", Bindings{}.set("me", {})), "not null"));
  CHECK(has(bound("name = :me", {.params = {{"me", "kim"}}}), "double quotes"));
  CHECK(has(bound("items = :limit", Bindings{}.set("limit", 2.5)), "not an integer"));
  CHECK(has(bound("true", Bindings{}.set("limt", std::int64_t{2})), "did you mean `limit`?"));
  CHECK(has(bound("true", {.timezone = "Mars/Olympus"}), "unknown time zone"));
  CHECK(has(bound("at > now-9000y", {}), "outside the years"));
}

TEST_CASE("a record refuses a value of another kind, and owns its values", "[validator]") {
  Record record{shop()};
  CHECK(code_of(record.set(*shop().slot("items"), 1.5)) == "bad-record");
  CHECK(code_of(record.set(*shop().slot("tags"), "a")) == "bad-record");
  CHECK(code_of(record.set_text(*shop().slot("name"), "\xFF")) == "bad-record");
  CHECK(code_of(record.set(999, true)) == "bad-record");
  record.set(*shop().slot("total"), std::numeric_limits<double>::quiet_NaN()).value();
  record.set_list(*shop().slot("tags"), std::vector<Value>{repeated("a", 50), {}, "b"}).value();
  record.set_day(*shop().slot("day"), std::chrono::year{2027} / 3 / 1).value();
  const Record copy = record;
  record.set_list(*shop().slot("tags"), std::vector<Value>{"c"}).value();
  CHECK(must(evaluate(rule("total is null and size(tags) = 3 and tags contains 'b' and day = 2027-03-01"), copy)));
  CHECK(code_of(evaluate(rule("true"), Record{must(Schema::parse(R"({"fields": {}})"))})) == "bad-record");
}

}  // namespace stipule::testing
