#include "validator/time.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "validator/text.hpp"

namespace stipule {
namespace {

namespace chrono = std::chrono;

constexpr std::int64_t second = 1'000'000;
constexpr std::int64_t day = 86'400 * second;
constexpr std::int64_t first_instant = -719'162 * day;     // 0001-01-01
constexpr std::int64_t end_of_instants = 2'932'897 * day;  // 10000-01-01
constexpr cctz::civil_second epoch{1970};

bool in_range(std::int64_t micros) { return micros >= first_instant && micros < end_of_instants; }
std::int64_t floor_divide(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

// The digits at `at`, or a number that fails every range check.
int digits(std::string_view text, std::size_t at, std::size_t count) {
  int value = 0;
  for (const char c : text.substr(at, count)) {
    if (!is_digit(c)) return 99'999;
    value = value * 10 + (c - '0');
  }
  return value;
}

std::int64_t to_local(std::int64_t micros, const Zone& zone) {
  const cctz::time_point<cctz::seconds> instant{cctz::seconds{floor_divide(micros, second)}};
  return micros + zone.lookup(instant).offset * second;
}

// Moves a day along the calendar, keeping to the last day of a shorter month.
cctz::civil_day add(cctz::civil_day from, TimeOperand::Step step) {
  if (step.unit == 'd' || step.unit == 'w') return from + step.count * (step.unit == 'w' ? 7 : 1);
  const cctz::civil_month month = cctz::civil_month(from) + step.count * (step.unit == 'y' ? 12 : 1);
  return std::min(cctz::civil_day(month) + (from.day() - 1), cctz::civil_day(month + 1) - 1);
}

cctz::civil_day round_down(cctz::civil_day from, char unit) {
  if (unit == 'w') return cctz::prev_weekday(from + 1, cctz::weekday::monday);
  if (unit == 'M') return cctz::civil_month(from);
  if (unit == 'y') return cctz::civil_year(from);
  return from;
}

cctz::civil_day civil(std::int64_t days) { return cctz::civil_day(epoch) + days; }
std::int64_t days_of(cctz::civil_day date) { return date - cctz::civil_day(epoch); }

std::optional<std::int64_t> advance(std::int64_t micros, TimeOperand::Step step, const Zone& zone) {
  if (step.unit == 's' || step.unit == 'm' || step.unit == 'h') {
    micros += step.count * second * (step.unit == 'h' ? 3600 : step.unit == 'm' ? 60 : 1);
  } else {
    const std::int64_t local = to_local(micros, zone);
    const std::int64_t today = floor_divide(local, day);
    const cctz::civil_day moved = add(civil(today), step);
    if (moved.year() < 1 || moved.year() > 9999) return std::nullopt;
    micros = from_local(local + (days_of(moved) - today) * day, zone);
  }
  return in_range(micros) ? std::optional{micros} : std::nullopt;
}

Result<void> parse_maths(std::string_view rest, TimeOperand& out) {
  const auto refuse = [&](std::string help) {
    return Error{Code::bad_operand, fmt::format("{} is not date maths", ticked(out.text)), std::move(help)};
  };
  while (rest.starts_with('+') || rest.starts_with('-')) {
    const std::size_t unit = rest.find_first_not_of("0123456789", 1);
    if (unit == 1 || unit > 10 || std::string_view{"smhdwMy"}.find(rest[unit]) == std::string_view::npos) {
      return refuse("a step is a number of up to nine digits and one of s, m, h, d, w, M and y, as in `now-7d`");
    }
    if (out.kind == Kind::date && std::string_view{"smh"}.find(rest[unit]) != std::string_view::npos) {
      return Error{Code::bad_operand, fmt::format("{} takes a step shorter than a day on a date", ticked(out.text)),
                   "use d, w, M (months) or y"};
    }
    std::int64_t count = 0;
    std::from_chars(rest.data() + 1, rest.data() + unit, count);
    out.steps.push_back({rest.front() == '-' ? -count : count, rest[unit]});
    const Zone utc = cctz::utc_time_zone();
    if (!advance(first_instant, {count, rest[unit]}, utc))
      return refuse("that step is longer than the years 1 to 9999");
    rest.remove_prefix(unit + 1);
  }
  if (rest.size() == 2 && rest[0] == '/' && std::string_view{"dwMy"}.find(rest[1]) != std::string_view::npos) {
    out.rounding = rest[1];
  } else if (!rest.empty()) {
    return refuse("write steps such as `-7d` first, then at most one of `/d`, `/w`, `/M` and `/y`");
  }
  return success();
}

}  // namespace

std::optional<Zone> find_zone(const std::string& name) {
  if (name.empty()) return cctz::utc_time_zone();
  // cctz would also read any file that a path names, and the machine's own zone.
  const bool is_iana_name = name.front() >= 'A' && name.front() <= 'Z' &&
                            name.find_first_of(".:") == std::string::npos && name.find('\0') == std::string::npos;
  Zone zone;
  return is_iana_name && cctz::load_time_zone(name, &zone) ? std::optional{zone} : std::nullopt;
}

std::string_view unit_name(char unit) {
  constexpr std::array names{"second", "minute", "hour", "day", "week", "month", "year"};
  return names[std::string_view{"smhdwMy"}.find(unit)];
}

Instant clock_now() { return chrono::floor<chrono::microseconds>(chrono::system_clock::now()); }

Day day_at(Instant instant, const Zone& zone) {
  return Day{chrono::days{floor_divide(to_local(instant.time_since_epoch().count(), zone), day)}};
}

std::optional<std::int64_t> read_day(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
  const int year = digits(text, 0, 4);
  const auto month = static_cast<unsigned>(digits(text, 5, 2));
  const auto of_month = static_cast<unsigned>(digits(text, 8, 2));
  if (year < 1 || year > 9999 || month > 12 || of_month > 31) return std::nullopt;
  const chrono::year_month_day date{chrono::year{year}, chrono::month{month}, chrono::day{of_month}};
  if (!date.ok()) return std::nullopt;
  return Day{date}.time_since_epoch().count();
}

std::optional<Timestamp> read_timestamp(std::string_view text) {
  if (text.size() < 19 || (text[10] != 'T' && text[10] != 't' && text[10] != ' ')) return std::nullopt;
  const auto days = read_day(text.substr(0, 10));
  const std::int64_t hours = digits(text, 11, 2);
  const std::int64_t minutes = digits(text, 14, 2);
  const std::int64_t seconds = digits(text, 17, 2);
  if (!days || text[13] != ':' || text[16] != ':' || hours > 23 || minutes > 59 || seconds > 60) return std::nullopt;
  std::int64_t micros = *days * day + (hours * 3600 + minutes * 60 + seconds) * second;

  std::size_t at = 19;
  if (at < text.size() && text[at] == '.') {
    std::int64_t worth = second;
    while (++at < text.size() && is_digit(text[at])) micros += (text[at] - '0') * (worth /= 10);
    if (at == 20) return std::nullopt;
  }
  const std::string_view offset = text.substr(at);
  if (offset.empty()) return Timestamp{micros, false};
  if (offset == "Z" || offset == "z") return Timestamp{micros, true};
  // Beside RFC 3339's +01:00, `strftime` writes +0100 and PostgreSQL +01.
  const bool shaped = offset.size() == 3 || offset.size() == 5 || (offset.size() == 6 && offset[3] == ':');
  if (!shaped || (offset[0] != '+' && offset[0] != '-')) return std::nullopt;
  const std::int64_t offset_hours = digits(offset, 1, 2);
  const std::int64_t offset_minutes = offset.size() == 3 ? 0 : digits(offset, offset.size() - 2, 2);
  if (offset_hours > 23 || offset_minutes > 59) return std::nullopt;
  return Timestamp{micros - (offset[0] == '-' ? -60 : 60) * (offset_hours * 60 + offset_minutes) * second, true};
}

std::int64_t from_local(std::int64_t local_micros, const Zone& zone) {
  const std::int64_t seconds = floor_divide(local_micros, second);
  // `pre` uses the offset from before a change of the clocks, which gives both rules at once.
  return local_micros + (zone.lookup(epoch + seconds).pre.time_since_epoch().count() - seconds) * second;
}

Result<Instant> parse_instant(std::string_view text) {
  const auto read = read_timestamp(text);
  if (read && read->has_offset && in_range(read->micros)) return Instant{chrono::microseconds{read->micros}};
  return Error{Code::bad_binding, fmt::format("{} is not an instant", ticked(text)),
               "write it as 2027-03-01T09:30:00Z, or with an offset such as +01:00"};
}

std::string to_string(Day day) {
  const cctz::civil_day date = civil(day.time_since_epoch().count());
  return fmt::format("{:04}-{:02}-{:02}", date.year(), date.month(), date.day());
}

std::string to_string(Instant instant) {
  const Day date = chrono::floor<chrono::days>(instant);
  const chrono::hh_mm_ss time{instant - date};
  return fmt::format("{}T{:02}:{:02}:{:02}.{:06}Z", to_string(date), time.hours().count(), time.minutes().count(),
                     time.seconds().count(), time.subseconds().count());
}

Result<TimeOperand> TimeOperand::parse(std::string_view text, Kind kind) {
  TimeOperand out{.kind = kind, .text = std::string{text}};
  if (text.starts_with("now")) {
    out.form = Form::maths;
    STIPULE_CHECK(parse_maths(text.substr(3), out));
    return out;
  }
  if (const auto days = read_day(text)) {
    out.form = Form::day;
    out.value = *days;
    return out;
  }
  if (kind == Kind::date) {
    return Error{Code::bad_operand, fmt::format("{} is not a day", ticked(text)),
                 "write a real day such as 2027-03-01, or date maths such as now-7d or now/M"};
  }
  if (const auto instant = parse_instant(text)) {
    out.value = instant.value().time_since_epoch().count();
    out.text = to_string(instant.value());
    return out;
  }
  if (const auto local = read_timestamp(text); local && !local->has_offset) {
    return Error{Code::bad_operand, fmt::format("{} has no offset", ticked(text)), "end it with Z, or such as +01:00"};
  }
  return Error{Code::bad_operand, fmt::format("{} is not a time", ticked(text)),
               "write a real day (2027-03-01), an instant (2027-03-01T09:30:00Z) or date maths (now-7d, now-1w/w)"};
}

Result<Period> TimeOperand::period(Instant now, const Zone& zone) const {
  const auto whole_days = [&](std::int64_t start, std::int64_t end) {
    return kind == Kind::date ? Period{start, end} : Period{from_local(start * day, zone), from_local(end * day, zone)};
  };
  if (form == Form::instant) return Period{value, value + 1};
  if (form == Form::day) return whole_days(value, value + 1);

  std::optional<std::int64_t> micros = now.time_since_epoch().count();
  if (!in_range(*micros)) micros.reset();
  for (const Step step : steps) micros = micros ? advance(*micros, step, zone) : micros;
  if (!micros) return Error{Code::bad_operand, fmt::format("{} falls outside the years 1 to 9999", ticked(text))};
  if (rounding == 0 && kind == Kind::timestamp) return Period{*micros, *micros + 1};

  const char unit = rounding == 0 ? 'd' : rounding;
  const cctz::civil_day start = round_down(civil(floor_divide(to_local(*micros, zone), day)), unit);
  return whole_days(days_of(start), days_of(add(start, {1, unit})));
}

}  // namespace stipule
