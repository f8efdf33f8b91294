// A loadable SQLite extension with one function, `stipule_matches(text, pattern)`: RE2, in linear time.
#include <re2/re2.h>
#include <sqlite3ext.h>

#include <memory>

SQLITE_EXTENSION_INIT1

namespace {

re2::StringPiece text_of(sqlite3_value* value) {
  const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
  return {text, static_cast<std::size_t>(sqlite3_value_bytes(value))};
}

void matches(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
  if (sqlite3_value_type(arguments[0]) == SQLITE_NULL || sqlite3_value_type(arguments[1]) == SQLITE_NULL) return;
  // SQLite keeps the compiled pattern for the rest of the statement.
  const auto* pattern = static_cast<const re2::RE2*>(sqlite3_get_auxdata(context, 1));
  std::unique_ptr<re2::RE2> fresh;
  if (pattern == nullptr) {
    fresh = std::make_unique<re2::RE2>(text_of(arguments[1]), re2::RE2::Quiet);
    if (!fresh->ok()) return sqlite3_result_error(context, ("stipule_matches: " + fresh->error()).c_str(), -1);
    pattern = fresh.get();
  }
  sqlite3_result_int(context, re2::RE2::PartialMatch(text_of(arguments[0]), *pattern) ? 1 : 0);
  if (fresh) sqlite3_set_auxdata(context, 1, fresh.release(), [](void* kept) { delete static_cast<re2::RE2*>(kept); });
}

}  // namespace

extern "C" int sqlite3_extension_init(sqlite3* database, char** /*error*/, const sqlite3_api_routines* api) {
  SQLITE_EXTENSION_INIT2(api)
  return sqlite3_create_function(database, "stipule_matches", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS,
                                 nullptr, matches, nullptr, nullptr);
}
