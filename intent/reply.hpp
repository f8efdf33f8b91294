#pragma once

#include "stipule/model.hpp"
#include "stipule/predicate.hpp"

namespace stipule {

/// Finds the rule among prose, code fences and think tags, and checks it. It never picks one of two, takes a part of
/// one, or mends one that was cut off.
Result<Predicate> read_reply(const Schema& schema, const Reply& reply, const Limits& limits);

}  // namespace stipule
