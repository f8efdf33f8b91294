// What differs between SQL engines. The writer owns structure, missing values and placeholders; a dialect says how one
// test on a value that is present is spelled. Most of it is templates, which the usual forms fill in.
#pragma once

#include <fmt/core.h>

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/operands.hpp"
#include "codegen/regex.hpp"
#include "codegen/sql/placeholders.hpp"
#include "codegen/target_writer.hpp"

namespace stipule::codegen {

struct SqlDialect;

template <class... Parts>
std::string fill(std::string_view form, const Parts&... parts) {
  return fmt::format(fmt::runtime(form), parts...);
}

/// A field as SQL reads it.
struct Column {
  std::string sql;
  /// Must hold too, beside `sql IS NOT NULL`, for the value to be present. May be empty.
  std::string guard;
};

/// One test, with its operand bound.
struct Subject {
  const SqlDialect& dialect;
  Parameters& parameters;
  const Field& field;
  Kind kind;  ///< as stored, so `integer` for Unix time
  std::string column;
  /// What operands are cast to, if anything.
  std::string_view type;
  /// Whether the column compares by a collation. A uuid or enum column does not.
  bool is_text;
  /// As stored, and folded where case is ignored.
  std::vector<Value> values;
  bool late = false;  ///< the SQL text must not depend on `values`, nor on how many there are
  bool ignore_case = false;

  [[nodiscard]] const std::string& text() const { return std::get<std::string>(values.front()); }
  [[nodiscard]] bool is_single() const { return !late && values.size() == 1; }
  /// Whether each value gets a placeholder of its own.
  [[nodiscard]] bool is_spelled_out() const;
  /// Whether case is ignored, and the engine's `lower` cannot do that for these values.
  [[nodiscard]] bool needs_folding() const;
  /// These return what to put in the SQL.
  [[nodiscard]] std::string bind(const Value& value) const;
  [[nodiscard]] std::string bind_text(std::string text) const;
  /// All values as one parameter.
  [[nodiscard]] std::string bind_list() const;
  /// The column, or an element of it, in the form that compares exactly with the values.
  [[nodiscard]] std::string comparable(std::string_view value) const;
};

/// The forms that serve most engines. Each returns terms joined by AND, or the reason why the engine cannot.
namespace usual {
Result<std::string> compare(const Subject& s, Relation relation);
Result<std::string> one_of(const Subject& s);
Result<std::string> substring(const Subject& s, Position position);
Result<std::string> matches(const Subject& s, const PatternNode& pattern);
/// Alone among them, this must be right for a NULL column.
Result<std::string> holds(const Subject& s, bool all);
/// A time as ISO 8601 text.
Value encode(Kind kind, const Value& value);
/// A JSON list of the values, encoded.
std::string pack(const Subject& s);
std::string bind_text(const Subject& s, std::string text);
std::string quote(std::string_view name);
}  // namespace usual

/// A time as `2027-03-01 09:30:00.000000`, in UTC.
Value encode_without_zone(Kind kind, const Value& value);
/// A key or path from the schema: as a literal, which an index on the expression needs, unless it would need escapes.
std::string key_literal(const Subject& s, const std::string& key);
/// A field with a `column_path`, as a JSON document and a path in SQL.
struct JsonPlace {
  std::string document;
  std::string path;
};
/// For engines that find a key only as it is spelled in the stored text. One that a writer might have escaped is looked
/// up by `search`, a template over a document, a path and the key.
JsonPlace find_in_json(const Subject& s, std::string_view search);
/// Fails for a time kept as text, on an engine that cannot read every spelling of one.
Result<void> refuse_text_time(const Subject& s);

/// 0 means no limit.
struct EngineLimits {
  std::size_t parameters = 0;
  std::size_t name_bytes = 0;
  std::size_t query_bytes = 0;
  std::size_t parser_stack = 0;
  std::size_t expression_height = 0;
  bool ends_with_year_9999 = false;
  /// Text that the engine replaces even inside a quoted name.
  std::string_view never_in_names;
};

/// The letters that `lower` may change, in text that compares by bytes.
enum class Lower : std::uint8_t { ascii, unicode, unusable };

struct SqlDialect {
  std::string_view name;
  PlaceholderSyntax placeholders;
  EngineLimits limits;
  std::string_view always = "TRUE";
  std::string_view never = "FALSE";
  /// What an operand is cast to, by kind; empty for no cast.
  std::array<std::string_view, 7> types;
  std::string_view uuid_type;
  /// An operand without a cast takes the type of an enum column.
  bool infers_enum_type = false;
  /// An enum column cannot be used as text without `as_text`.
  bool casts_enums = false;
  Lower lower = Lower::unicode;

  // Templates over a column.
  std::string_view cast = "CAST({0} AS {1})";  ///< to a numeric type
  std::string_view is_not_nan;                 ///< empty where NaN cannot be stored
  std::string_view is_instant;                 ///< empty where a timestamp column can hold nothing else
  std::string_view as_text = "{0}";            ///< of a uuid or an enum
  std::string_view as_bytes = "{0}";           ///< text that compares byte by byte with an operand
  std::string_view as_other_bytes = "{0}";     ///< further, with another column
  std::string_view as_instant = "{0}";         ///< a timestamp that compares in time order
  std::string_view as_micros;                  ///< a timestamp in microseconds since 1970
  std::string_view list_size;                  ///< 0 for NULL

  // Templates over a comparable column and an operand.
  std::array<std::string_view, 3> substrings;  ///< by position
  std::string_view search;                     ///< for a pattern
  RegexEngine regex;
  std::string_view translate = "translate";  ///< the function that maps letters
  std::size_t most_spelled_out = 1'000;      ///< a longer list travels as one parameter
  std::string_view unpack;                   ///< of that parameter and the type of its members
  std::string_view read_double;              ///< from text, where a parameter's own reading is not exact
  std::string_view read_doubles;             ///< the same for a list, in place of `unpack`
  std::string_view in_list;
  std::string_view map_list;  ///< of a list and an expression over its element `_e`
  std::string_view holds_one;
  std::string_view holds_any;
  std::string_view holds_all;

  Result<std::string> (*compare)(const Subject&, Relation) = usual::compare;
  Result<std::string> (*one_of)(const Subject&) = usual::one_of;
  Result<std::string> (*substring)(const Subject&, Position) = usual::substring;
  Result<std::string> (*matches)(const Subject&, const PatternNode&) = usual::matches;
  Result<std::string> (*holds)(const Subject&, bool all) = usual::holds;
  /// Reads a field with a `column_path`. Null where that is not supported.
  Result<Column> (*inside)(const Subject&) = nullptr;
  Value (*encode)(Kind, const Value&) = usual::encode;
  std::string (*pack)(const Subject&) = usual::pack;
  std::string (*bind_text)(const Subject&, std::string) = usual::bind_text;
  std::string (*quote)(std::string_view) = usual::quote;

  [[nodiscard]] std::string_view type(Kind kind) const { return types[static_cast<std::size_t>(kind)]; }
};

extern const SqlDialect sqlite_dialect;
extern const SqlDialect postgres_dialect;
extern const SqlDialect mysql_dialect;
extern const SqlDialect mariadb_dialect;
extern const SqlDialect duckdb_dialect;
extern const SqlDialect clickhouse_dialect;
extern const SqlDialect spark_dialect;

}  // namespace stipule::codegen
