#include "codegen/operands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "validator/json.hpp"
#include "validator/rule.hpp"
#include "validator/text.hpp"

namespace stipule::codegen {
namespace {

std::string halfway(double number, double direction) {
  static_assert(std::numeric_limits<long double>::digits > std::numeric_limits<double>::digits);
  const double next = std::nextafter(number, direction);
  const double gap = std::isinf(next) ? number - std::nextafter(number, 0.0) : next - number;
  // No such point has more than 768 digits.
  std::array<char, 800> buffer{};
  std::string text{
      buffer.begin(),
      std::to_chars(buffer.begin(), buffer.end(), number + gap / 2.0L, std::chars_format::scientific, 770).ptr};
  const std::size_t exponent = text.find('e');
  const std::size_t zeros = text.find_last_not_of('0', exponent - 1) + 1;
  return text.erase(zeros, exponent - zeros);
}

}  // namespace

std::string text_of(Kind kind, const Value& value) {
  if (kind == Kind::timestamp) return to_string(Instant{std::chrono::microseconds{std::get<std::int64_t>(value)}});
  if (kind == Kind::date) return to_string(Day{std::chrono::days{std::get<std::int64_t>(value)}});
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : to_json(value);
}

std::string double_text(double number) {
  const std::string json = to_json(Value{number});
  return json + (json.find_first_of(".e") == std::string::npos ? ".0" : "");
}

bool is_safe_integer(std::int64_t integer) {
  constexpr std::int64_t exact = std::int64_t{1} << 53;
  return integer > -exact && integer < exact;
}

std::string sortable_day(std::int64_t days) {
  const std::string text = text_of(Kind::date, days);
  return text.starts_with("10000") ? "9999-99" : text;
}

// A day's start in some zone can fall in the year 0, which PostgreSQL calls 1 BC.
std::string postgres_text(Kind kind, const Value& value) {
  const std::string text = text_of(kind, value);
  return kind >= Kind::timestamp && text.starts_with("0000") ? "0001" + text.substr(4) + " BC" : text;
}

std::string postgres_array(Kind kind, std::span<const Value> values) {
  std::vector<std::string> members;
  for (const Value& value : values) members.push_back(backslash_quoted(postgres_text(kind, value), '"'));
  return "{" + join(members, ",") + "}";
}

std::string backslash_quoted(std::string_view text, char quote) {
  std::string out{quote};
  for (const char c : text) out.append(c == quote || c == '\\' ? "\\" : "").push_back(c);
  return out + quote;
}

std::string percent_encoded(std::string_view text, bool (*is_kept)(char)) {
  std::string out;
  for (const char c : text) out += is_kept(c) ? std::string{c} : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  return out;
}

bool is_alphanumeric(char c) { return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

std::int64_t unix_unit(const Field& field) {
  switch (field.stored_as) {
    case StoredAs::unix_seconds: return 1'000'000;
    case StoredAs::unix_milliseconds: return 1'000;
    case StoredAs::unix_microseconds: return 1;
    default: return 0;
  }
}

std::vector<Value> in_units(std::span<const Value> instants, Relation relation, std::int64_t unit) {
  std::vector<Value> counts;
  for (const Value& instant : instants) {
    const std::int64_t rest = std::get<std::int64_t>(instant) % unit;
    const std::int64_t below = std::get<std::int64_t>(instant) / unit - (rest < 0 ? 1 : 0);
    const bool rounds_up = rest != 0 && (relation == Relation::at_least || relation == Relation::less);
    if (rest == 0 || relation != Relation::equal) counts.emplace_back(below + (rounds_up ? 1 : 0));
  }
  return counts;
}

std::vector<Value> folded(std::span<const Value> texts) {
  std::vector<Value> out;
  for (const Value& text : texts) out.emplace_back(fold_case(std::get<std::string>(text)));
  sort_distinct(out);
  return out;
}

std::vector<Value> only_uuids(std::span<const Value> texts) {
  const auto fits = [](char c, char shape) { return shape == '-' ? c == '-' : is_digit(c) || (c >= 'a' && c <= 'f'); };
  constexpr std::string_view shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  std::vector<Value> uuids;
  for (const Value& text : texts) {
    if (std::ranges::equal(std::get<std::string>(text), shape, fits)) uuids.push_back(text);
  }
  return uuids;
}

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

// A tie goes to the double whose last bit is 0.
Decimals decimals_of(double number) {
  return {halfway(number, -HUGE_VAL), halfway(number, HUGE_VAL), std::bit_cast<std::uint64_t>(number) % 2 == 0};
}

}  // namespace stipule::codegen
