// One rule beside its sentence. Each check is a pass that adds faults; meaning.cpp runs them.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "intent/meaning/basis.hpp"

namespace stipule {

/// One test of a simplified rule, with what was found for each of its operands.
struct Leaf : Test {
  bool negated = false;
  std::vector<Finding> findings;
};

struct Review {
  Review(const Predicate& rule, std::string_view sentence);

  void add(Code code, std::string message, const std::string& field = {}, std::string help = {});
  void add_left_out(reading::Stretch place);
  [[nodiscard]] std::string text_of(const Leaf& leaf) const;

  const Predicate& rule;
  const Schema& schema;
  Evidence evidence;
  const std::vector<reading::Stretch> actions;
  const std::vector<reading::Stretch> negations;
  std::vector<Leaf> leaves;
  std::vector<Leaf> old_leaves;  ///< of the rule that is revised
  std::set<Slot> grounded;       ///< fields that the sentence names, or has an operand for
  std::vector<Diagnostic> faults;
};

/// A number, date or quotation that no operand stands on.
void check_left_out(Review& review);
/// An enum value or a flag that the sentence names and the rule lacks, or the other way round.
void check_names(Review& review);
/// A test that says the opposite of its words.
void check_negations(Review& review);
/// A revision keeps what its sentence does not touch, and goes the way that it says.
void check_revision(Review& review, const Predicate& from);

}  // namespace stipule
