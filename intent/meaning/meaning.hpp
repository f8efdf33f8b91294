// Holds a valid rule to its sentence. Code cannot tell that a rule is right, but it can often tell that one is wrong.
#pragma once

#include <optional>
#include <string_view>

#include "stipule/predicate.hpp"

namespace stipule {

/// Whether it is text, and short enough.
Result<void> check_sentence(std::string_view sentence);

/// Nobody asks for all records or none, so `{}` and a contradiction are a model's mistakes. Fails with `constant-rule`.
Result<void> check_not_constant(const Predicate& rule);

/// Fails with `left-out` and `no-basis`. `from` is the rule that the sentence revises, and a basis too. Given the
/// sentence as it was before redaction, it fails with `cannot-express` where the rule tests for what was put in.
Result<void> check_meaning(const Predicate& rule, std::string_view sentence, const std::optional<Predicate>& from,
                           std::string_view unredacted = {});

}  // namespace stipule
