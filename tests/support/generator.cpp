#include "support/generator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "support/helpers.hpp"
#include "validator/operators.hpp"

namespace stipule::testing {
namespace {

template <class T>
struct Spelled {
  std::string_view text;
  T value;
};

constexpr auto integers = std::to_array<Spelled<std::int64_t>>({{"0", 0},
                                                                {"-0", 0},
                                                                {"1", 1},
                                                                {"-1", -1},
                                                                {"2", 2},
                                                                {"3", 3},
                                                                {"3.0", 3},
                                                                {"1e3", 1000},
                                                                {"1000", 1000},
                                                                {"20e-1", 2},
                                                                {"9007199254740992", 9007199254740992},
                                                                {"9007199254740993", 9007199254740993},
                                                                {"9223372036854775807", INT64_MAX},
                                                                {"-9223372036854775808", INT64_MIN}});
constexpr auto numbers = std::to_array<Spelled<double>>({{"0", 0},
                                                         {"-0.0", 0},
                                                         {"1", 1},
                                                         {"2.5", 2.5},
                                                         {"3", 3},
                                                         {"-1.5", -1.5},
                                                         {"0.1", 0.1},
                                                         {"0.30000000000000004", 0.30000000000000004},
                                                         {"0.3", 0.3},
                                                         {"1e-13", 1e-13},
                                                         {"1e100", 1e100},
                                                         {"9007199254740993", 9007199254740992.0},
                                                         {"1000", 1000},
                                                         {"5e-324", 5e-324}});
// Around the night when Berlin's clocks go forward, 2027-03-28 at 01:00 UTC. Without an offset it is Berlin's time.
constexpr std::int64_t spring = 1'806'195'600'000'000;
constexpr std::int64_t hour = 3'600'000'000;
constexpr auto instants =
    std::to_array<Spelled<std::int64_t>>({{"2027-03-28T01:00:00Z", spring},
                                          {"2027-03-28t03:00:00+02:00", spring},
                                          {"2027-03-28 00:59:59.999999z", spring - 1},
                                          {"2027-03-28T01:00:00.0000019Z", spring + 1},
                                          {"2027-03-27T23:00:00Z", spring - 2 * hour},
                                          {"2027-03-28T22:00:00.5Z", spring + 21 * hour + 500'000},
                                          {"2027-03-27T09:30:00-15:30", spring},
                                          {"2027-03-29T00:00:00+23:00", spring},
                                          {"2027-03-21T01:00:00Z", spring - 168 * hour},
                                          {"2027-03-28T00:59:60Z", spring},
                                          {"2027-03-28T00:30:00.000-0030", spring},
                                          {"2027-03-28 06:00:00+05", spring},
                                          {"1969-12-31T23:59:59.25Z", -750'000},
                                          {"9999-12-31T23:59:59Z", 253'402'300'799'000'000}});
constexpr auto days = std::to_array<Spelled<std::int64_t>>({{"2027-03-28", 20905},
                                                            {"2027-03-27", 20904},
                                                            {"2027-03-29", 20906},
                                                            {"2027-03-21", 20898},
                                                            {"2027-02-28", 20877},
                                                            {"2027-03-01", 20878},
                                                            {"0001-01-01", -719162},
                                                            {"9999-12-31", 2932896}});
constexpr std::array calendar_maths{"now",      "now/d",  "now-1d/d", "now-7d", "now/w",
                                    "now-1M/M", "now-1M", "now+1d",   "now/y",  "now+1w-8d"};
constexpr std::array clock_maths{"now-1h", "now+21h/d", "now-120m", "now+1s"};
constexpr std::array pieces{"a", "A",  "b",  "k",  "K", "\u212A", "s", "ß", "ẞ", "é",    "É", "e\u0301",   "σ", "ς",
                            "Σ", "İ",  "ı",  "i",  "😀", "～",     " ", "%", "_", "\\",   "*", "[",         "]", "?",
                            "'", "\"", "\n", "\t", "7", "٧",      "-", ",", "{", "NULL", ".", "\U0010FFFF"};
constexpr std::array pattern_atoms{"a",     "b",          "k",           "é",       "σ",     "😀",     ".",
                                   R"(\d)", R"(\w)",      R"(\s)",       R"(\W)",   R"(\S)", R"(\D)", "[a-k]",
                                   "[^a]",  R"([^\s\d])", R"([\]\-\\])", "[à-ÿ]",   R"(\.)", R"(\n)", R"(\x{1F600})",
                                   "%",     " ",          R"([^\s\S])",  R"([\W7])"};

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stoull(value) : otherwise;
}

std::string_view param_for(const Field& field, bool list) {
  constexpr std::array one{"flag", "count", "amount", "word", "level", "moment", "when"};
  constexpr std::array many{"flags", "counts", "amounts", "words", "levels", "", ""};
  return (list ? many : one)[static_cast<std::size_t>(field.kind)];
}

std::string reference(std::string_view kind, std::string_view name) { return JsonObject{}.text(kind, name).str(); }

}  // namespace

int rounds(int usual) { return usual * static_cast<int>(setting("STIPULE_ROUNDS", 1)); }

Generator::Generator(std::uint64_t seed) : random_(seed + 1000 * setting("STIPULE_SEED", 0)) {}

const Schema& Generator::schema() {
  static const Schema schema = must(Schema::parse(R"({"timezone": "Europe/Berlin",
    "fields": {
      "b": "boolean", "not": "boolean", "i": "integer", "user.age": "integer", "x": "number",
      "unit price": {"kind": "number", "column": "pr\"i`ce%?"}, "value": "string", "a.b.c": "string",
      "title": {"kind": "string", "ignoreCase": true},
      "e": {"enum": ["low", "HIGH", "Mid"], "ordered": true}, "e2": {"enum": ["low", "HIGH", "Mid"], "ordered": true},
      "t": "timestamp", "now": "timestamp", "d": "date", "d2": "date",
      "bs": "boolean[]", "is": "integer[]", "xs": "number[]", "path": "string[]", "es": {"enum": ["low", "HIGH", "Mid"], "list": true}},
    "params": {"flag": "boolean", "count": "integer", "amount": "number", "word": "string", "level": {"enum": ["low", "HIGH", "Mid"]},
      "moment": "timestamp", "when": "date", "flags": "boolean[]", "counts": "integer[]", "amounts": "number[]", "words": "string[]",
      "levels": {"enum": ["low", "HIGH", "Mid"], "list": true}}})"));
  return schema;
}

std::string Generator::text() {
  std::string out;
  for (std::size_t count = one_in(8) ? below(12) : below(3); count > 0; --count)
    out += pieces[below(one_in(2) ? 6 : pieces.size())];
  return out;
}

std::string Generator::pattern(int depth) {
  constexpr std::array repeats{"", "", "", "", "*", "+", "?", "{2}", "{0,2}", "{1,}"};
  std::string out = one_in(4) ? "^" : "";
  for (std::size_t count = 1 + below(3); count > 0; --count) {
    if (one_in(8)) out += "\\b";
    out += depth > 0 && one_in(4) ? fmt::format("({}|{})", pattern(depth - 1), one_in(5) ? "" : pattern(depth - 1))
                                  : pick(pattern_atoms);
    out += pick(repeats);
  }
  return out + (one_in(4) ? "$" : "");
}

// As a record holds it.
std::string Generator::stored(const Field& field, Value& value) {
  const auto from = [&](const auto& pool) {
    const auto& chosen = pool[below(pool.size())];
    value = chosen.value;
    return std::string{chosen.text};
  };
  switch (field.kind) {
    case Kind::boolean: value = one_in(2); break;
    case Kind::integer: return from(integers);
    case Kind::number: return from(numbers);
    case Kind::string: value = text(); break;
    case Kind::enumeration: value = pick(field.values); break;
    case Kind::timestamp: return json_string(from(instants));
    case Kind::date: return json_string(from(days));
  }
  return to_json(value);
}

// As a rule or a parameter holds it.
std::string Generator::literal(const Field& field) {
  Value unused;
  if (field.kind == Kind::timestamp && one_in(6)) return json_string(pick(clock_maths));
  if (field.kind >= Kind::timestamp && one_in(3)) return json_string(pick(calendar_maths));
  if (field.kind == Kind::timestamp && one_in(3)) return stored({.kind = Kind::date}, unused);
  return stored(field, unused);
}

std::string Generator::operand(const Field& field, bool nullable) {
  if (nullable && one_in(10)) return "null";
  if (one_in(10)) return reference("$param", param_for(field, false));
  if (field.kind == Kind::integer && one_in(8)) return pick(std::array{"2.5", "-0.5", "999.9"});
  return literal(field);
}

std::string Generator::operands(const Field& field, bool nullable) {
  if (!param_for(field, true).empty() && one_in(8)) return reference("$param", param_for(field, true));
  std::vector<std::string> members(one_in(30) ? 120 : below(4));
  for (std::string& member : members) member = members.size() > 4 ? literal(field) : operand(field, nullable);
  return json_list(members);
}

std::string Generator::test(const Field& field, bool with_changed) {
  using Takes = Operator::Takes;
  const Operator* row = nullptr;
  while (row == nullptr || !row->allows(field) || (row->op == Op::changed && !with_changed))
    row = &operators[below(operators.size())];
  std::string value;
  switch (row->takes) {
    case Takes::flag: value = one_in(2) ? "true" : "false"; break;
    case Takes::pattern: value = json_string((one_in(5) ? "(?i)" : "") + pattern()); break;
    case Takes::comparison:
      value = fmt::format(R"({{"{}":{}}})", pick(std::array{"$eq", "$ne", "$gt", "$lte"}),
                          one_in(6) ? reference("$param", "count") : std::to_string(below(4)));
      break;
    case Takes::bounds: value = json_list(std::array{operand(field, false), operand(field, false)}); break;
    case Takes::list:
    case Takes::list_with_nulls: value = operands(field, row->takes == Takes::list_with_nulls); break;
    case Takes::value:
    case Takes::value_or_null: value = operand(field, row->takes == Takes::value_or_null); break;
  }
  const Field& other = schema()[static_cast<Slot>(below(schema().fields().size()))];
  const auto numeric = [](const Field& f) { return f.kind == Kind::integer || f.kind == Kind::number; };
  if (row->compares() && row->op != Op::between && !other.list &&
      (other.kind == field.kind || (numeric(other) && numeric(field)))) {
    value = reference("$field", other.name);
  }
  JsonObject object;
  object.raw(row->name, value);
  if (field.kind == Kind::string && one_in(3)) object.raw("$ignoreCase", one_in(4) ? "false" : "true");
  const std::string made = one_in(8) ? JsonObject{}.raw("$not", object.str()).str() : object.str();
  // Fixed bounds in the wrong order are the one way for this to be refused.
  const bool reversed = row->op == Op::between &&
                        has(report_of(check(schema(), JsonObject{}.raw(field.name, made).str())), "lower bound");
  return reversed ? test(field, with_changed) : made;
}

std::string Generator::rule(bool with_changed, int depth) {
  const Field& field = schema()[static_cast<Slot>(below(schema().fields().size()))];
  const auto leaf = [&] { return JsonObject{}.raw(field.name, test(field, with_changed)).str(); };
  if (depth == 0 || one_in(3)) return leaf();
  if (one_in(5)) return JsonObject{}.raw("$not", rule(with_changed, depth - 1)).str();
  // Tests of one field side by side give the optimiser something to merge.
  const bool one_field = one_in(3);
  std::vector<std::string> members(one_in(20) ? below(2) : 2 + below(2));
  for (std::string& member : members) member = one_field ? leaf() : rule(with_changed, depth - 1);
  if (!members.empty() && one_in(10))
    members.push_back(one_in(2) ? members[0] : JsonObject{}.raw("$not", members[0]).str());
  return JsonObject{}.raw(pick(std::array{"$all", "$any", "$and", "$or"}), json_list(members)).str();
}

Sample Generator::sample() {
  Sample sample{Record{schema()}};
  std::vector<std::string> members{R"("extra":{"i":"not this one","list":[[],{"}":"]\"{"}]})", R"("":null)"};
  for (const Field& field : schema().fields()) {
    const auto slot = static_cast<Slot>(sample.members.size());
    std::vector<Value> values(field.list ? below(4) : 1);
    std::vector<std::string> texts;
    texts.reserve(values.size());
    for (Value& value : values) texts.push_back(one_in(6) ? "null" : stored(field, value));
    if (field.kind == Kind::enumeration && !values.empty() && one_in(6))
      texts[0] = to_json(values[0] = std::string{"unlisted"});
    (field.list ? sample.record.set_list(slot, values) : sample.record.set(slot, values[0])).value();
    const std::string& json = sample.members.emplace_back(!field.list                   ? texts[0]
                                                          : values.empty() && one_in(2) ? "null"
                                                                                        : json_list(texts));
    if (json == "null" && one_in(2)) continue;

    std::string key = field.name;
    std::string member = json;
    for (std::size_t dot = key.rfind('.'); dot != std::string::npos; dot = key.rfind('.', dot - 1)) {
      if (one_in(2)) continue;
      member = fmt::format(R"({{"other":1, "{}" : {} }})", key.substr(dot + 1), member);
      key.resize(dot);
    }
    if (one_in(6)) key = fmt::format("\\u{:04x}{}", static_cast<int>(key[0]), key.substr(1));
    members.push_back(fmt::format(R"("{}":{}{})", key, one_in(4) ? " " : "", member));
  }
  for (std::size_t i = members.size(); i > 1; --i) std::swap(members[i - 1], members[below(i)]);
  sample.json = "{" + join(members, one_in(2) ? "," : " ,\t") + "}";
  return sample;
}

Bindings Generator::bindings() {
  Bindings bindings{Instant{std::chrono::microseconds{spring + (one_in(2) ? 0 : 23 * hour)}},
                    one_in(4) ? "Pacific/Kiritimati" : ""};
  for (const Param& param : schema().params()) {
    std::vector<std::string> values(param.list ? below(3) : 1);
    for (std::string& value : values) value = literal(param);
    bindings.params[param.name] = param.list ? json_list(values) : values[0];
  }
  return bindings;
}

}  // namespace stipule::testing
