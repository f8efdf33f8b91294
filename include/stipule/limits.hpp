// Every limit on input, each with its reason.
#pragma once

#include <cstddef>

namespace stipule {

struct Limits {
  /// Checked before parsing, so a huge input costs nothing.
  std::size_t rule_bytes = std::size_t{4} << 20;
  /// Groups and negations inside one another. Rules are walked recursively, so this bounds the stack.
  std::size_t depth = 64;
  /// Tests in one rule. This bounds the time that one record can take.
  std::size_t operators = 10'000;
  /// Members of all operand lists together. An order test on an enum is a list of its values.
  std::size_t list_members = 100'000;
  std::size_t pattern_bytes = 1'000;
  /// Automaton states of all patterns together, once repeats are written out. Each takes memory in each thread.
  std::size_t pattern_states = 1'000'000;
  /// A stream holds whole records in memory, so this bounds its buffers.
  std::size_t record_bytes = std::size_t{64} << 20;
  /// Faults reported by one layer of checks; more would bury the first.
  std::size_t diagnostics = 20;

  /// No setting of `depth`, and no combining of rules, goes deeper than this.
  static constexpr std::size_t deepest = 256;
  /// A sentence is untrusted, and a model's time and price grow with it.
  static constexpr std::size_t sentence_characters = 4'000;
  /// Schemas are read whole.
  static constexpr std::size_t schema_bytes = std::size_t{16} << 20;
  /// A few `$ref`s can describe billions of nested properties.
  static constexpr std::size_t schema_fields = 50'000;
  /// A field's name is repeated in each test on it and in each field nested in it.
  static constexpr std::size_t name_bytes = 500;
  /// Parts of a dotted field name.
  static constexpr std::size_t name_parts = 32;

  /// For a model's reply, and for any other rule from someone you do not trust.
  static constexpr Limits untrusted() {
    return {.rule_bytes = std::size_t{64} << 10, .operators = 256, .pattern_states = 100'000};
  }
};

}  // namespace stipule
