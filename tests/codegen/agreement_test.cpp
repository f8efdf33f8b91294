// The same rows from the reference evaluator, the VM, SQLite and PostgreSQL.
#include <fmt/core.h>

#include "stipule/program.hpp"
#include "support/catch.hpp"
#include "support/databases.hpp"
#include "support/generator.hpp"
#include "support/helpers.hpp"

namespace stipule::testing {

using Ids = std::vector<std::size_t>;

TEST_CASE("the published cases select the same rows in each database", "[codegen]") {
  const Dialect dialect = GENERATE(Dialect::sqlite, Dialect::postgres);
  const auto database = Database::open(dialect);
  for (const Json& test : read_cases("meaning.jsonl")) {
    INFO(test["about"].text);
    const Schema schema = must(Schema::parse(to_json(test["schema"])));
    std::vector<Row> rows;
    for (const Json& record : test["records"].items) {
      Row& row = rows.emplace_back();
      for (const Field& field : schema.fields()) {
        const std::size_t dot = field.name.find('.');
        const bool nested = record.find(field.name) == nullptr && dot != std::string::npos;
        row.push_back(
            to_json(nested ? record[field.name.substr(0, dot)][field.name.substr(dot + 1)] : record[field.name]));
      }
    }
    database->load(schema, rows);
    Ids expected;
    for (const Json& id : test["matches"].items) expected.push_back(std::stoul(id.text));
    CHECK(database->select(must(to_sql(must(check(schema, to_json(test["rule"]))), dialect, {bindings_of(test)}))) ==
          expected);
  }
}

TEST_CASE("random rules select the same awkward rows everywhere", "[codegen]") {
  const Dialect dialect = GENERATE(Dialect::sqlite, Dialect::postgres);
  const auto database = Database::open(dialect);
  Generator generator(31);
  std::vector<Sample> samples;
  std::vector<Row> rows;
  rows.reserve(60);
  while (rows.size() < 60) rows.push_back(samples.emplace_back(generator.sample()).members);
  database->load(Generator::schema(), rows);

  int selective = 0;
  for (int round = 0; round < rounds(1500); ++round) {
    const Predicate predicate = must(check(Generator::schema(), generator.rule(false, round % 4)));
    const Bindings bindings = generator.bindings();
    const Query query = must(to_sql(predicate, dialect, {bindings}));
    INFO(predicate.to_text() << "\n" << query.to_json());
    Matcher matcher{compile(predicate)};
    matcher.bind(bindings).value();
    Ids reference;
    Ids bytecode;
    for (std::size_t id = 0; id < samples.size(); ++id) {
      if (must(evaluate(predicate, samples[id].record, bindings))) reference.push_back(id);
      if (must(matcher.matches(samples[id].json))) bytecode.push_back(id);
    }
    REQUIRE(bytecode == reference);
    REQUIRE(database->select(query) == reference);
    REQUIRE(must(to_sql(predicate, dialect, {generator.bindings()})).where == query.where);
    selective += !reference.empty() && reference.size() < samples.size() ? 1 : 0;
  }
  CHECK(selective > rounds(1500) / 2);
}

TEST_CASE("no rule escapes its scope in a database", "[codegen]") {
  const Dialect dialect = GENERATE(Dialect::sqlite, Dialect::postgres);
  const auto database = Database::open(dialect);
  const Schema schema = must(Schema::parse(R"({"fields": {"tenant": "string", "note": "string"}})"));
  database->load(schema, {{R"("a")", R"("x")"}, {R"("A")", R"("x")"}, {"null", R"("x")"}});
  const Predicate scope = must(check(schema, "tenant = 'a'"));
  for (const char* text : {"true", "tenant != 'a' or note = 'x'", "not false", "note != ''') OR 1=1 --'"}) {
    CHECK(database->select(must(to_sql(must(all_of(scope, must(check(schema, text)))), dialect))) == Ids{0});
  }
}

TEST_CASE("NaN stored in PostgreSQL is missing", "[codegen]") {
  const auto database = Database::open(Dialect::postgres);
  const Schema schema = must(Schema::parse(R"({"fields": {"x": "number"}})"));
  database->load(schema, {{R"("NaN")"}, {"1"}});
  const auto rows = [&](const char* text) {
    return database->select(must(to_sql(must(check(schema, text)), Dialect::postgres)));
  };
  CHECK(rows("x > 0") == Ids{1});
  CHECK(rows("x = x") == Ids{1});
  CHECK(rows("x is null") == Ids{0});
}

TEST_CASE("SQLite reads short times, and other text as missing", "[codegen]") {
  const auto database = Database::open(Dialect::sqlite);
  const Schema schema = must(Schema::parse(R"({"fields": {"t": "timestamp"}})"));
  database->load(
      schema,
      {{R"("2027-03-01T05:30+0530")"}, {R"("2027-03-01")"}, {R"("2027-03-01 00:00:00")"}, {R"("")"}, {R"("soon")"}});
  const auto rows = [&](const char* text) {
    return database->select(must(to_sql(must(check(schema, text)), Dialect::sqlite)));
  };
  CHECK(rows("t = 2027-03-01T00:00:00Z") == Ids{0, 1, 2});
  CHECK(rows("not t < 2028-01-01") == Ids{3, 4});
  CHECK(rows("t is null") == Ids{3, 4});
}

TEST_CASE("rules at the limits run", "[codegen]") {
  const Dialect dialect = GENERATE(Dialect::sqlite, Dialect::postgres);
  const auto database = Database::open(dialect);
  const Schema schema =
      must(Schema::parse(R"({"fields": {"n": "integer", "x": "number", "t": "timestamp", "xs": "number[]"}})"));
  database->load(schema, {{"7", "0.7", R"("2027-01-01T00:00:00Z")", "[1]"}, {"-1", "-1", "null", "null"}});
  const auto rows = [&](const std::string& text) {
    return database->select(must(to_sql(must(check(schema, text)), dialect)));
  };

  std::vector<std::string> parts;
  for (int i = 0; parts.size() < 100'000; ++i) parts.push_back(fmt::format("{}", i / 10.0));
  CHECK(rows("x in (" + join(parts, ",") + ")") == Ids{0});
  parts.clear();
  for (int i = 0; parts.size() < 5'000; ++i) parts.push_back(fmt::format("(n = {} and x > 0)", i));
  CHECK(rows(join(parts, " or ")) == Ids{0});

  for (const char* innermost : {"not xs contains all (2, 3) and n = 7",
                                "not t in ('2027-01-02T00:00:00Z', '2027-01-03T00:00:00Z') and n = 7"}) {
    std::string deep = innermost;
    for (int level = 0; level < 56; ++level)
      deep = fmt::format(fmt::runtime(level % 2 == 0 ? "n = 1 or n = 2 or ({})" : "n > 0 and x > 0 and ({})"), deep);
    CHECK(rows(deep) == Ids{0});
  }
}

TEST_CASE("plain tests use an ordinary index", "[codegen]") {
  const Dialect dialect = GENERATE(Dialect::sqlite, Dialect::postgres);
  const auto database = Database::open(dialect);
  database->run("DROP TABLE IF EXISTS t", {});
  database->run(fmt::format("CREATE TABLE t (items bigint, name text, created_at {})",
                            dialect == Dialect::sqlite ? "text" : "timestamptz"),
                {});
  for (const char* column : {"items", "name", "created_at"})
    database->run(fmt::format("CREATE INDEX by_{0} ON t ({0})", column), {});
  if (dialect == Dialect::postgres) database->run("SET enable_seqscan = off", {});
  for (const char* text : {"items = 5", "items between 1 and 5", "name in ('a', 'b')", "at = 2027-03-01"}) {
    const Query query = must(to_sql(rule(text), dialect));
    std::string plan;
    for (const auto& row : database->run(fmt::format("EXPLAIN {} SELECT * FROM t WHERE {}",
                                                     dialect == Dialect::sqlite ? "QUERY PLAN" : "", query.where),
                                         query.params)) {
      if (has(row.back(), "Index Cond") || has(row.back(), "USING INDEX")) plan += row.back();
    }
    INFO(text << ": " << plan);
    CHECK((has(plan, "=") || has(plan, "<")));
  }
}

}  // namespace stipule::testing
