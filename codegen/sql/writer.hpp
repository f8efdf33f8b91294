// The one SQL writer. Each test is `(... AND c IS NOT NULL)`, so it is never NULL, `NOT` is the exact complement, and
// an index can still be used, which `COALESCE` or `IS TRUE` around it would prevent. Guards come last, where an engine
// that goes from left to right reaches them only for the rows that pass.
#pragma once

#include <string>
#include <string_view>

#include "codegen/sql/dialect.hpp"

namespace stipule::codegen {

/// Fails where the engine would take the name for another.
Result<std::string> quote_name(const SqlDialect& dialect, std::string_view name);

/// In brackets, with marks for `parameters`. `qualifier` goes before each column.
Result<std::string> write_condition(const Target& target, const Condition& condition, const SqlDialect& dialect,
                                    std::string_view qualifier, Parameters& parameters);

}  // namespace stipule::codegen
