// A user's rule inside a tenant's scope, run on a record that is filled by slot.
#include <iostream>
#include <stipule/program.hpp>

stipule::Result<void> run() {
  STIPULE_TRY(auto schema, stipule::Schema::parse(R"({"fields": {"tenant": "string", "total": "number"},
                                                      "params": {"tenant": "string"}})"));
  STIPULE_TRY(auto scope, stipule::check(schema, "tenant = :tenant"));
  STIPULE_TRY(auto theirs, stipule::check(schema, "total > 100 or tenant != 'acme'", {stipule::Limits::untrusted()}));
  STIPULE_TRY(auto rule, stipule::all_of(scope, theirs));

  stipule::Matcher matcher{stipule::compile(rule)};
  STIPULE_CHECK(matcher.bind(stipule::Bindings{}.set("tenant", "acme")));

  stipule::Record record{schema};
  STIPULE_CHECK(record.set(*schema.slot("total"), 250.0));
  for (const char* tenant : {"acme", "other"}) {
    STIPULE_CHECK(record.set_text(*schema.slot("tenant"), tenant));
    STIPULE_TRY(bool hit, matcher.matches(record));
    std::cout << tenant << (hit ? ": match\n" : ": no match\n");
  }
  return stipule::success();
}

int main() {
  const auto result = run();
  if (!result) std::cerr << to_string(result.error());
  return result ? 0 : 1;
}
