// Looks in a sentence for what each operand of a rule stands on, and marks what it finds. Where a reading is fair, it
// is allowed: this only has to catch what is plainly made up.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "intent/reading/coverage.hpp"
#include "intent/reading/mentions.hpp"
#include "validator/rule.hpp"

namespace stipule {

/// The best first.
enum class Basis : std::uint8_t {
  stated,       ///< the sentence says it
  opposite,     ///< the sentence says "at least", and the test is `<`
  implied,      ///< any word could stand for it, as "unpaid" does for `false` and "any" for 0
  wrong_bound,  ///< the sentence says "at least", and the test is `>` or `=`
  none,
};

struct Finding {
  Basis basis = Basis::implied;
  std::optional<reading::Stretch> place;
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
  const std::vector<reading::Stretch> quotations;
  reading::Coverage coverage;
  std::map<std::string, std::vector<Reading>> readings;  ///< by unit, made on first use
};

/// `test` is simplified, so it has one comparison.
Finding number_basis(Evidence& evidence, const Field& field, const Test& test, double number);
Finding time_basis(Evidence& evidence, const Test& test, const TimeOperand& time);
Finding text_basis(Evidence& evidence, const Field& field, const Test& test, const std::string& text);
Finding pattern_basis(Evidence& evidence, const Field& field, const std::string& source);
/// Of a field, a parameter or an enum value, which can always be said in other words.
Finding name_basis(Evidence& evidence, std::string_view name);

const std::vector<Reading>& readings_of(Evidence& evidence, const std::string& unit);
/// Which side of its operand a comparison divides the records on: +1 for `>` and `<=`, -1 for `>=` and `<`, else 0.
int edge_of(std::string_view comparison);
/// How a comparison, which divides on `edge` of what the sentence says, stands to the bound that is stated there.
Basis against_bound(std::string_view stated, std::string_view comparison, int edge);

}  // namespace stipule
