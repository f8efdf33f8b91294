// PCRE, ICU and Java try one way to match after another, and MariaDB and MongoDB drop the row when that takes too long.
// A pattern is safe there if no text keeps more than a fixed number of ways alive, for then an attempt is linear.
#pragma once

#include <string>

#include "stipule/error.hpp"
#include "stipule/pattern.hpp"

namespace stipule::codegen {

/// A safe pattern that is found in the same texts. Fails where none is known.
Result<std::string> write_for_backtracking(const PatternNode& pattern, const PatternSyntax& syntax);

}  // namespace stipule::codegen
