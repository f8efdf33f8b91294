// A loadable SQLite extension. `stipule_matches(text, pattern)` is RE2, in linear time. `stipule_number(text)` is the
// double nearest to a decimal, which SQLite's own reading can miss; it is NULL for other text.
#include <re2/re2.h>
#include <sqlite3ext.h>

#include <charconv>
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

void number(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
  const re2::StringPiece text = text_of(arguments[0]);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc{}) sqlite3_result_double(context, value);
  // SQLite itself rounds these, to zero or to infinity.
  if (error == std::errc::result_out_of_range) sqlite3_result_double(context, sqlite3_value_double(arguments[0]));
}

}  // namespace

extern "C" int sqlite3_extension_init(sqlite3* database, char** /*error*/, const sqlite3_api_routines* api) {
  SQLITE_EXTENSION_INIT2(api)
  constexpr int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS;
  const int status = sqlite3_create_function(database, "stipule_matches", 2, flags, nullptr, matches, nullptr, nullptr);
  if (status != SQLITE_OK) return status;
  return sqlite3_create_function(database, "stipule_number", 1, flags, nullptr, number, nullptr, nullptr);
}
