// Values, and what a caller supplies when a rule runs.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "stipule/error.hpp"

namespace stipule {

/// One value of a field's kind; `std::monostate` is missing. An enum is a string, a timestamp is microseconds since
/// 1970 in UTC, and a date is days since 1970.
using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

using Instant = std::chrono::sys_time<std::chrono::microseconds>;
using Day = std::chrono::sys_days;

/// Reads an RFC 3339 instant.
Result<Instant> parse_instant(std::string_view text);
/// "2027-03-01T09:30:00.000000Z"
std::string to_string(Instant instant);
/// "2027-03-01"
std::string to_string(Day day);

struct Bindings {
  /// The clock is read at each evaluation when this is empty.
  std::optional<Instant> now;
  /// The calendar for days and date maths; the schema's when this is empty.
  std::string timezone;
  /// Each parameter's value as JSON: `{{"me", R"("kim")"}, {"limit", "5"}}`. `set` does the quoting for text.
  std::map<std::string, std::string, std::less<>> params;

  /// Binds a parameter to one value. A timestamp or date is given as text, as in a rule.
  Bindings& set(std::string_view param, const Value& value);
};

}  // namespace stipule
