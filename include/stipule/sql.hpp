// A rule as a parameterized SQL condition that selects the same rows as the bytecode.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/error.hpp"
#include "stipule/predicate.hpp"

namespace stipule {

enum class Dialect : std::uint8_t { sqlite, postgres, mysql, mariadb, duckdb, clickhouse, spark };
/// By the name above.
std::optional<Dialect> find_dialect(std::string_view name);

enum class Placeholders : std::uint8_t {
  native,    ///< `$1` on PostgreSQL, `{p1:Type}` on ClickHouse, `:p1` on Spark, and `?` elsewhere
  qmark,     ///< `?`
  numbered,  ///< `$1`, or `?1` on SQLite
  format,    ///< `%s`, with every other `%` doubled
  named,     ///< `:p1`; `$p1` on DuckDB and `{p1:Type}` on ClickHouse
};
std::optional<Placeholders> find_placeholders(std::string_view name);

struct SqlOptions {
  Bindings bindings;
  Placeholders placeholders = Placeholders::native;
  /// The number of the first placeholder, for a statement that has others before it.
  std::uint32_t first_parameter = 1;
  /// Qualifies every column.
  std::string alias;
  /// Asks for `Query::select`. Dots part a schema's name from the table's.
  std::string table;
  /// The fields whose columns `Query::select` returns; all columns when empty.
  std::vector<std::string> select;
};

struct Query {
  /// One parenthesised expression that is never NULL. It holds no operand.
  std::string where;
  /// To bind in order, or as p1, p2, ... where placeholders are named.
  std::vector<Value> params;
  /// A whole statement with the same parameters, if a table was named.
  std::string select;
  bool named = false;
  std::uint32_t first_parameter = 1;
  /// On SQLite, patterns and numbers inside JSON need the `stipule_sqlite` extension to be loaded.
  bool needs_extension = false;

  /// `{"where": ..., "params": ...}`, with numbers spelled so that every JSON reader passes them on exactly.
  [[nodiscard]] std::string to_json() const;
};

/// Fails with `unsupported-by-target` where the engine cannot give the exact answer, and with `bad-usage` on an option
/// that does not fit the engine or the schema.
///
/// `where` never depends on the bindings. To run a prepared statement for a later `now` or other parameters, call this
/// again and bind the new `params`.
Result<Query> to_sql(const Predicate& predicate, Dialect dialect, const SqlOptions& options = {});

}  // namespace stipule
