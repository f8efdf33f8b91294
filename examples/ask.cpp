#include <iostream>
#include <stipule/stipule.hpp>

stipule::Result<void> run() {
  STIPULE_TRY(auto schema, stipule::Schema::parse(R"({"fields": {
    "cartTotal": "number", "region": {"enum": ["US", "EU", "APAC"]}}})"));
  STIPULE_TRY(auto model, stipule::open_model("local"));
  STIPULE_TRY(auto answer, stipule::ask(*model, schema, "carts of at least 50 from the EU"));
  std::cout << answer.predicate.to_text() << '\n';  // cartTotal >= 50 and region = "EU"

  stipule::Matcher matcher{stipule::compile(answer.predicate)};
  STIPULE_TRY(bool hit, matcher.matches(R"({"cartTotal": 70, "region": "EU"})"));
  std::cout << (hit ? "match" : "no match") << '\n';

  STIPULE_TRY(auto query, stipule::to_sql(answer.predicate, stipule::Dialect::postgres));
  std::cout << query.where << '\n';  // bind query.params to it
  return stipule::success();
}

int main() {
  const auto result = run();
  if (!result) std::cerr << to_string(result.error());
  return result ? 0 : 1;
}
