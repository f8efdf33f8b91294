// A rule as a PostgREST filter that selects the same rows as the bytecode.
#pragma once

#include <string>

#include "stipule/error.hpp"
#include "stipule/predicate.hpp"

namespace stipule {

/// One percent-encoded member of a query string, `and=(...)`. Fails with `unsupported-by-target` where PostgREST cannot
/// give the exact answer. It holds the operands, so call this again for a later `now`.
Result<std::string> to_postgrest(const Predicate& predicate, const Bindings& bindings = {});

}  // namespace stipule
