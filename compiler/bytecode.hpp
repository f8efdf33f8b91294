// The bytecode. Each instruction is one typed test with two forward jumps, so there is no stack, and `and`, `or` and
// `not` cost nothing: they are only where the jumps lead. This one table drives the VM, the verifier and the listing.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "stipule/program.hpp"

namespace stipule {

/// Raise this whenever some rule compiles to other code than before. Stored programs are then recompiled on loading.
inline constexpr std::uint32_t bytecode_version = 1;

/// How a cell holds a value. Booleans, timestamps and dates are integers to the VM, and enums are text.
enum class Holding : std::uint8_t { none, any, integer, number, word, text, list, word_list, text_list };
enum class Argument : std::uint8_t { none, value, bounds, set, written, field, integer_field };

// name, what the field must hold, what it is tested against, whether it takes a relation, rough cost
#define STIPULE_OPCODES(X)                          \
  X(accept, none, none, false, 0)                   \
  X(reject, none, none, false, 0)                   \
  X(exists, any, none, false, 1)                    \
  X(int_compare, integer, value, true, 1)           \
  X(int_range, integer, bounds, false, 1)           \
  X(int_fields, integer, field, true, 1)            \
  X(num_compare, number, value, true, 1)            \
  X(num_range, number, bounds, false, 1)            \
  X(num_fields, number, field, true, 1)             \
  X(num_int_fields, number, integer_field, true, 1) \
  X(size_compare, list, value, true, 1)             \
  X(size_range, list, bounds, false, 1)             \
  X(word_in, word, set, false, 3)                   \
  X(text_equal, text, value, false, 2)              \
  X(text_compare, text, value, true, 3)             \
  X(text_fields, text, field, true, 3)              \
  X(text_in, text, set, false, 4)                   \
  X(text_starts, text, value, false, 2)             \
  X(text_ends, text, value, false, 2)               \
  X(text_contains, text, value, false, 10)          \
  X(text_matches, text, written, false, 40)         \
  X(words_any, word_list, set, false, 8)            \
  X(words_all, word_list, set, false, 9)            \
  X(texts_any, text_list, set, false, 12)           \
  X(texts_all, text_list, set, false, 13)           \
  X(changed, any, none, false, 4)                   \
  X(judge, none, written, false, 1'000'000)

enum class Opcode : std::uint8_t {
#define STIPULE_OPCODE(name, ...) name,
  STIPULE_OPCODES(STIPULE_OPCODE)
#undef STIPULE_OPCODE
};

struct OpcodeInfo {
  std::string_view name;
  Holding field;
  Argument argument;
  bool has_relation;
  unsigned cost;
};

inline constexpr std::array opcodes{
#define STIPULE_OPCODE(name, field, argument, relation, cost) \
  OpcodeInfo{#name, Holding::field, Argument::argument, relation, cost},
    STIPULE_OPCODES(STIPULE_OPCODE)
#undef STIPULE_OPCODE
};

constexpr const OpcodeInfo& info(Opcode opcode) { return opcodes[static_cast<std::size_t>(opcode)]; }

inline Holding holding(Kind kind) {
  if (kind == Kind::string || kind == Kind::enumeration) return Holding::text;
  return kind == Kind::number ? Holding::number : Holding::integer;
}

/// A member that an opcode has no use for stays at its default. A loop over a list of objects would be one more
/// opcode whose body is the code up to its jumps, so that every jump could still go forward.
struct Instruction {
  Opcode opcode = Opcode::accept;
  Relation relation = Relation::equal;
  bool fold = false;  ///< ignore case
  Slot field = 0;
  Slot other = 0;
  /// A value, inclusive bounds, a set's members, or a pattern in RE2's syntax.
  Operand operand;
  std::uint32_t if_true = 0;
  std::uint32_t if_false = 0;
  /// The tree that a pattern was written from. It is not stored.
  std::shared_ptr<const PatternNode> pattern;
};

struct Program::Data {
  Predicate predicate;
  std::vector<Instruction> code;
};

/// Checks that the code stays in bounds, ends, and reads each field and operand as what it is.
Result<void> verify(const Program::Data& program);

}  // namespace stipule
