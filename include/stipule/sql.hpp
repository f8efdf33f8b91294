// A rule as a parameterized SQL condition that selects the same rows as the bytecode.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "stipule/error.hpp"
#include "stipule/predicate.hpp"

namespace stipule {

enum class Dialect : std::uint8_t { sqlite, postgres };

enum class Placeholders : std::uint8_t {
  native,    ///< `?` on SQLite, `$1` on PostgreSQL
  qmark,     ///< `?`
  numbered,  ///< `?1` on SQLite, `$1` on PostgreSQL
  format,    ///< `%s`, with every other `%` doubled
  named,     ///< `:p1`
};

struct SqlOptions {
  Bindings bindings;
  Placeholders placeholders = Placeholders::native;
};

struct Query {
  /// One parenthesised expression that is never NULL. It holds no operand.
  std::string where;
  /// To bind in order, or as p1, p2, ... where placeholders are named.
  std::vector<Value> params;
  bool named = false;
  /// On SQLite, `$matches` needs the `stipule_sqlite` extension to be loaded.
  bool needs_extension = false;

  /// `{"where": ..., "params": ...}`, with numbers spelled so that every JSON reader passes them on exactly.
  [[nodiscard]] std::string to_json() const;
};

/// Fails with `unsupported-by-target` where the engine cannot give the exact answer.
///
/// `where` never depends on the bindings. To run a prepared statement for a later `now` or other parameters, call this
/// again and bind the new `params`.
Result<Query> to_sql(const Predicate& predicate, Dialect dialect, const SqlOptions& options = {});

}  // namespace stipule
