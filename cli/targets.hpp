// `compile` for a database.
#pragma once

#include <string>

#include "cli/arguments.hpp"
#include "stipule/predicate.hpp"

namespace stipule::cli {

/// Refuses an option that the target would ignore.
Result<void> check_sql_options(const Arguments& arguments);
/// What to print, for any target but bytecode.
Result<std::string> write_query(const Arguments& arguments, const Predicate& rule);

}  // namespace stipule::cli
