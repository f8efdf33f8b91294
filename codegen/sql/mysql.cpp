// MySQL 8.0.21 and MariaDB 10.6, or later, over a utf8mb4 connection. Each text operand names a binary collation that
// does not pad, which overrides the column's and leaves the column bare for an index. Case is ignored with patterns.
#include <algorithm>

#include "codegen/sql/dialect.hpp"
#include "validator/json.hpp"

namespace stipule::codegen {
namespace {

bool is_mariadb(const Subject& s) { return &s.dialect == &mariadb_dialect; }
std::string_view collation(const Subject& s) { return is_mariadb(s) ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin"; }

std::string bind_text(const Subject& s, std::string text) {
  return fmt::format("{} COLLATE {}", s.parameters.add(std::move(text)), collation(s));
}

Value encode(Kind kind, const Value& value) {
  if (const auto* boolean = std::get_if<bool>(&value)) return std::int64_t{*boolean ? 1 : 0};
  return encode_without_zone(kind, value);
}

// A JSON list as rows, in the column `_v`.
std::string rows_of(const Subject& s, std::string_view json, std::string_view alias,
                    std::string_view text_type = "LONGTEXT") {
  const std::string type = s.is_text ? fmt::format("{} CHARACTER SET utf8mb4 COLLATE {}", text_type, collation(s))
                                     : std::string{s.kind <= Kind::integer ? "BIGINT" : s.type};
  return fmt::format("JSON_TABLE({}, '$[*]' COLUMNS (_v {} PATH '$')) AS {}", json, type, alias);
}

Result<std::string> equals_ignoring_case(const Subject& s, const std::string& text) {
  std::vector<std::string> patterns(1);
  if (s.late) {
    STIPULE_TRY(patterns.front(), equality_regex(s.dialect.regex, s.values, true));
  } else {
    STIPULE_TRY(patterns, equality_regexes(s.dialect.regex, s.values, true));
  }
  for (std::string& pattern : patterns) pattern = fill(s.dialect.search, text, s.bind_text(pattern));
  return patterns.size() == 1 ? patterns.front() : "(" + join(patterns, " OR ") + ")";
}

// MariaDB uses an ENUM's index only for operands without a collation.
std::string plain_test(const Subject& s) {
  if (s.field.stored_as != StoredAs::enumeration || s.field.list || !s.is_spelled_out()) return {};
  std::vector<std::string> marks;
  marks.reserve(s.values.size());
  for (const Value& value : s.values) marks.push_back(s.parameters.add(value));
  return fmt::format("{} IN ({}) AND ", s.column, join(marks, ", "));
}

Result<std::string> compare(const Subject& s, Relation relation) {
  if (s.ignore_case) return equals_ignoring_case(s, s.column);
  // For `=`, MySQL rounds the operand to what an indexed column can hold, and does not check again.
  if (relation == Relation::equal && (s.kind == Kind::timestamp || s.kind == Kind::number))
    return fmt::format("{0} >= {1} AND {0} <= {1}", s.column, s.bind(s.values.front()));
  return plain_test(s) + usual::compare(s, relation).value();
}

Result<std::string> one_of(const Subject& s) {
  if (s.ignore_case) return equals_ignoring_case(s, s.column);
  if (s.is_single()) return compare(s, Relation::equal);
  if (s.is_spelled_out()) return plain_test(s) + usual::one_of(s).value();
  // Only text of a bounded length can be put in a hash table.
  const auto is_short = [](const Value& value) { return std::get<std::string>(value).size() <= 250; };
  const bool bounded = s.is_text && !s.late && std::ranges::all_of(s.values, is_short);
  const std::string rows = rows_of(s, s.parameters.add(usual::pack(s)), "_p", bounded ? "VARCHAR(250)" : "LONGTEXT");
  if (!s.is_text || s.field.list) return fmt::format("{} IN (SELECT _v FROM {})", s.column, rows);
  // MariaDB would look a bare column up, and remember the answer, by the column's own collation.
  if (is_mariadb(s)) return fmt::format("{} IN (SELECT _v FROM {})", fill(s.dialect.as_other_bytes, s.column), rows);
  return fmt::format("{} IN (SELECT _v COLLATE {} FROM {})", s.column, collation(s), rows);
}

Result<std::string> substring(const Subject& s, Position position) {
  if (s.ignore_case) {
    STIPULE_TRY(std::string pattern, substring_regex(s.dialect.regex, s.text(), position, true));
    return fill(s.dialect.search, s.column, s.bind_text(std::move(pattern)));
  }
  // With an index, `LIKE 'a%'` loses rows that go on with an emoji. A range does not.
  if (position == Position::start) {
    const Value end = successor(s.text());
    const std::string from = fmt::format("{} >= {}", s.column, s.bind_text(s.text()));
    if (!s.late && end == Value{}) return from;
    const std::string limit = s.bind_text(end == Value{} ? "" : std::get<std::string>(end));
    return fill(s.late ? "{0} AND ({1} < {2} OR {2} = '')" : "{0} AND {1} < {2}", from, s.column, limit);
  }
  std::string pattern = "%";
  for (const char c : s.text()) pattern.append(c == '%' || c == '_' || c == '!' ? "!" : "").push_back(c);
  return fmt::format("{} LIKE {} ESCAPE '!'", s.column, s.bind_text(pattern + (position == Position::end ? "" : "%")));
}

Result<std::string> holds(const Subject& s, bool all) {
  // MySQL's own functions can use a multi-valued index. They compare an integer with a double exactly, though, and
  // MariaDB's compare the spelling.
  if (!is_mariadb(s) && !s.ignore_case && s.kind != Kind::number && !(all && s.late)) {
    std::vector<std::string> members;
    members.reserve(s.values.size());
    for (const Value& value : s.values) members.push_back(to_json(value));
    return fmt::format("{0}({1}, {2}) AND {1} IS NOT NULL", all ? "JSON_CONTAINS" : "JSON_OVERLAPS", s.column,
                       s.parameters.add(json_list(members), "JSON"));
  }
  const std::string elements = rows_of(s, s.column, "_e");
  if (!all) {
    Subject element = s;
    element.column = "_e._v";
    STIPULE_TRY(const std::string test, one_of(element));
    return fmt::format("(SELECT count(*) FROM {} WHERE {}) > 0", elements, test);
  }
  Subject wanted = s;
  for (Value& value : s.ignore_case ? std::span{wanted.values} : std::span<Value>{}) {
    STIPULE_TRY(value, equality_regex(s.dialect.regex, {&value, 1}, true));
  }
  return fmt::format("(SELECT count(DISTINCT _p._v) FROM {}, {} WHERE _e._v {} _p._v) = {}", elements,
                     rows_of(s, s.parameters.add(usual::pack(wanted)), "_p"), s.ignore_case ? "REGEXP" : "=",
                     s.parameters.add(std::ssize(s.values)));
}

Result<Column> inside(const Subject& s) {
  STIPULE_CHECK(refuse_text_time(s));
  constexpr std::string_view search =
      "(SELECT JSON_EXTRACT({0}, CONCAT({1}, '.', _spelled)) FROM JSON_TABLE(JSON_KEYS({0}, {1}), '$[*]' COLUMNS "
      "(_key TEXT CHARACTER SET utf8mb4 PATH '$', _spelled JSON PATH '$')) AS _k WHERE _key = {2})";
  const JsonPlace place = find_in_json(s, is_mariadb(s) ? search : "");
  const std::string json = fmt::format("JSON_EXTRACT({}, {})", place.document, place.path);
  const std::string text = fmt::format("JSON_UNQUOTE({})", json);
  const auto has_type = [&](std::string_view types) { return fmt::format("JSON_TYPE({}) IN ({})", json, types); };
  if (s.field.list) return Column{fmt::format("IF({}, {}, NULL)", has_type("'ARRAY'"), json)};
  if (s.is_text) return Column{text, has_type("'STRING'")};
  if (s.kind == Kind::boolean) return Column{fmt::format("({} = 'true')", text), has_type("'BOOLEAN'")};
  // An integer may be spelled `1e3`.
  return Column{
      fmt::format("CAST({} AS {})", text, s.kind == Kind::integer ? "DECIMAL(19)" : s.type),
      has_type(s.kind == Kind::date ? "'STRING', 'DATE'" : "'INTEGER', 'UNSIGNED INTEGER', 'DOUBLE', 'DECIMAL'")};
}

constexpr SqlDialect describe(std::string_view name, std::string_view as_text, std::string_view as_other_bytes,
                              std::string_view flags) {
  return {
      .name = name,
      .limits = {.parameters = 65'535, .ends_with_year_9999 = true},
      .types = {"", "SIGNED", "DOUBLE", "", "", "DATETIME(6)", "DATE"},
      // It follows the column's collation, which may be Turkish.
      .lower = Lower::unusable,
      .as_text = as_text,
      .as_other_bytes = as_other_bytes,
      .as_micros = "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', {0})",
      // JSON's null has the length 1.
      .list_size = "IF(JSON_TYPE({0}) = 'ARRAY', JSON_LENGTH({0}), 0)",
      .search = "{0} REGEXP {1}",
      .regex = {{.word_boundary = ascii_boundary}, flags, true, pcre_classes},
      .most_spelled_out = 10'000,
      .compare = compare,
      .one_of = one_of,
      .substring = substring,
      .holds = holds,
      .inside = inside,
      .encode = encode,
      .bind_text = bind_text,
  };
}

}  // namespace

constinit const SqlDialect mysql_dialect =
    describe("MySQL", "IF(LENGTH({0}) = 16, BIN_TO_UUID({0}), CAST({0} AS CHAR))",
             "CONVERT({0} USING utf8mb4) COLLATE utf8mb4_0900_bin", "(?-i)");
// `default_regex_flags` can switch on each of these.
constinit const SqlDialect mariadb_dialect =
    describe("MariaDB", "CAST({0} AS CHAR)", "CONVERT({0} USING utf8mb4) COLLATE utf8mb4_nopad_bin", "(?-ixU)");

}  // namespace stipule::codegen
