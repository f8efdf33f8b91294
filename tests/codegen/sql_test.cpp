#include "stipule/sql.hpp"

#include "support/catch.hpp"
#include "support/helpers.hpp"

namespace stipule::testing {

TEST_CASE("SQL is readable and holds no operand", "[codegen]") {
  const Predicate predicate = rule("total >= 50 and region != 'EU'");
  CHECK(
      must(to_sql(predicate, Dialect::sqlite)).to_json() ==
      R"x({"where":"((`total` IS NOT NULL AND `total` >= ?) AND NOT (`region` IS NOT NULL AND `region` COLLATE BINARY = ?))","params":[50.0,"EU"]})x");
  CHECK(
      must(to_sql(rule("items > 9007199254740993 or at is null"), Dialect::postgres)).to_json() ==
      R"x({"where":"((\"items\" IS NOT NULL AND \"items\" > $1::bigint) OR (\"created_at\" IS NULL))","params":["9007199254740993"]})x");
  CHECK(must(to_sql(rule("items != 1"), Dialect::postgres)).where ==
        R"x((NOT ("items" IS NOT NULL AND "items" = $1::bigint)))x");
}

TEST_CASE("placeholders come in each driver's style", "[codegen]") {
  const Predicate predicate = must(check(must(Schema::parse(R"({"fields": {"5%": "string"}})")), "`5%` ends with 'a'"));
  const auto written = [&](Placeholders style) {
    return must(to_sql(predicate, Dialect::postgres, {.placeholders = style}));
  };
  CHECK(written(Placeholders::format).where ==
        R"x(("5%%" IS NOT NULL AND right("5%%" COLLATE "C", length(CAST(%s AS text))) = CAST(%s AS text)))x");
  CHECK(written(Placeholders::qmark).params.size() == 2);
  CHECK(written(Placeholders::numbered).params.size() == 1);
  CHECK(has(written(Placeholders::named).to_json(), R"x(CAST(:p1 AS text))","params":{"p1":"a"}})x"));
}

TEST_CASE("a prepared statement does not freeze the clock", "[codegen]") {
  const auto at = [](const char* now) {
    return must(to_sql(rule("at >= now-1d"), Dialect::postgres, {{must(parse_instant(now))}}));
  };
  CHECK(at("2027-03-02T00:00:00Z").where == at("2030-01-01T00:00:00Z").where);
  CHECK(at("2027-03-02T00:00:00Z").params == std::vector<Value>{"2027-03-01T00:00:00.000000Z"});
  CHECK(at("2030-01-01T00:00:00Z").params == std::vector<Value>{"2029-12-31T00:00:00.000000Z"});
}

TEST_CASE("what an engine cannot run exactly is refused", "[codegen]") {
  CHECK(code_of(to_sql(rule("name changed"), Dialect::postgres)) == "unsupported-by-target");
  CHECK(code_of(to_sql(must(check(shop(), "ai('sounds angry')", {.allow_ai = true})), Dialect::sqlite)) ==
        "unsupported-by-target");
  CHECK(code_of(to_sql(rule("subject = '\uFFFD'"), Dialect::sqlite)) == "unsupported-by-target");
  const std::string name = repeated("n", 64);
  const Schema schema = must(Schema::parse(R"({"fields": {")" + name + R"(": "integer"}})"));
  CHECK(has(report_of(to_sql(must(check(schema, name + " = 1")), Dialect::postgres)), "cuts column names at 63 bytes"));
  CHECK(has(report_of(to_sql(rule("name = :me"), Dialect::sqlite)), "the parameter `me` is not bound"));
}

TEST_CASE("only a pattern needs SQLite's extension", "[codegen]") {
  CHECK(must(to_sql(rule("name matches 'a+'"), Dialect::sqlite)).needs_extension);
  CHECK_FALSE(must(to_sql(rule("name matches 'a+'"), Dialect::postgres)).needs_extension);
  CHECK_FALSE(must(to_sql(rule("subject contains 'é'"), Dialect::sqlite)).needs_extension);
}

}  // namespace stipule::testing
