// PostgreSQL 14 or later, in a UTF-8 database. Text is compared under the "C" collation, which is byte order.
#include <cmath>

#include "codegen/sql/dialect.hpp"
#include "validator/json.hpp"
#include "validator/text.hpp"

namespace stipule::codegen {
namespace {

Value encode(Kind kind, const Value& value) { return kind >= Kind::timestamp ? postgres_text(kind, value) : value; }

// An array's text form, which every driver can pass.
std::string bind_array(const Subject& s) {
  return s.parameters.add(postgres_array(s.kind, s.values), s.type.empty() ? "" : fmt::format("{}[]", s.type));
}

// Equal bytes are equal under any collation, so the plain test loses no row, and it is the one that an index serves.
std::string equality(const Subject& s, const std::string& left, std::string_view test) {
  const std::string exact = fmt::format("{} {}", s.comparable(left), test);
  return s.is_text && !s.ignore_case ? fmt::format("{} {} AND {}", left, test, exact) : exact;
}

// A numeric column is compared as doubles, which its index cannot serve. It can serve these slightly wider bounds.
std::string numeric_bounds(const Subject& s, Relation relation) {
  if (s.field.stored_as != StoredAs::numeric) return {};
  const auto bound = [&](std::string_view side, const Value& value, double outward) {
    const double next = std::nextafter(std::get<double>(value), outward);
    const std::string text = std::isfinite(next) ? double_text(next) : next > 0 ? "Infinity" : "-Infinity";
    return fmt::format("{} {} {} AND ", s.column, side, s.parameters.add(text, "numeric"));
  };
  return (is_upper_bound(relation) ? "" : bound(">", s.values.empty() ? 0.0 : s.values.front(), -HUGE_VAL)) +
         (is_lower_bound(relation) ? "" : bound("<", s.values.empty() ? 0.0 : s.values.back(), HUGE_VAL));
}

Result<std::string> compare(const Subject& s, Relation relation) {
  const std::string test = fmt::format("{} {}", symbol(relation), s.bind(s.values.front()));
  return numeric_bounds(s, relation) +
         (relation == Relation::equal ? equality(s, s.column, test) : s.comparable(s.column) + " " + test);
}

Result<std::string> one_of(const Subject& s) {
  return numeric_bounds(s, Relation::equal) + equality(s, s.column, fmt::format("= ANY({})", bind_array(s)));
}

Result<std::string> holds(const Subject& s, bool all) {
  const std::string test = fmt::format("{} {}", all ? "@>" : "&&", bind_array(s));
  // Without the cast, a column of int[] or varchar[] is an error.
  const std::string array = fmt::format("{}::{}[]", s.column, s.type);
  if (s.ignore_case) return fmt::format("ARRAY(SELECT {} FROM unnest({}) AS _e) {}", s.comparable("_e"), array, test);
  // A missing list holds all of an empty one.
  if (all && s.late) return equality(s, fmt::format("coalesce({}, '{{}}')", array), test);
  return fmt::format("{} AND {} IS NOT NULL", equality(s, array, test), s.column);
}

Result<Column> inside(const Subject& s) {
  std::string parent = s.column;
  for (const std::string& key : std::span{s.field.column_path}.first(s.field.column_path.size() - 1))
    parent += " -> " + key_literal(s, key);
  const std::string key = key_literal(s, s.field.column_path.back());
  const std::string json = fmt::format("{} -> {}", parent, key);
  const std::string text = fmt::format("({} ->> {})", parent, key);
  const auto has_type = [&](std::string_view type) { return fmt::format("jsonb_typeof({}) = '{}'", json, type); };
  // Only CASE keeps a cast from meeting a value of another type.
  const auto when = [&](std::string_view type, const std::string& value) {
    return Column{fmt::format("(CASE WHEN {} THEN {} END)", has_type(type), value)};
  };
  // An integer may be spelled `3.0`.
  const std::string_view type = s.kind == Kind::integer ? "numeric" : s.type;
  if (s.field.list)
    return when("array", fmt::format("ARRAY(SELECT _e::{} FROM jsonb_array_elements_text({}) AS _e)", type, json));
  if (s.is_text) return Column{text, has_type("string")};
  // A cast would round digits below a microsecond, and read a time without an offset in the connection's zone.
  constexpr std::string_view instant =
      "(substring({0} FROM '^.{{19}}[.][0-9]{{1,6}}|^.{{19}}') || "
      "coalesce(nullif(ltrim(substr({0}, 20), '.0123456789'), ''), 'Z'))";
  return when(s.kind == Kind::boolean     ? "boolean"
              : s.kind >= Kind::timestamp ? "string"
                                          : "number",
              fmt::format("{}::{}", fill(s.kind == Kind::timestamp ? instant : "{0}", text), type));
}

}  // namespace

constinit const SqlDialect postgres_dialect{
    .name = "PostgreSQL",
    .placeholders = {.native = Placeholders::numbered, .numbered = "${0}"},
    .limits = {.parameters = 65'535, .name_bytes = 63},
    .types = {"boolean", "bigint", "float8", "text", "text", "timestamptz", "date"},
    .uuid_type = "uuid",
    .infers_enum_type = true,
    .casts_enums = true,
    .lower = Lower::ascii,
    .is_not_nan = "{0} <> 'NaN'::float8",
    .as_text = "{0}::text",
    .as_bytes = R"({0} COLLATE "C")",
    // Two citext columns would ignore case.
    .as_other_bytes = "({0})::text",
    .as_micros = "extract(epoch FROM {0}) * 1000000",
    .list_size = "coalesce(cardinality({0}), 0)",
    .substrings = {"starts_with({0}, {1})", "right({0}, length({1})) = {1}", "strpos({0}, {1}) > 0"},
    .search = "{0} ~ {1}",
    // `(?c)` respects case in a citext column too.
    .regex = {{R"(\A)", R"(\Z)", R"(\y)", postgres_nothing, postgres_escape}, "(?c)"},
    .compare = compare,
    .one_of = one_of,
    .holds = holds,
    .inside = inside,
    .encode = encode,
    .quote = [](std::string_view name) { return enclosed(name, '"'); },
};

}  // namespace stipule::codegen
