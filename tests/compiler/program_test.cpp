#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

#include "compiler/bytecode.hpp"
#include "support/catch.hpp"
#include "support/generator.hpp"
#include "support/helpers.hpp"

namespace stipule::testing {
namespace {

std::string with_fresh_checksum(std::string bytes) {
  const std::uint64_t sum = XXH3_64bits(bytes.data(), bytes.size() - sizeof sum);
  std::memcpy(&bytes[bytes.size() - sizeof sum], &sum, sizeof sum);
  return bytes;
}

}  // namespace

TEST_CASE("the optimiser merges, folds and puts cheap tests first", "[compiler]") {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"items > 1 and items <= 9 and items < 20",
       "  0  int_range      items 2 .. 9  ? 1 : 2\n  1  accept\n  2  reject\n"},
      {"not (total >= 1 and total <= 2)", "  0  num_range      total 1 .. 2  ? 2 : 1\n  1  accept\n  2  reject\n"},
      {"name = 'b' or name in ('a', 'b')",
       "  0  text_in        name {\"a\", \"b\"}  ? 1 : 2\n  1  accept\n  2  reject\n"},
      {"tier >= 'plus' and tier != 'gold' and paid = true",
       "  0  int_compare    paid = true  ? 1 : 4\n  1  text_equal     tier \"gold\"  ? 4 : 2\n"
       "  2  text_in        tier {\"gold\", \"plus\"}  ? 3 : 4\n  3  accept\n  4  reject\n"},
      {"subject contains 'A' or at >= now/d",
       "  0  int_compare    at >= start(now/d)  ? 2 : 1\n  1  text_contains  subject \"a\" folded  ? 2 : 3\n  2  "
       "accept\n  3  reject\n"},
      {"items > 5 and items < 6", "  0  reject\n"},
      {"region = 'US' and region = 'EU'", "  0  reject\n"},
      {"items is null and items > 0", "  0  reject\n"},
      {"name contains 'a' or not name contains 'a'", "  0  accept\n"},
  };
  for (const auto& [text, listing] : cases) CHECK(compile(rule(text)).listing() == listing);
  CHECK(compile(rule("items = 2.5")).warnings().at(0).code == Code::never_true);
}

TEST_CASE("all compiled code passes the verifier", "[compiler]") {
  Generator generator(22);
  for (int round = 0; round < rounds(2000); ++round) {
    const Program program = compile(must(check(Generator::schema(), generator.rule(true))));
    REQUIRE(report_of(verify(program.data())) == "ok");
  }
}

TEST_CASE("the verifier refuses unsound code", "[compiler]") {
  const auto broken = [](void (*damage)(Instruction&)) {
    Program::Data program = compile(rule("items > 1 and name = 'a'")).data();
    damage(program.code[0]);
    return report_of(verify(program));
  };
  CHECK(has(broken([](Instruction& in) { in.if_true = 0; }), "instruction 0 jumps backwards"));
  CHECK(has(broken([](Instruction& in) { in.if_false = 4; }), "out of the program"));
  CHECK(has(broken([](Instruction& in) { in.opcode = static_cast<Opcode>(200); }), "unknown opcode"));
  CHECK(has(broken([](Instruction& in) { in.opcode = Opcode::text_compare; }), "reads a field"));
  CHECK(has(broken([](Instruction& in) { in.field = 1000; }), "reads a field"));
  CHECK(has(broken([](Instruction& in) { in.other = 1000; }), "second field"));
  CHECK(has(broken([](Instruction& in) { in.operand.fixed = {"a"}; }), "bad operand"));
  CHECK(has(broken([](Instruction& in) { in.operand = {{}, 0}; }), "bad operand"));
}

TEST_CASE("a stored program refuses damage, forgery and another schema", "[compiler]") {
  const Predicate predicate = rule("items > 1 and name in ('a', :me)");
  const std::string bytes = must(compile(predicate).save());
  CHECK(bytes == must(compile(rule("name in (:me, 'a') and items > 1")).save()));
  CHECK(must(Program::load(bytes, shop())).predicate().hash() == predicate.hash());
  CHECK(has(report_of(Program::load(bytes, Generator::schema())), "another schema"));

  const std::size_t code_start = bytes.find(predicate.canonical()) + predicate.canonical().size() + 4;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] = static_cast<char>(changed[at] ^ 1);
    REQUIRE(code_of(Program::load(changed)) == "bad-program");
    REQUIRE(code_of(Program::load(bytes.substr(0, at))) == "bad-program");
    if (at >= code_start && at < bytes.size() - 8)
      REQUIRE(code_of(Program::load(with_fresh_checksum(changed))) == "bad-program");
  }
  std::string newer = bytes;
  newer[8] = 2;
  CHECK(has(report_of(Program::load(with_fresh_checksum(newer))), "format version 2"));

  std::string other_vm = bytes;
  other_vm[code_start - 4] = 99;
  other_vm[code_start + 4] = 77;
  CHECK(must(Program::load(with_fresh_checksum(other_vm))).listing() == must(Program::load(bytes)).listing());
}

// The file holds every opcode. If this fails after a change to the compiler, raise `bytecode_version`; keep the file.
TEST_CASE("a program stored in format 1 still opens", "[compiler]") {
  const Program program = must(Program::load(read_whole(STIPULE_SOURCE "/tests/data/format-1.stpl")));
  CHECK(program.predicate().hash() == "13c77beebb2dfc8056263c21b8c805bee288d7720b74d065e3249109b0966889");
}

}  // namespace stipule::testing
