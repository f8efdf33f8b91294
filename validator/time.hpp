// Instants, days and date maths, and the periods that they name.
#pragma once

#include <cctz/time_zone.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/error.hpp"
#include "stipule/schema.hpp"
#include "stipule/value.hpp"

namespace stipule {

using Zone = cctz::time_zone;

/// An IANA zone; UTC for an empty name.
std::optional<Zone> find_zone(const std::string& name);
Instant clock_now();
Day day_at(Instant instant, const Zone& zone);

/// Days since 1970 for `2027-03-01`.
std::optional<std::int64_t> read_day(std::string_view text);

/// A date and time as written, in microseconds since 1970.
struct Timestamp {
  std::int64_t micros = 0;
  bool has_offset = false;  ///< else `micros` is a local time, which `from_local` places
};
std::optional<Timestamp> read_timestamp(std::string_view text);
/// A repeated local time is the earlier instant; a skipped one moves forward by the gap.
std::int64_t from_local(std::int64_t local_micros, const Zone& zone);

/// From `start` up to but without `end`: microseconds for a timestamp field, days for a date field.
struct Period {
  std::int64_t start = 0;
  std::int64_t end = 0;
};

/// "day" for the `d` of date maths.
std::string_view unit_name(char unit);

/// An operand of a timestamp or date field.
struct TimeOperand {
  enum class Form : std::uint8_t { instant, day, maths };
  struct Step {
    std::int64_t count;
    char unit;
  };

  Form form = Form::instant;
  Kind kind = Kind::timestamp;
  std::int64_t value = 0;  ///< of an instant or a day
  std::vector<Step> steps;
  char rounding = 0;
  std::string text;  ///< canonical

  /// Fails with `bad-operand`.
  static Result<TimeOperand> parse(std::string_view text, Kind kind);
  /// Whether it is one value of its kind, whatever the clock and the zone.
  [[nodiscard]] bool is_fixed() const { return form == (kind == Kind::date ? Form::day : Form::instant); }
  /// Fails where date maths leaves the years 1 to 9999.
  [[nodiscard]] Result<Period> period(Instant now, const Zone& zone) const;
};

}  // namespace stipule
