// Compares a draft with its sentence. A small model can be confident and wrong, and its usual mistakes (a dropped
// condition, a look-alike value, a bound turned round) leave traces that code can find. A doubt only ever declines.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "intent/local/draft.hpp"

namespace stipule::local {

/// The first reason not to trust the draft, in words for the user.
std::optional<std::string> find_doubt(const Vocabulary& vocabulary, const Draft& draft);

}  // namespace stipule::local
