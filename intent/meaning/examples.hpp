// The records that the user says a rule must, or must not, match.
#pragma once

#include "stipule/ask.hpp"

namespace stipule {

/// Before any model is paid: each is a record of the schema, and no rule is asked to do the impossible.
Result<void> validate_examples(const Schema& schema, const AskOptions& options);

/// Fails with `example-failed`, showing the redacted `visible` fields of each record that the rule gets wrong.
Result<void> check_examples(const Predicate& rule, const Schema& visible, const AskOptions& options);

}  // namespace stipule
