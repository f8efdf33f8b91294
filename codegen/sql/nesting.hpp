// Joins SQL expressions so that the engine's parser can read the result.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "codegen/sql/dialect.hpp"

namespace stipule::codegen {

struct Expression {
  std::string sql;
  /// What the groups around its tests take of an LR parser's stack, and of the height of the tree that it builds.
  std::size_t stack = 0;
  std::size_t height = 0;
  /// How many terms it adds to a chain: more than one for tests that are joined by AND without brackets.
  std::size_t terms = 1;
};

/// In brackets. Keeps the members' order and writes one flat chain, unless the engine's limits are near.
Expression join_expressions(std::vector<Expression> members, std::string_view keyword, const EngineLimits& limits);

}  // namespace stipule::codegen
