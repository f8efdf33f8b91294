// From the caller's options to a finished query.
#include <algorithm>
#include <cctype>

#include "codegen/sql/writer.hpp"
#include "validator/json.hpp"
#include "validator/rule.hpp"
#include "validator/text.hpp"

namespace stipule::codegen {
namespace {

// In the order of their enums.
constexpr std::array dialects{&sqlite_dialect, &postgres_dialect,   &mysql_dialect, &mariadb_dialect,
                              &duckdb_dialect, &clickhouse_dialect, &spark_dialect};
constexpr std::array dialect_names{"sqlite", "postgres", "mysql", "mariadb", "duckdb", "clickhouse", "spark"};
constexpr std::array style_names{"native", "qmark", "numbered", "format", "named"};

template <class Enum>
std::optional<Enum> find_named(std::span<const char* const> names, std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  return found == names.end() ? std::nullopt : std::optional{static_cast<Enum>(found - names.begin())};
}

Result<Placeholders> style_of(const SqlDialect& dialect, const SqlOptions& options) {
  if (options.first_parameter == 0) return Error{Code::bad_usage, "parameters are numbered from 1"};
  if (options.placeholders == Placeholders::numbered && dialect.placeholders.numbered.empty())
    return Error{Code::bad_usage, fmt::format("{} has no numbered placeholders", dialect.name),
                 "use `qmark` or `named`"};
  return options.placeholders == Placeholders::native ? dialect.placeholders.native : options.placeholders;
}

// For a name that the caller gives.
Result<std::string> checked_name(const SqlDialect& dialect, std::string_view what, std::string_view name) {
  const bool is_valid =
      !name.empty() && name.find('\0') == std::string_view::npos && find_invalid_utf8(name) == std::string_view::npos;
  auto quoted = is_valid ? quote_name(dialect, name) : cannot("a name must be UTF-8, not empty and without NUL");
  if (quoted) return quoted;
  return Error{Code::bad_usage,
               fmt::format("{} cannot take {} as {}: {}", dialect.name, ticked(name), what, quoted.error().message())};
}

Result<std::string> write_columns(const SqlDialect& dialect, const Schema& schema, std::span<const std::string> fields,
                                  const std::string& qualifier) {
  std::vector<std::string> columns;
  for (const std::string& name : fields) {
    const auto slot = schema.slot(name);
    if (!slot) {
      const std::vector<std::string> names = names_of(schema.fields());
      return Error{Diagnostic{.code = Code::bad_usage,
                              .message = fmt::format("the schema has no field {} to select", ticked(name)),
                              .help = did_you_mean(name, names),
                              .allowed = names}};
    }
    STIPULE_TRY(const std::string column, checked_name(dialect, "a column", schema[*slot].column));
    if (std::ranges::count(columns, qualifier + column) == 0) columns.push_back(qualifier + column);
  }
  return columns.empty() ? "*" : join(columns, ", ");
}

// SQLAlchemy looks for `:name` inside quotes too, and would put an operand into a column's name.
Result<void> check_no_placeholder_in_names(const SqlDialect& engine, Placeholders style, std::string_view sql) {
  if (style != Placeholders::named || engine.placeholders.native == style ||
      !engine.placeholders.named.starts_with(':'))
    return success();
  const auto is_word = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || static_cast<unsigned char>(c) > 127;
  };
  for (std::size_t at = 1; at + 1 < sql.size(); ++at) {
    if (sql[at] == ':' && is_word(sql[at + 1]) && !is_word(sql[at - 1]) && sql[at - 1] != ':') {
      return Error{Code::unsupported_by_target,
                   "a name holds a colon and a word, which a driver would take for a placeholder",
                   "choose another style with --placeholders"};
    }
  }
  return success();
}

Result<std::string> write_table(const SqlDialect& dialect, std::string_view table) {
  const std::size_t dot = table.find('.');
  STIPULE_TRY(std::string first, checked_name(dialect, "a table's name", table.substr(0, dot)));
  if (dot == std::string_view::npos) return first;
  STIPULE_TRY(const std::string rest, write_table(dialect, table.substr(dot + 1)));
  return first + "." + rest;
}

}  // namespace
}  // namespace stipule::codegen

namespace stipule {

std::optional<Dialect> find_dialect(std::string_view name) {
  return codegen::find_named<Dialect>(codegen::dialect_names, name);
}

std::optional<Placeholders> find_placeholders(std::string_view name) {
  return codegen::find_named<Placeholders>(codegen::style_names, name);
}

Result<Query> to_sql(const Predicate& predicate, Dialect dialect, const SqlOptions& options) {
  using namespace codegen;
  const SqlDialect& engine = *dialects[static_cast<std::size_t>(dialect)];
  STIPULE_TRY(const Placeholders style, style_of(engine, options));
  if (options.table.empty() && !options.select.empty()) return Error{Code::bad_usage, "fields to select need a table"};
  STIPULE_TRY(const std::string alias, options.alias.empty() ? "" : checked_name(engine, "an alias", options.alias));
  const std::string qualifier = alias.empty() ? "" : alias + ".";

  STIPULE_TRY(const Bound bound, Bound::make(predicate, options.bindings));
  const Target target{engine.name, predicate.schema(), bound};
  Parameters parameters;
  STIPULE_TRY(const std::string marked, write_condition(target, predicate.condition(), engine, qualifier, parameters));
  STIPULE_CHECK(check_no_placeholder_in_names(engine, style, marked));
  Query query = parameters.finish(marked, engine.placeholders, style, options.first_parameter);
  STIPULE_CHECK(
      target.check_limit(options.first_parameter - 1 + query.params.size(), engine.limits.parameters, "parameters"));
  STIPULE_CHECK(target.check_limit(query.where.size(), engine.limits.query_bytes, "bytes of SQL"));
  if (options.table.empty()) return query;

  STIPULE_TRY(const std::string columns, write_columns(engine, predicate.schema(), options.select, qualifier));
  STIPULE_TRY(const std::string table, write_table(engine, options.table));
  const std::string head =
      fmt::format("SELECT {} FROM {}{} WHERE ", columns, table, alias.empty() ? "" : " AS " + alias);
  STIPULE_CHECK(check_no_placeholder_in_names(engine, style, head));
  query.select = escaped(head, style) + query.where;
  return query;
}

}  // namespace stipule
