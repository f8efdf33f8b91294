// DuckDB 1.3 or later. `COLLATE "C"` overrides a column's or the connection's collation, and keeps row groups prunable.
#include "codegen/sql/dialect.hpp"
#include "validator/text.hpp"

namespace stipule::codegen {
namespace {

// Its `translate` is many times as slow as a pattern.
Result<std::string> search(const Subject& s, const Result<std::string>& pattern) {
  if (!pattern) return pattern.error();
  return fill(s.dialect.search, s.column, s.bind_text(pattern.value()));
}

Result<std::string> compare(const Subject& s, Relation relation) {
  return s.needs_folding() ? search(s, equality_regex(s.dialect.regex, s.values, true)) : usual::compare(s, relation);
}

Result<std::string> substring(const Subject& s, Position position) {
  return s.needs_folding() ? search(s, substring_regex(s.dialect.regex, s.text(), position, true))
                           : usual::substring(s, position);
}

// A collation inside a lambda is lost, so lists of text are compared as bytes.
Result<std::string> holds(const Subject& s, bool all) {
  if (!s.is_text) return usual::holds(s, all);
  const SqlDialect& forms = s.dialect;
  if (s.is_single() && !s.ignore_case && s.field.stored_as == StoredAs::usual)
    return fill(forms.holds_one, s.column, fill(forms.as_bytes, s.bind_text(s.text())));
  const std::string element = s.comparable(fill(forms.as_text, "_e"));
  return fill(all ? forms.holds_all : forms.holds_any, fill(forms.map_list, s.column, "encode(" + element + ")"),
              fill(forms.map_list, s.bind_list(), "encode(_e)"));
}

Result<Column> inside(const Subject& s) {
  STIPULE_CHECK(refuse_text_time(s));
  std::string pointer;
  for (const std::string& key : s.field.column_path) {
    pointer += '/';
    for (const char c : key) pointer += c == '~' ? "~0" : c == '/' ? "~1" : std::string{c};
  }
  const std::string place = fmt::format("{}, {}", s.column, key_literal(s, pointer));
  if (s.field.list) return Column{fmt::format(R"(from_json(json_extract({}), '["{}"]'))", place, s.type)};
  const std::string_view types = s.kind == Kind::boolean  ? "'BOOLEAN'"
                                 : s.kind <= Kind::number ? "'BIGINT', 'UBIGINT', 'DOUBLE'"
                                                          : "'VARCHAR'";
  return Column{
      fill(s.is_text ? "json_extract_string({0})" : "TRY_CAST(json_extract_string({0}) AS {1})", place, s.type),
      fmt::format("json_type({}) IN ({})", place, types)};
}

}  // namespace

constinit const SqlDialect duckdb_dialect{
    .name = "DuckDB",
    .placeholders = {.numbered = "${0}", .named = "$p{0}"},
    .types = {"BOOLEAN", "BIGINT", "DOUBLE", "VARCHAR", "VARCHAR", "TIMESTAMPTZ", "DATE"},
    .uuid_type = "UUID",
    .casts_enums = true,
    .is_not_nan = "NOT isnan({0})",
    .as_text = "{0}::VARCHAR",
    .as_bytes = R"({0} COLLATE "C")",
    .as_micros = "epoch_us({0})",
    .list_size = "coalesce(len({0}), 0)",
    .substrings = {"starts_with({0}, {1})", "ends_with({0}, {1})", "contains({0}, {1})"},
    .search = "regexp_matches({0}, {1})",
    .unpack = R"(from_json({0}, '["VARCHAR"]')::{1}[])",
    .in_list = "{0} IN (SELECT unnest({1}))",
    .map_list = "list_transform({0}, lambda _e: {1})",
    .holds_one = "coalesce(list_contains({0}, {1}), FALSE)",
    .holds_any = "coalesce(list_has_any({0}, {1}), FALSE)",
    .holds_all = "list_has_all(coalesce({0}, []), {1})",
    .compare = compare,
    .substring = substring,
    .holds = holds,
    .inside = inside,
    .quote = [](std::string_view name) { return enclosed(name, '"'); },
};

}  // namespace stipule::codegen
