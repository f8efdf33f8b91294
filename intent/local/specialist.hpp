// Asks Stipule's own model for a rule, and decides whether to trust it.
#pragma once

#include "intent/local/server.hpp"
#include "stipule/model.hpp"

namespace stipule::local {

Result<Reply> ask_specialist(const Server& server, const Request& request);

}  // namespace stipule::local
