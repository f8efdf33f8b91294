// MongoDB and PostgREST, and patterns for engines that backtrack.
#include "codegen/backtracking.hpp"
#include "stipule/mongo.hpp"
#include "stipule/postgrest.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"
#include "validator/pattern.hpp"

namespace stipule::testing {

TEST_CASE("a MongoDB filter is made of plain query operators", "[codegen]") {
  CHECK(must(to_mongo(rule("user.age >= 18 and region != 'EU' and at > '1970-01-01T00:00:01.0005Z'"))).to_json() ==
        R"({"filter":{"$and":[{"user.age":{"$gte":18}},{"$nor":[{"region":{"$eq":"EU"}}]},)"
        R"({"created_at":{"$gt":{"$date":{"$numberLong":"1000"}}}}]},"collation":{"locale":"simple"}})");
  const Schema schema = must(Schema::parse(R"({"fields": {"a": {"kind": "boolean", "path": ["b", "c"]}}})"));
  CHECK(must(to_mongo(must(check(schema, "a = true")))).filter == R"({"b.c":{"$eq":true}})");
}

TEST_CASE("a PostgREST filter is one member of a query string", "[codegen]") {
  CHECK(must(to_postgrest(rule("items in (1, 2) and user.age != 3"))) ==
        "and=(items.in.(1,2),not.and(%22user.age%22.eq.3,%22user.age%22.not.is.null))");
  CHECK(must(to_postgrest(rule("false"))) == "and=(not.or(total.is.null,total.not.is.null))");
  CHECK(has(report_of(to_postgrest(rule("total > items"))), "cannot run `$gt` on `total` with the field `items`"));
}

TEST_CASE("a pattern is rewritten or refused for an engine that backtracks", "[codegen]") {
  const auto written = [](const char* source) {
    const auto result = codegen::write_for_backtracking(must(Pattern::parse(source, false)).tree, {});
    return result ? result.value() : "refused";
  };
  CHECK(written(".*a+b+.*") == "a{1}b{1}");
  CHECK(written("a[a-z]*b[a-z]+c") == "a(?>[a-z]*?b)[a-z]+c");
  CHECK(written(R"(^(a|b)+x.*\d+y)") == R"(\A[ab]+x[^\x{A}]*[0-9]y)");
  for (const char* usual :
       {R"(^[a-z0-9._%+-]+@[a-z0-9.-]+\.[a-z]{2,}$)", R"(^\S+@\S+\.\S+$)", R"(^\d{1,3}(\.\d{1,3}){3}$)",
        R"(^https?://[^/]+/.*\.pdf$)", "error.*disk.*full", R"(^(\w+\s)*\w+$)", "^.{8,255}$"})
    CHECK(written(usual) != "refused");
  for (const char* risky : {"^(a+)+$", "^(a|aa)*$", "^(a*)*b", R"(^(\w+\s?)*$)", "^(a?){30}a{30}$", "^[ax]*[ay]*c",
                            "x.*a[0-9]*b.*c", "^(|){40}a", "^.*(abcd|bc).*d"})
    CHECK(written(risky) == "refused");
}

}  // namespace stipule::testing
