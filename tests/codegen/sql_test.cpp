// What is written. Whether it selects the right rows is tested on the real engines, in tests/engines.
#include "stipule/sql.hpp"

#include "support/catch.hpp"
#include "support/generator.hpp"
#include "support/helpers.hpp"

namespace stipule::testing {
namespace {

Predicate rule_on(std::string_view fields, std::string_view text) {
  return must(check(must(Schema::parse(JsonObject{}.raw("fields", fields).str())), text));
}

}  // namespace

TEST_CASE("SQL is readable, and holds no operand and no guard twice", "[codegen]") {
  const Predicate predicate = rule("items between 1 and 5 and region != 'EU'");
  const std::vector<std::pair<Dialect, const char*>> cases{
      {Dialect::sqlite,
       "(`items` >= CAST(? AS INTEGER) AND `items` <= CAST(? AS INTEGER) AND NOT (`region` COLLATE BINARY = ? AND "
       "`region` IS NOT NULL) AND `items` IS NOT NULL)"},
      {Dialect::clickhouse,
       "(`items` >= {p1:Int64} AND `items` <= {p2:Int64} AND NOT (`region` = {p3:String} AND `region` IS NOT NULL) AND "
       "`items` IS NOT NULL)"}};
  for (const auto& [dialect, where] : cases) CHECK(must(to_sql(predicate, dialect)).where == where);
  CHECK(
      must(to_sql(rule("items > 9007199254740993 or total < 5 or at is null"), Dialect::postgres)).to_json() ==
      R"x({"where":"((\"items\" > $1::bigint AND \"items\" IS NOT NULL) OR (\"total\" < $2::float8 AND \"total\" IS )x"
      R"x(NOT NULL) OR (\"created_at\" IS NULL))","params":["9007199254740993",5.0]})x");
}

TEST_CASE("placeholders come in each driver's style", "[codegen]") {
  const Predicate predicate = rule_on(R"({"5%": "string"})", "`5%` ends with 'a'");
  const auto written = [&](Placeholders style, std::uint32_t first = 1) {
    return must(to_sql(predicate, Dialect::postgres, {.placeholders = style, .first_parameter = first}));
  };
  CHECK(written(Placeholders::format).where ==
        R"x((right("5%%" COLLATE "C", length(CAST(%s AS text))) = CAST(%s AS text) AND "5%%" IS NOT NULL))x");
  CHECK(written(Placeholders::qmark).params.size() == 2);
  CHECK(written(Placeholders::numbered).params.size() == 1);
  CHECK(has(written(Placeholders::numbered, 3).where, "length($3::text)) = $3::text"));
  CHECK(has(written(Placeholders::named, 7).to_json(),
            R"x(= CAST(:p7 AS text) AND \"5%\" IS NOT NULL)","params":{"p7":"a"}})x"));
  CHECK(code_of(to_sql(predicate, Dialect::mysql, {.placeholders = Placeholders::numbered})) == "bad-usage");
  CHECK(code_of(to_sql(predicate, Dialect::postgres, {.first_parameter = 0})) == "bad-usage");
  CHECK(has(report_of(to_sql(predicate, Dialect::postgres, {.first_parameter = 65'536})), "65536 parameters"));
}

TEST_CASE("a whole SELECT has checked names", "[codegen]") {
  const auto written = [](const SqlOptions& options) {
    return to_sql(rule("name is null"), Dialect::postgres, options);
  };
  CHECK(must(written({.table = "t"})).select == R"(SELECT * FROM "t" WHERE ("name" IS NULL))");
  CHECK(must(written({.placeholders = Placeholders::format,
                      .alias = "o",
                      .table = "shop.a\"; --%",
                      .select = {"at", "total"}}))
            .select ==
        R"(SELECT "o"."created_at", "o"."total" FROM "shop"."a""; --%%" AS "o" WHERE ("o"."name" IS NULL))");
  CHECK(has(report_of(written({.table = "t", .select = {"totl"}})), "did you mean `total`?"));
  for (const SqlOptions& options : std::vector<SqlOptions>{{.table = "shop."},
                                                           {.table = std::string{"a\0b", 3}},
                                                           {.table = "\xFF"},
                                                           {.alias = repeated("a", 64)},
                                                           {.select = {"total"}}})
    CHECK(code_of(written(options)) == "bad-usage");
}

TEST_CASE("a prepared statement does not freeze the clock", "[codegen]") {
  const auto at = [](const char* now) {
    return must(to_sql(rule("at >= now-1d"), Dialect::postgres, {{must(parse_instant(now))}}));
  };
  CHECK(at("2027-03-02T00:00:00Z").params == std::vector<Value>{"2027-03-01T00:00:00.000000Z"});
  CHECK(at("2030-01-01T00:00:00Z").params == std::vector<Value>{"2029-12-31T00:00:00.000000Z"});
}

TEST_CASE("the text of a query does not depend on the bindings", "[codegen]") {
  Generator generator(32);
  int compared = 0;
  for (int round = 0; round < rounds(700); ++round) {
    const Predicate predicate = must(check(Generator::schema(), generator.rule()));
    const Bindings first = generator.bindings();
    const Bindings second = generator.bindings();
    for (const char* name : {"sqlite", "postgres", "mysql", "mariadb", "duckdb", "clickhouse", "spark"}) {
      const auto one = to_sql(predicate, find_dialect(name).value(), {first});
      const auto other = to_sql(predicate, find_dialect(name).value(), {second});
      if (!one || !other) continue;
      REQUIRE(one.value().where == other.value().where);
      ++compared;
    }
  }
  CHECK(compared > 6 * rounds(700));
}

TEST_CASE("what an engine cannot run exactly is refused, with its clause", "[codegen]") {
  const Diagnostic fault =
      to_sql(rule("items = 1 or not name matches '^(a+)+$'"), Dialect::mariadb).error().diagnostics.front();
  CHECK(
      fault.message ==
      "MariaDB cannot run `$matches` on `name` with `^(a+)+$`: it backtracks, and on some text this pattern would take "
      "it too long");
  CHECK(fault.field == "name");
  CHECK(fault.op == "$matches");

  const std::string name = repeated("n", 64);
  std::string many;
  for (int i = 0; i < 9000; ++i) many += "items = " + std::to_string(i) + " or ";
  const std::vector<std::tuple<Predicate, Dialect, const char*>> cases{
      {rule("name changed"), Dialect::postgres, "`$changed` on `name`"},
      {must(check(shop(), "ai('sounds angry')", {.allow_ai = true})), Dialect::spark, "`$ai` with `sounds angry`"},
      {rule("subject = '\uFFFD'"), Dialect::sqlite, "confuses U+FFFD"},
      {rule("at <= 9999-12-31"), Dialect::mysql, "ends with the year 9999"},
      {rule("subject contains '" + repeated("a", 1201) + "'"), Dialect::mariadb, "compiles at most 1200"},
      {rule(many + "false"), Dialect::clickhouse, "bytes of SQL"},
      {rule_on(JsonObject{}.text(name, "integer").str(), name + " = 1"), Dialect::postgres, "cuts names at 63 bytes"},
      {rule_on(R"({"a": {"kind": "integer", "column": "${b}"}})", "a = 1"), Dialect::spark, "replaces `${`"},
      {rule_on(R"({"a": {"kind": "integer", "columnPath": ["b"]}})", "a = 1"), Dialect::spark, "inside a column"},
      {rule_on(R"({"a": {"kind": "integer", "columnPath": ["b", "c"]}})", "a = 1"), Dialect::clickhouse, "one level"},
      {rule_on(R"({"a": {"kind": "timestamp", "columnPath": ["b"]}})", "a < now"), Dialect::mysql, "as Unix time"}};
  for (const auto& [predicate, dialect, reason] : cases) {
    INFO(reason);
    CHECK(code_of(to_sql(predicate, dialect)) == "unsupported-by-target");
    CHECK(has(report_of(to_sql(predicate, dialect)), reason));
  }
  CHECK(has(report_of(to_sql(rule("name = :me"), Dialect::sqlite)), "the parameter `me` is not bound"));
}

}  // namespace stipule::testing
