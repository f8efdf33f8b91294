#pragma once

#include "stipule/predicate.hpp"

namespace stipule {

/// Whether two rules of one schema agree on generated records that lie on and around every operand of both, at several
/// values of `now`. This is a test and no proof. Every record has every flag, because a sentence does not say whether
/// "unpaid" takes in an order with no `paid`.
Result<bool> behave_alike(const Predicate& first, const Predicate& second);

}  // namespace stipule
