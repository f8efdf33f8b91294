// This file replaces the test program's `operator new` with one that counts.
#include <cstdlib>
#include <new>

#include "stipule/program.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"

namespace {
thread_local std::size_t allocations = 0;
}

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size);
}
void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc{};
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace stipule::testing {

TEST_CASE("matching allocates nothing", "[compiler]") {
  const std::size_t at_start = allocations;
  Matcher matcher{
      compile(rule("total > 1 and subject contains 'É' and name matches '^a.*z$' and tags contains all ('x', 'y') and "
                   "region in ('US', 'EU') and at < now-1M/M and user.age = 3"))};
  const std::string_view record =
      R"({"total": 2, "subject": "a rather long subject, café", "name": "a\nz", "tags": ["y", "x"],
                                      "region": "EU", "at": "2020-01-01T00:00:00Z", "user": {"age": 3}})";
  REQUIRE_FALSE(must(matcher.matches(record)));
  const std::size_t warm = allocations;
  for (int i = 0; i < 100; ++i) matcher.matches(record).value();
  const std::size_t after = allocations;
  CHECK(warm > at_start);
  CHECK(after == warm);
}

}  // namespace stipule::testing
