// Looks in a sentence for what each operand of a rule stands on, and marks what it finds. Where a reading is fair, it
// is allowed: this only has to catch what is plainly made up.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "intent/reading/coverage.hpp"
#include "intent/reading/mentions.hpp"
#include "validator/rule.hpp"

namespace stipule {

enum class Basis : std::uint8_t {
  stated,      ///< the sentence says it
  implied,     ///< any word could stand for it, as "unpaid" does for `false` and "any" for 0
  opposite,    ///< the sentence says "at least", and the test is `<`
  wrong_edge,  ///< the sentence says "at least", and the test is `>`
  none,
};

/// One way to read a stretch of the sentence as a number.
struct Reading {
  reading::Stretch span;
  double value = 0;
  bool is_converted = false;
  std::string_view bound;  ///< that the words around it state, if any
};

struct Evidence {
  explicit Evidence(std::string_view text);

  const std::string sentence;  ///< on one line
  const std::vector<reading::Quantity> quantities;
  const std::vector<reading::Dates> dates;
  reading::Coverage coverage;
  std::map<std::string, std::vector<Reading>> readings;  ///< by unit, made on first use
};

/// `test` is simplified, so it has one comparison.
Basis number_basis(Evidence& evidence, const Field& field, const Test& test, double number);
Basis time_basis(Evidence& evidence, const Test& test, const TimeOperand& time);
Basis text_basis(Evidence& evidence, const Field& field, const std::string& text);
/// Marks the words and numbers that a name, an enum value or a pattern holds. Returns whether there were any.
bool mark_mentions(Evidence& evidence, std::string_view name);

/// Which side of its operand a comparison divides the records on: +1 for `>` and `<=`, -1 for `>=` and `<`, else 0.
int edge_of(std::string_view comparison);

}  // namespace stipule
