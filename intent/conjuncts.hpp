// A rule as the parts that must all hold, and back.
#pragma once

#include <vector>

#include "stipule/predicate.hpp"

namespace stipule {

std::vector<Predicate> conjuncts(const Predicate& rule);
Result<Predicate> conjoin(const Schema& schema, const std::vector<Predicate>& parts);

}  // namespace stipule
