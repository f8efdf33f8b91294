// ClickHouse. It has no collations in comparisons, and folds constants before it chooses what to read.
#include <algorithm>

#include "codegen/sql/dialect.hpp"

namespace stipule::codegen {
namespace {

// The server unescapes a parameter, and only some drivers escape it first. Text without these is the same either way.
bool needs_no_escape(char c) { return c != '\\' && static_cast<unsigned char>(c) >= ' '; }

std::string bind_text(const Subject& s, std::string text) {
  if (!s.late && std::ranges::all_of(text, needs_no_escape)) return usual::bind_text(s, std::move(text));
  const std::string encoded = percent_encoded(text, [](char c) { return needs_no_escape(c) && c != '%' && c != '+'; });
  return fmt::format("decodeURLComponent({})", usual::bind_text(s, encoded));
}

// It misreads the year 0, in which the first day of the year 1 starts east of Greenwich. No stored time is that early.
Value encode(Kind kind, const Value& value) {
  constexpr std::int64_t year_1 = -62'135'596'800'000'000;
  return encode_without_zone(kind, kind == Kind::timestamp ? std::max(std::get<std::int64_t>(value), year_1) : value);
}

// IN compares the bits of doubles, and would cut each to fit a Decimal column.
Result<std::string> one_of(const Subject& s) {
  if (s.kind != Kind::number) return usual::one_of(s);
  Subject doubles = s;
  doubles.column = fill(s.dialect.cast, s.column, s.type);
  if (std::ranges::count(s.values, Value{0.0}) > 0) doubles.values.emplace_back("-0.0");
  // The cast hides the column from a skipping index, which the range does not.
  const auto end = [&](std::size_t at) { return s.bind(s.values.empty() ? 0.0 : s.values[at]); };
  return fmt::format("{} BETWEEN {} AND {} AND {}", s.column, end(0), end(s.values.size() - 1),
                     usual::one_of(doubles).value());
}

// Of a Map's value, which is usually text.
std::string_view reading_of(const Subject& s) {
  if (s.field.list) return "JSONExtract({0}, 'Array(Nullable({1}))')";
  if (s.is_text) return "{0}";
  if (s.kind == Kind::timestamp) return "parseDateTime64BestEffortOrNull(upper({0}), 6, 'UTC')";
  if (s.kind == Kind::number)
    return "coalesce(JSONExtract(toString({0}), 'Nullable({1})'), accurateCastOrNull({0}, '{1}'))";
  if (s.kind != Kind::integer) return "accurateCastOrNull({0}, '{1}')";
  // An integer may be spelled `3.0`.
  return "coalesce(accurateCastOrNull({0}, '{1}'), accurateCastOrNull(accurateCastOrNull({0}, 'Float64'), '{1}'))";
}

// A Map gives the empty text, or 0, for a key that it does not have.
Result<Column> inside(const Subject& s) {
  if (s.field.column_path.size() > 1)
    return cannot("a Map has one level of keys", R"(write the path as one key, such as ["http.method"])");
  const std::string key = key_literal(s, s.field.column_path.front());
  return Column{fill(reading_of(s), fmt::format("{}[{}]", s.column, key), s.type),
                fmt::format("mapContains({}, {})", s.column, key)};
}

}  // namespace

constinit const SqlDialect clickhouse_dialect{
    .name = "ClickHouse",
    .placeholders = {.native = Placeholders::named, .named = "{{p{0}:{1}}}"},
    // Of the 256 KiB of `max_query_size`, the rest is for the statement around the condition.
    .limits = {.query_bytes = 250'000, .ends_with_year_9999 = true},
    .types = {"Bool", "Int64", "Float64", "String", "String", "DateTime64(6, 'UTC')", "Date32"},
    .uuid_type = "UUID",
    .lower = Lower::ascii,
    // CAST fails on NULL.
    .cast = "to{1}({0})",
    .is_not_nan = "NOT isNaN(toFloat64({0}))",
    .as_text = "toString({0})",
    // Two Enum columns would be compared by their numbers.
    .as_other_bytes = "toString({0})",
    .as_micros = "toUnixTimestamp64Micro(toDateTime64({0}, 6))",
    .list_size = "length({0})",
    .substrings = {"startsWith({0}, {1})", "endsWith({0}, {1})", "position({0}, {1}) > 0"},
    .search = "match({0}, {1})",
    .translate = "translateUTF8",
    .most_spelled_out = 50,
    .unpack = "CAST(JSONExtract({0}, 'Array(String)') AS Array({1}))",
    // Version 25.8 reads 1.14 as the double after it, except in JSON.
    .read_double = "JSONExtractFloat({0})",
    .read_doubles = "arrayMap(_e -> JSONExtractFloat(_e), JSONExtract({0}, 'Array(String)'))",
    .in_list = "{0} IN {1}",
    .map_list = "arrayMap(_e -> {1}, {0})",
    .holds_one = "has({0}, {1})",
    .holds_any = "hasAny({0}, {1})",
    .holds_all = "hasAll({0}, {1})",
    .one_of = one_of,
    .inside = inside,
    .encode = encode,
    .bind_text = bind_text,
    .quote = [](std::string_view name) { return backslash_quoted(name, '`'); },
};

}  // namespace stipule::codegen
