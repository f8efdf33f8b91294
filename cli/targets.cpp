#include "cli/targets.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "stipule/mongo.hpp"
#include "stipule/postgrest.hpp"
#include "stipule/sql.hpp"
#include "validator/json.hpp"

namespace stipule::cli {
namespace {

Result<std::string> write_sql(const Arguments& arguments, const Predicate& rule, Dialect dialect, Bindings bindings) {
  const SqlOptions options{.bindings = std::move(bindings),
                           .placeholders = find_placeholders(arguments.placeholders).value_or(Placeholders::native),
                           .first_parameter = arguments.first_param,
                           .alias = arguments.alias,
                           .table = arguments.table,
                           .select = arguments.select};
  STIPULE_TRY(const Query query, to_sql(rule, dialect, options));
  if (query.needs_extension) {
    std::error_code unknown;
    const auto home = std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path().parent_path();
    tell(fmt::format("note: for a pattern or a number inside JSON, SQLite needs Stipule's extension: load {}\n",
                     (home / "lib/stipule_sqlite.so").string()));
  }
  return query.to_json() + "\n";
}

}  // namespace

Result<void> check_sql_options(const Arguments& arguments) {
  const bool none = arguments.placeholders.empty() && arguments.first_param == 1 && arguments.alias.empty() &&
                    arguments.table.empty() && arguments.select.empty();
  if (none || find_dialect(arguments.target)) return success();
  return Error{Code::bad_usage,
               fmt::format("--placeholders, --first-param, --alias, --table and --select are for SQL, not for {}",
                           arguments.target)};
}

Result<std::string> write_query(const Arguments& arguments, const Predicate& rule) {
  STIPULE_TRY(Bindings bindings, load_bindings(arguments));
  if (const auto dialect = find_dialect(arguments.target))
    return write_sql(arguments, rule, *dialect, std::move(bindings));
  if (arguments.target == "mongo") {
    STIPULE_TRY(const MongoQuery query, to_mongo(rule, bindings));
    return query.to_json() + "\n";
  }
  STIPULE_TRY(const std::string query, to_postgrest(rule, bindings));
  return (arguments.json ? JsonObject{}.text("query", query).str() : query) + "\n";
}

}  // namespace stipule::cli
