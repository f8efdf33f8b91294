// Asks Stipule's own model for a rule, and decides whether to trust it.
//
// There is one attempt. The model always gives its likeliest reply, so a second could only be less likely.
#pragma once

#include "intent/local/server.hpp"
#include "stipule/model.hpp"

namespace stipule::local {

/// Of the prompt and the reply together.
inline constexpr int context_tokens = 4096;

Result<Reply> ask_specialist(const Server& server, const Request& request);

}  // namespace stipule::local
