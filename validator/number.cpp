#include "validator/number.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "validator/text.hpp"

namespace stipule {
namespace {

// A number as ±significand × 10^exponent. The significand may hold the point but begins and ends with 1 to 9.
struct Decimal {
  bool negative = false;
  std::string_view significand;
  std::int64_t exponent = 0;
  std::int64_t digits = 0;

  explicit Decimal(std::string_view number) : negative(number.front() == '-') {
    if (const std::size_t e = number.find_first_of("eE"); e != std::string_view::npos) {
      constexpr std::int64_t beyond_any_length = 1'000'000'000'000;
      for (const char c : number.substr(e + 1)) {
        if (is_digit(c)) exponent = std::min(exponent * 10 + (c - '0'), beyond_any_length);
      }
      if (number[e + 1] == '-') exponent = -exponent;
      number = number.substr(0, e);
    }
    const std::size_t first = number.find_first_of("123456789");
    if (first == std::string_view::npos) {
      exponent = 0;
      return;
    }
    const std::size_t last = number.find_last_of("123456789");
    const std::size_t point = std::min(number.find('.'), number.size());
    significand = number.substr(first, last + 1 - first);
    digits = std::ranges::count_if(significand, is_digit);
    exponent += static_cast<std::int64_t>(point) - static_cast<std::int64_t>(last) - (last < point ? 1 : 0);
  }
};

}  // namespace

bool is_json_number(std::string_view text) {
  std::size_t at = 0;
  const auto take = [&](char a, char b) { return at < text.size() && (text[at] == a || text[at] == b) && ++at != 0; };
  const auto digits = [&] {
    const std::size_t start = at;
    while (at < text.size() && is_digit(text[at])) ++at;
    return at > start;
  };
  take('-', '-');
  if (!take('0', '0') && !digits()) return false;
  if (take('.', '.') && !digits()) return false;
  if (take('e', 'E')) {
    take('+', '-');
    if (!digits()) return false;
  }
  return at == text.size();
}

bool is_whole(std::string_view number) { return Decimal(number).exponent >= 0; }

std::optional<std::int64_t> read_integer(std::string_view number) {
  std::int64_t value = 0;
  const char* end = number.data() + number.size();
  if (const auto plain = std::from_chars(number.data(), end, value); plain.ptr == end && plain.ec == std::errc{}) {
    return value;
  }
  const Decimal decimal(number);
  if (decimal.exponent < 0 || decimal.digits + decimal.exponent > 19) return std::nullopt;
  std::uint64_t magnitude = 0;
  for (const char c : decimal.significand) {
    if (is_digit(c)) magnitude = magnitude * 10 + static_cast<unsigned>(c - '0');
  }
  for (std::int64_t i = 0; i < decimal.exponent; ++i) magnitude *= 10;
  if (magnitude > std::uint64_t{INT64_MAX} + (decimal.negative ? 1 : 0)) return std::nullopt;
  return static_cast<std::int64_t>(decimal.negative ? 0 - magnitude : magnitude);
}

std::optional<double> read_double(std::string_view number) {
  double value = 0;
  if (std::from_chars(number.data(), number.data() + number.size(), value).ec == std::errc{}) return value;
  const Decimal decimal(number);
  const bool underflows = decimal.digits + decimal.exponent < 0;
  return underflows ? std::optional{0.0} : std::nullopt;
}

std::string write_double(double value) {
  if (value == 0) return "0";
  std::array<char, 32> buffer{};
  const char* end = std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific).ptr;
  const Decimal decimal(std::string_view{buffer.data(), end});
  std::string digits{decimal.significand};
  std::erase(digits, '.');

  const std::int64_t point = decimal.digits + decimal.exponent;
  if (point > 21 || point <= -6) {
    if (digits.size() > 1) digits.insert(1, ".");
    digits += fmt::format("e{:+}", point - 1);
  } else if (decimal.exponent >= 0) {
    digits.append(static_cast<std::size_t>(decimal.exponent), '0');
  } else if (point > 0) {
    digits.insert(static_cast<std::size_t>(point), ".");
  } else {
    digits.insert(0, "0." + std::string(static_cast<std::size_t>(-point), '0'));
  }
  return decimal.negative ? "-" + digits : digits;
}

}  // namespace stipule
