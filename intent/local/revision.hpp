// Revising a rule with the local model, which only knows how to write one condition. Code reads what kind of change
// the sentence opens with, the model writes the condition that follows, and code joins that to the rule.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "intent/reading/mentions.hpp"
#include "stipule/model.hpp"

namespace stipule::local {

class Revision {
 public:
  /// With no rule to revise, the whole sentence is the condition.
  Revision(std::optional<Predicate> from, std::string_view sentence);

  /// The words for the model.
  [[nodiscard]] const std::string& condition() const { return change_.rest; }
  /// The answer to a change that needs no model, or that this cannot make.
  [[nodiscard]] std::optional<Reply> without_model() const;
  /// The revised rule, given the model's rule for the condition.
  [[nodiscard]] Result<Predicate> apply(const Predicate& part) const;

 private:
  std::optional<Predicate> from_;
  reading::Change change_;
};

}  // namespace stipule::local
