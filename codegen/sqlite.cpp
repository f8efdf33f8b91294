// SQLite 3.38 or later. Lists are JSON text, and times are ISO 8601 text.
#include <fmt/core.h>

#include <cmath>

#include "codegen/dialect.hpp"
#include "validator/json.hpp"
#include "validator/pattern.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

// Microseconds since 1970. SQLite's own date functions keep only milliseconds, and give NULL for a lower-case `t`, a
// leap second or an offset of 15 hours.
#define STIPULE_MINUTE "strftime('%s', upper(substr({0}, 1, 16)))"
#define STIPULE_OFFSET "ltrim(substr({0}, 17), ':.0123456789')"
constexpr std::string_view is_instant = STIPULE_MINUTE " IS NOT NULL";
constexpr std::string_view as_instant =
    "((" STIPULE_MINUTE " - substr(" STIPULE_OFFSET
    ", 1, 3) * 3600"
    " - (substr(" STIPULE_OFFSET ", 1, 1) || '60') * ltrim(substr(" STIPULE_OFFSET
    ", 4), ':')) * 1000000"
    " + (substr({0}, 17, 1) = ':') * CAST(round(substr({0}, 18, 9) * 1000000) AS INTEGER))";
#undef STIPULE_MINUTE
#undef STIPULE_OFFSET

// The year 10000 would sort first.
std::string day_text(Day day) {
  return std::chrono::year_month_day{day}.year() > std::chrono::year{9999} ? "9999-99" : to_string(day);
}

Value stored(const Subject& s, const Value& value) {
  if (const auto* boolean = std::get_if<bool>(&value)) return std::int64_t{*boolean ? 1 : 0};
  return s.field.kind == Kind::date ? day_text(Day{std::chrono::days{std::get<std::int64_t>(value)}}) : value;
}

std::string bind_value(const Subject& s, const Value& value) {
  return s.parameters.add(stored(s, value),
                          s.field.kind == Kind::integer || s.field.kind == Kind::timestamp ? "INTEGER" : "");
}

std::string comparable(const Subject& s) {
  return s.field.kind == Kind::timestamp ? fmt::format(as_instant, s.column)
         : s.is_text()                   ? s.column + " COLLATE BINARY"
                                         : s.column;
}

