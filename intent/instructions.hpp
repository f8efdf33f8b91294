// What a general model is told: the language, the user's schema, and after a failure what to mend.
#pragma once

#include <string>

#include "stipule/error.hpp"
#include "stipule/schema.hpp"
#include "stipule/value.hpp"

namespace stipule {

std::string write_instructions(const Schema& schema, Day today);
/// Names only the fields that failed, or the whole schema where the reply could not be read at all.
std::string write_feedback(const Schema& schema, const Error& error);

}  // namespace stipule
