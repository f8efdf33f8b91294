// PostgreSQL 11 or later, in a UTF-8 database. Text is compared under the "C" collation, which is byte order.
#include <fmt/core.h>

#include <array>
#include <set>

#include "codegen/dialect.hpp"
#include "validator/json.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

std::string type_of(const Subject& s) {
  constexpr std::array types{"boolean", "bigint", "float8", "text", "text", "timestamptz", "date"};
  return types[static_cast<std::size_t>(s.field.kind)];
}

// A day's start in some zone can fall in the year 0, which PostgreSQL calls 1 BC.
std::string time_text(const std::string& iso) { return iso.starts_with("0000") ? "0001" + iso.substr(4) + " BC" : iso; }

Value stored(const Subject& s, const Value& value) {
  if (s.ignore_case) return fold_case(std::get<std::string>(value));
  if (s.field.kind == Kind::timestamp)
    return time_text(to_string(Instant{std::chrono::microseconds{std::get<std::int64_t>(value)}}));
  if (s.field.kind == Kind::date) return time_text(to_string(Day{std::chrono::days{std::get<std::int64_t>(value)}}));
  return value;
}

std::string bind_value(const Subject& s) { return s.parameters.add(stored(s, s.values.front()), type_of(s)); }

// An array's text form, which every driver can pass.
std::string bind_list(const Subject& s) {
  std::string array = "{";
  for (const Value& value : s.values) {
    const Value member = stored(s, value);
    const auto* text = std::get_if<std::string>(&member);
    array += array.size() > 1 ? ",\"" : "\"";
    for (const char c : text != nullptr ? *text : to_json(member))
      array.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
    array += '"';
  }
  return s.parameters.add(array + "}", type_of(s) + "[]");
}

// `lower` is not simple case folding. Only letters that fold to one of the operand's matter, so those are mapped.
std::string comparable_text(const Subject& s, std::string_view text) {
  if (!s.ignore_case) return fmt::format(R"({} COLLATE "C")", text);
  std::set<char32_t> letters;
  for (const Value& value : s.values) {
    const std::string folded = fold_case(std::get<std::string>(value));
    for (std::string_view rest = folded; !rest.empty();) letters.insert(take_character(rest));
  }
  std::string from;
  std::string to;
  for (const char32_t letter : letters) {
    for (const char32_t other : fold_set(letter)) {
      if (other == letter) continue;
      append_character(from, other);
      append_character(to, letter);
    }
  }
  return fmt::format(R"(translate({} COLLATE "C", {}, {}))", text, s.parameters.add(from, "text"),
                     s.parameters.add(to, "text"));
}

// Equal bytes are equal under any collation, so the plain test loses no row, and it is the one that an index serves.
std::string equality(const Subject& s, const std::string& left, std::string_view test) {
  if (!s.is_text()) return fmt::format("{} {}", left, test);
  const std::string exact = fmt::format("{} {}", comparable_text(s, left), test);
  return s.ignore_case ? exact : fmt::format("{} {} AND {}", left, test, exact);
}

Result<std::string> compare(const Subject& s, Relation relation) {
  const std::string test = fmt::format("{} {}", symbol(relation), bind_value(s));
  if (relation == Relation::equal) return equality(s, s.column, test);
  return fmt::format("{} {}", s.is_text() ? comparable_text(s, s.column) : s.column, test);
}

Result<std::string> one_of(const Subject& s) { return equality(s, s.column, fmt::format("= ANY({})", bind_list(s))); }

Result<std::string> substring(const Subject& s, Position position) {
  constexpr std::array forms{"starts_with({0}, {1})", "right({0}, length({1})) = {1}", "strpos({0}, {1}) > 0"};
  return fmt::format(fmt::runtime(forms[static_cast<std::size_t>(position)]), comparable_text(s, s.column),
                     bind_value(s));
}

Result<std::string> matches(const Subject& s, const PatternNode& pattern) {
  const PatternSyntax syntax{R"(\A)", R"(\Z)", R"(\y)", R"([^\u0000-\U0010FFFF])", [](char32_t c) {
                               return c > 0xFFFF ? fmt::format("\\U{:08X}", unsigned{c})
                                                 : fmt::format("\\u{:04X}", unsigned{c});
                             }};
  return fmt::format("{} ~ {}", comparable_text(s, s.column), s.parameters.add(write_pattern(pattern, syntax), "text"));
}

Result<std::string> holds(const Subject& s, bool all) {
  const std::string test = fmt::format("{} {}", all ? "@>" : "&&", bind_list(s));
  if (s.ignore_case)
    return fmt::format("ARRAY(SELECT {} FROM unnest({}) AS e) {}", comparable_text(s, "e"), s.column, test);
  // Without the cast, a column of int[] or varchar[] is an error.
  const std::string array = fmt::format("{}::{}[]", s.column, type_of(s));
  // A missing list holds all of an empty one.
  if (all && s.late) return equality(s, fmt::format("coalesce({}, '{{}}')", array), test);
  return fmt::format("{} IS NOT NULL AND {}", s.column, equality(s, array, test));
}

}  // namespace

constinit const SqlDialect postgres_dialect{
    .name = "PostgreSQL",
    .quote = '"',
    .placeholders = Placeholders::numbered,
    .numbered_prefix = '$',
    .always = "TRUE",
    .never = "FALSE",
    .limits = {.parameters = 65'535, .name_bytes = 63},
    .matches_need_extension = false,
    .is_not_nan = "{0} <> 'NaN'::float8",
    .as_double = "{0}::float8",
    .as_bytes = R"({0} COLLATE "C")",
    .as_instant = "{0}",
    .list_size = "coalesce(cardinality({0}), 0)",
    .integer_type = "bigint",
    .compare = compare,
    .one_of = one_of,
    .substring = substring,
    .matches = matches,
    .holds = holds,
};

}  // namespace stipule
