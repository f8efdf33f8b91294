// Between the rule and the bytecode: instructions that have no jumps yet, still under and and or.
#pragma once

#include <vector>

#include "compiler/bytecode.hpp"

namespace stipule {

struct Plan {
  enum class Type : std::uint8_t { all, any, test };

  Type type = Type::all;
  std::vector<Plan> members;
  Instruction test;
  bool negated = false;
  std::uint64_t cost = 0;

  static Plan constant(bool value) { return {value ? Type::all : Type::any}; }
  [[nodiscard]] bool is_constant() const { return type != Type::test && members.empty(); }
};

/// Merges tests on one field, folds what is always true or false, and puts cheap tests first.
Plan optimise(Plan plan);

}  // namespace stipule