// `lower` and `LIKE` fold ASCII only, so each letter becomes the class of its cases.
Result<std::string> glob(std::string_view text, std::string_view before = {}, std::string_view after = {}) {
  std::string out{before};
  while (!text.empty()) {
    const char32_t c = take_character(text);
    if (c >= 0xFFFD && c <= 0xFFFF)
      return Error{Code::unsupported_by_target, "ignoring case, it confuses U+FFFD to U+FFFF"};
    const std::vector<char32_t> cases = fold_set(c);
    const bool bracketed = cases.size() > 1 || c == '*' || c == '?' || c == '[';
    if (bracketed) out += '[';
    for (const char32_t letter : cases) append_character(out, letter);
    if (bracketed) out += ']';
  }
  out += after;
  if (out.size() > 50'000) return Error{Code::unsupported_by_target, "the text is too long for it to ignore case"};
  return out;
}

// All values as one JSON parameter, for `json_each`.
Result<std::string> bind_list(const Subject& s) {
  std::vector<std::string> members;
  for (const Value& value : s.values) {
    Value member = stored(s, value);
    if (s.ignore_case) {
      STIPULE_TRY(member, glob(std::get<std::string>(value)));
    }
    members.push_back(to_json(member));
  }
  return s.parameters.add(json_list(members));
}

// SQLite can miss the nearest double when it reads a decimal, so doubles travel as an integer and a power of two.
std::string select_doubles(const Subject& s) {
  std::vector<std::string> members;
  for (const Value& value : s.values) {
    const int exponent = std::max(std::ilogb(std::get<double>(value)), -1022) - 52;
    members.push_back(
        fmt::format("[{},{}]", static_cast<std::int64_t>(std::ldexp(std::get<double>(value), -exponent)), exponent));
  }
  return fmt::format("SELECT (value ->> 0) * pow(2, value ->> 1) FROM json_each({})",
                     s.parameters.add(json_list(members)));
}

// Inside a subquery, a column named `value`, `key` or `path` would mean json_each's own.
std::string renamed(const Subject& s) { return fmt::format("(SELECT {} AS c) AS s", s.column); }

Result<std::string> compare(const Subject& s, Relation relation) {
  if (s.ignore_case) {
    STIPULE_TRY(std::string pattern, glob(s.text()));
    return fmt::format("{} GLOB {}", s.column, s.parameters.add(std::move(pattern)));
  }
  std::string sql;
  if (s.field.kind == Kind::timestamp) {
    // Whatever its offset, the text begins with a day next to the UTC one. These bounds let an index serve.
    const Day day = std::chrono::floor<std::chrono::days>(
        Instant{std::chrono::microseconds{std::get<std::int64_t>(s.values.front())}});
    const auto near = [&](int days) { return s.parameters.add(day_text(day + std::chrono::days{days})); };
    if (relation != Relation::less && relation != Relation::at_most)
      sql += fmt::format("{} >= {} AND ", s.column, near(-1));
    if (relation != Relation::greater && relation != Relation::at_least)
      sql += fmt::format("{} < {} AND ", s.column, near(2));
  }
  return sql + fmt::format("{} {} {}", comparable(s), symbol(relation), bind_value(s, s.values.front()));
}

Result<std::string> one_of(const Subject& s) {
  constexpr std::size_t most_spelled_out = 50;
  if (s.ignore_case) {
    STIPULE_TRY(const std::string list, bind_list(s));
    return fmt::format("EXISTS (SELECT 1 FROM {}, json_each({}) AS p WHERE s.c GLOB p.value)", renamed(s), list);
  }
  if (!s.late && s.values.size() <= most_spelled_out) {
    std::vector<std::string> marks;
    for (const Value& value : s.values) marks.push_back(bind_value(s, value));
    return fmt::format("{} IN ({})", comparable(s), join(marks, ", "));
  }
  if (s.field.kind == Kind::number) return fmt::format("{} IN ({})", s.column, select_doubles(s));
  STIPULE_TRY(const std::string list, bind_list(s));
  return fmt::format("{} IN (SELECT value FROM json_each({}))", comparable(s), list);
}

// The least text above all that begin with the prefix; missing where there is none.
Value successor(std::string prefix) {
  while (!prefix.empty()) {
    std::size_t start = prefix.size() - 1;
    while (is_continuation(prefix[start])) --start;
    std::string_view tail = std::string_view{prefix}.substr(start);
    const char32_t last = take_character(tail);
    prefix.resize(start);
    if (last == last_character) continue;
    append_character(prefix, last == 0xD7FF ? 0xE000 : last + 1);
    return prefix;
  }
  return {};
}

Result<std::string> substring(const Subject& s, Position position) {
  Parameters& parameters = s.parameters;
  if (s.ignore_case) {
    STIPULE_TRY(std::string pattern,
                glob(s.text(), position == Position::start ? "" : "*", position == Position::end ? "" : "*"));
    return fmt::format("{} GLOB {}", s.column, parameters.add(std::move(pattern)));
  }
  // A range can use an index, and any blob sorts above all text.
  if (position == Position::start) {
    return fmt::format("{0} >= {1} AND {0} < coalesce({2}, x'')", comparable(s), parameters.add(s.text()),
                       parameters.add(successor(s.text())));
  }
  if (position == Position::anywhere) return fmt::format("instr({}, {}) > 0", s.column, parameters.add(s.text()));
  // `substr` of an empty blob is NULL, so both sides get one more byte.
  return fmt::format("substr(CAST({} || '.' AS BLOB), {}) = {}", s.column,
                     parameters.add(-std::int64_t{std::ssize(s.text())} - 1), parameters.add(s.text() + ".", "BLOB"));
}

Result<std::string> matches(const Subject& s, const PatternNode& pattern) {
  return fmt::format("stipule_matches({}, {})", s.column, s.parameters.add(write_pattern(pattern)));
}

// Here both sides are read from JSON, so a double is misread alike on both.
Result<std::string> holds(const Subject& s, bool all) {
  STIPULE_TRY(const std::string list, bind_list(s));
  const auto read = [&](std::string_view value) {
    return s.field.kind == Kind::number ? fmt::format("CAST({} AS REAL)", value) : std::string{value};
  };
  const std::string found = fmt::format("{} {} {}", read("e.value"), s.ignore_case ? "GLOB" : "=", read("p.value"));
  if (all) {
    return fmt::format(
        "NOT EXISTS (SELECT 1 FROM {}, json_each({}) AS p WHERE NOT EXISTS (SELECT 1 FROM json_each(s.c) AS e WHERE "
        "{}))",
        renamed(s), list, found);
  }
  if (s.ignore_case)
    return fmt::format("EXISTS (SELECT 1 FROM {}, json_each(s.c) AS e, json_each({}) AS p WHERE {})", renamed(s), list,
                       found);
  return fmt::format("EXISTS (SELECT 1 FROM {}, json_each(s.c) AS e WHERE {} IN (SELECT {} FROM json_each({})))",
                     renamed(s), read("e.value"), read("value"), list);
}

}  // namespace

constinit const SqlDialect sqlite_dialect{
    .name = "SQLite",
    // An unknown name in double quotes is quietly taken for a string.
    .quote = '`',
    .placeholders = Placeholders::qmark,
    .numbered_prefix = '?',
    .always = "1",
    .never = "0",
    // Of a stack of 100 and a height of 1,000, the rest is for the tests themselves and the statement around them.
    .limits = {.parameters = 32'766, .parser_stack = 64, .expression_height = 900},
    .matches_need_extension = true,
    .is_instant = is_instant,
    .as_double = "CAST({0} AS REAL)",
    .as_bytes = "{0} COLLATE BINARY",
    .as_instant = as_instant,
    .list_size = "coalesce(json_array_length({0}), 0)",
    .integer_type = "INTEGER",
    .compare = compare,
    .one_of = one_of,
    .substring = substring,
    .matches = matches,
    .holds = holds,
};

}  // namespace stipule
