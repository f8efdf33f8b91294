// The VM: a program with its operands bound, ready to run over cells.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/bytecode.hpp"
#include "compiler/fast_pattern.hpp"
#include "compiler/key_set.hpp"

namespace stipule {

class Machine {
 public:
  static Result<Machine> make(const Program& program, const Bindings& bindings);

  /// Reads the clock again, if the rule uses `now` and the caller has not fixed it.
  Result<void> tick() { return follows_clock_ ? read_clock() : success(); }
  /// Both hold a cell for each slot of the schema.
  bool run(const Cell* cells, const Cell* previous);

 private:
  struct Step {
    Opcode opcode;
    Relation relation;
    bool fold;
    Slot field;
    Slot other;
    std::uint32_t table;  ///< in `sets_` or `patterns_`
    std::array<std::uint32_t, 2> next;
    Cell first;   ///< the value, or the lower bound
    Cell second;  ///< the upper bound
  };

  Machine(Program program, Bound bound) : program_(std::move(program)), bound_(std::move(bound)) {}
  Step link(const Instruction& instruction);
  Result<void> read_clock();

  bool passes(const Step& step, const Cell* cells, const Cell* previous);
  std::string_view text(const Step& step, const Cell& cell);
  bool holds(const Step& step, const Cell& list, bool textual, bool all);

  Program program_;
  Bound bound_;
  bool follows_clock_ = false;
  std::vector<Step> steps_;
  std::vector<KeySet> sets_;
  std::vector<FastPattern> patterns_;
  std::vector<std::vector<char>> texts_;
  std::string folded_;
  /// For each member of a set, the last `contains all` test that found it.
  std::vector<std::uint64_t> found_in_;
  std::uint64_t round_ = 0;
};

/// A cell's value as bytes: equal for equal values of one field.
inline std::string_view bytes_of(const Cell& cell, bool textual) {
  return textual ? cell.text() : std::string_view{reinterpret_cast<const char*>(&cell.word), sizeof cell.word};
}

}  // namespace stipule
