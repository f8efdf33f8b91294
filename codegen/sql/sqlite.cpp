// SQLite 3.40 or later. Lists are JSON text, and times are ISO 8601 text.
#include <algorithm>
#include <cmath>

#include "codegen/sql/dialect.hpp"
#include "validator/json.hpp"
#include "validator/text.hpp"

namespace stipule::codegen {
namespace {

// Microseconds since 1970. SQLite's own date functions keep only milliseconds, and give NULL for a lower-case `t`, a
// leap second or an offset of 15 hours.
#define STIPULE_MINUTE "strftime('%s', upper(substr({0}, 1, 16)))"
#define STIPULE_OFFSET "ltrim(substr({0}, 17), ':.0123456789 ')"
constexpr std::string_view is_instant = STIPULE_MINUTE " IS NOT NULL";
constexpr std::string_view as_instant =
    "((" STIPULE_MINUTE " - substr(" STIPULE_OFFSET
    ", 1, 3) * 3600"
    " - (substr(" STIPULE_OFFSET ", 1, 1) || '60') * ltrim(substr(" STIPULE_OFFSET
    ", 4), ':')) * 1000000"
    " + (substr({0}, 17, 1) = ':') * CAST(round(substr({0}, 18, 9) * 1000000) AS INTEGER))";
#undef STIPULE_MINUTE
#undef STIPULE_OFFSET

// GLOB and the JSON reader stop at a NUL. In JSON, this respells it as half a surrogate pair, which is in no operand.
std::string without_nul(std::string_view json) {
  return fmt::format(R"(replace(replace({}, '\\', '\u005c'), '\u0000', '\udc00'))", json);
}

std::string globbable(std::string_view text) {
  return fmt::format("iif(instr({0}, char(0)), {1} ->> '$', {0})", text,
                     without_nul(fmt::format("json_quote({})", text)));
}

Value encode(Kind kind, const Value& value) {
  if (const auto* boolean = std::get_if<bool>(&value)) return std::int64_t{*boolean ? 1 : 0};
  return kind == Kind::date ? sortable_day(std::get<std::int64_t>(value)) : value;
}

// Each letter becomes the class of its cases.
Result<std::string> glob(std::string_view text, std::string_view before = {}, std::string_view after = {}) {
  std::string out{before};
  while (!text.empty()) {
    const char32_t c = take_character(text);
    if (c >= 0xFFFD && c <= 0xFFFF) return cannot("ignoring case, it confuses U+FFFD to U+FFFF");
    const std::vector<char32_t> cases = fold_set(c);
    const bool bracketed = cases.size() > 1 || c == '*' || c == '?' || c == '[';
    if (bracketed) out += '[';
    for (const char32_t letter : cases) append_character(out, letter);
    if (bracketed) out += ']';
  }
  out += after;
  if (out.size() > 50'000) return cannot("the text is too long for it to ignore case");
  return out;
}

// SQLite can miss the nearest double when it reads a decimal, so a double travels as an integer and a power of two.
std::string exact_double(double number) {
  const int exponent = std::max(std::ilogb(number), -1022) - 52;
  return fmt::format("[{},{}]", static_cast<std::int64_t>(std::ldexp(number, -exponent)), exponent);
}

// For the same reason, an element of a stored list equals a number if it is near it and has the right digits.
// The operand is [least, most, first digits, last digits, whether the digits lie between those].
constexpr std::string_view is_same_number =
    "_e.value BETWEEN _p.value ->> 0 AND _p.value ->> 1 AND "
    "(trim(replace(substr({0} -> _e.key, 1, instr(lower({0} -> _e.key) || 'e', 'e') - 1), '.', ''), '-0') "
    "BETWEEN _p.value ->> 2 AND _p.value ->> 3) = _p.value ->> 4";

std::string same_number_operand(double number) {
  if (number == 0) return R"([0,0,"",":",1])";
  const Decimals same = decimals_of(std::abs(number));
  const auto digits = [](std::string text) { return text.erase(text.find('e')).erase(1, 1); };
  // Digits never end in 0, so these sort just after and just before them.
  const auto after = [](const std::string& text) { return text + "0"; };
  const auto before = [](std::string text) { return --text.back(), text + ":"; };
  const std::string low = digits(same.low);
  const std::string high = digits(same.high);
  // Around a power of ten, the digits run from 99... to 100..., so those between are the wrong ones.
  const bool inside = low < high;
  const std::string& first = inside ? low : high;
  const std::string& last = inside ? high : low;
  const bool with_ends = inside == same.inclusive;
  const double near = std::abs(number) * 1e-9;
  constexpr double most = std::numeric_limits<double>::max();
  return fmt::format(R"([{},{},"{}","{}",{:d}])", double_text(std::max(number - near, -most)),
                     double_text(std::min(number + near, most)), with_ends ? first : after(first),
                     with_ends ? last : before(last), inside);
}

// All values as one JSON parameter, for `json_each`.
Result<std::string> bind_list(const Subject& s, bool as_globs, std::string (*write_number)(double)) {
  std::vector<std::string> members;
  for (const Value& value : s.values) {
    Value member = encode(s.kind, value);
    if (as_globs) {
      STIPULE_TRY(member, glob(std::get<std::string>(value)));
    }
    members.push_back(s.kind == Kind::number ? write_number(std::get<double>(value)) : to_json(member));
  }
  return s.parameters.add(json_list(members));
}

// A column for use in a subquery over `json_each`, and what goes first in that subquery's FROM.
struct Outer {
  std::string column;
  std::string from;
};

// There, a name such as `value` or `path` would quietly mean json_each's own column, so it is renamed.
Outer outer(const Subject& s) {
  constexpr std::array taken{"key",     "value", "type", "atom", "id",    "parent",
                             "fullkey", "path",  "json", "root", "rowid", "oid"};
  if (std::ranges::count(taken, fold_case(s.field.column)) == 0) return {s.column};
  return {"_s.c", fmt::format("(SELECT {} AS c) AS _s, ", s.column)};
}

// `unixepoch` settles most rows. Whatever its offset, the text begins within a day of the instant, which lets an index
// serve.
std::string compare_instant(const Subject& s, Relation relation, const std::string& exact) {
  using namespace std::chrono;
  const microseconds instant{std::get<std::int64_t>(s.values.front())};
  const auto day = [&](minutes shift) { return s.bind_text(sortable_day(floor<days>(instant + shift).count())); };
  constexpr minutes widest_offset = 23h + 59min;
  return (is_upper_bound(relation) ? "" : fmt::format("{} >= {} AND ", s.column, day(-widest_offset - 1min))) +
         (is_lower_bound(relation) ? "" : fmt::format("{} < {} AND ", s.column, day(widest_offset + days{1}))) +
         fmt::format("coalesce(nullif((unixepoch({}) - {}) / 2, 0) {} 0, {}, 0)", s.column,
                     s.parameters.add(floor<seconds>(instant).count()), symbol(relation), exact);
}

Result<std::string> compare(const Subject& s, Relation relation) {
  if (s.needs_folding()) {
    STIPULE_TRY(std::string pattern, glob(s.text()));
    return fmt::format("{0} GLOB {1} AND instr({0}, char(0)) = 0", s.column, s.bind_text(std::move(pattern)));
  }
  STIPULE_TRY(std::string exact, usual::compare(s, relation));
  return s.kind == Kind::timestamp ? compare_instant(s, relation, exact) : exact;
}

Result<std::string> one_of(const Subject& s) {
  if (!s.needs_folding() && s.is_spelled_out()) return usual::one_of(s);
  STIPULE_TRY(const std::string list, bind_list(s, s.needs_folding(), exact_double));
  if (s.needs_folding()) {
    const Outer text = outer(s);
    return fmt::format(
        "EXISTS (SELECT 1 FROM {0}json_each({2}) AS _p WHERE {1} GLOB _p.value AND instr({1}, char(0)) = 0)", text.from,
        text.column, list);
  }
  return fmt::format("{} IN (SELECT {} FROM json_each({}))", s.comparable(s.column),
                     s.kind == Kind::number ? "(value ->> 0) * pow(2, value ->> 1)" : "value", list);
}

Result<std::string> substring(const Subject& s, Position position) {
  const bool at_start = position == Position::start;
  if (s.needs_folding()) {
    STIPULE_TRY(std::string pattern, glob(s.text(), at_start ? "" : "*", position == Position::end ? "" : "*"));
    return fmt::format("{} GLOB {}", at_start ? s.column : globbable(s.column), s.bind_text(std::move(pattern)));
  }
  const std::string text = s.ignore_case || at_start ? s.comparable(s.column) : s.column;
  // A range can use an index, and any blob sorts above all text.
  if (at_start) {
    return fmt::format("{0} >= {1} AND {0} < coalesce({2}, x'')", text, s.bind_text(s.text()),
                       s.parameters.add(successor(s.text())));
  }
  if (position == Position::anywhere) return fmt::format("instr({}, {}) > 0", text, s.bind_text(s.text()));
  // `substr` of an empty blob is NULL, so both sides get one more byte.
  return fmt::format("substr(CAST({} || '.' AS BLOB), {}) = {}", text,
                     s.parameters.add(-std::int64_t{std::ssize(s.text())} - 1),
                     s.parameters.add(s.text() + ".", "BLOB"));
}

Result<std::string> matches(const Subject& s, const PatternNode& pattern) {
  s.parameters.needs_extension = true;
  return usual::matches(s, pattern);
}

Result<std::string> holds(const Subject& s, bool all) {
  const Outer list = outer(s);
  const std::string elements = fmt::format("json_each({}) AS _e", list.column);
  // An element is read up to its first NUL, and one that has a NUL equals nothing.
  const std::string is_whole =
      s.is_text ? fill(R"( AND instr(replace({} -> _e.key, '\\', ''), '\u0000') = 0)", list.column) : "";
  const bool is_plain = !s.ignore_case && s.kind != Kind::number;
  if (is_plain && s.is_single()) {
    return fmt::format("EXISTS (SELECT 1 FROM {}{} WHERE _e.value = {}{})", list.from, elements,
                       s.bind(s.values.front()), is_whole);
  }
  STIPULE_TRY(const std::string wanted, bind_list(s, s.ignore_case, same_number_operand));
  const std::string found = is_plain        ? "_e.value = _p.value"
                            : s.ignore_case ? "_e.value GLOB _p.value"
                                            : fill(is_same_number, list.column);
  return fill(
      all ? "NOT EXISTS (SELECT 1 FROM {0}json_each({2}) AS _p WHERE NOT EXISTS (SELECT 1 FROM {1} WHERE {3}{4}))"
      : is_plain ? "EXISTS (SELECT 1 FROM {0}{1} WHERE _e.value IN (SELECT value FROM json_each({2})){4})"
                 : "EXISTS (SELECT 1 FROM {0}{1}, json_each({2}) AS _p WHERE {3}{4})",
      list.from, elements, wanted, found, is_whole);
}

Result<Column> inside(const Subject& s) {
  if (join(s.field.column_path, "").find('"') != std::string::npos)
    return cannot("its JSON paths cannot hold a double quote");
  const JsonPlace place =
      find_in_json(s, "(SELECT _s.c -> fullkey FROM (SELECT {0} -> {1} AS c) AS _s, json_each(_s.c) WHERE key = {2})");
  const std::string json = fmt::format("{} -> {}", place.document, place.path);
  const std::string value = fmt::format("({} ->> {})", place.document, place.path);
  const auto has_type = [&](std::string_view types) {
    return fmt::format("json_type({}, {}) IN ({})", place.document, place.path, types);
  };
  if (s.field.list) return Column{fmt::format("iif({}, {}, NULL)", has_type("'array'"), json)};
  if (s.is_text)
    return Column{fmt::format("replace({} ->> '$', char(56320), char(0))", without_nul(json)), has_type("'text'")};
  if (s.kind != Kind::number)
    return Column{value, has_type(s.kind == Kind::boolean   ? "'true', 'false'"
                                  : s.kind == Kind::integer ? "'integer', 'real'"
                                                            : "'text'")};
  s.parameters.needs_extension = true;
  return Column{fmt::format("stipule_number({})", json)};
}

}  // namespace

constinit const SqlDialect sqlite_dialect{
    .name = "SQLite",
    .placeholders = {.numbered = "?{0}"},
    // Of a stack of 100 and a height of 1,000, the rest is for the statement around the condition.
    .limits = {.parameters = 32'766, .parser_stack = 84, .expression_height = 900},
    // TRUE would mean a column of that name.
    .always = "1",
    .never = "0",
    .types = {"", "INTEGER", "REAL", "", "", "INTEGER", ""},
    // With the ICU extension.
    .lower = Lower::unicode,
    .is_instant = is_instant,
    .as_bytes = "{0} COLLATE BINARY",
    .as_instant = as_instant,
    .as_micros = as_instant,
    .list_size = "coalesce(json_array_length({0}), 0)",
    .search = "stipule_matches({0}, {1})",
    .most_spelled_out = 50,
    .compare = compare,
    .one_of = one_of,
    .substring = substring,
    .matches = matches,
    .holds = holds,
    .inside = inside,
    .encode = encode,
};

}  // namespace stipule::codegen
