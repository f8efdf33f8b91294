#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "intent/meaning/basis.hpp"
#include "intent/reading/units.hpp"

namespace stipule {
namespace {

using namespace reading;

constexpr std::int64_t micros_a_day = 86'400'000'000;

std::string_view unit_name(char step) {
  constexpr std::array names{"seconds", "minutes", "hours", "days", "weeks", "months", "years"};
  return names.at(std::string_view{"smhdwMy"}.find(step));
}

void mark_times_of_day(Evidence& evidence) {
  const std::string& lower = evidence.coverage.lower_sentence;
  re2::StringPiece rest{lower};
  for (std::string time; RE2::FindAndConsume(&rest, R"((\d\d?(?::\d\d)+|\d\d? ?(?:[ap]m|o'clock)))", &time);) {
    evidence.coverage.mark({lower.size() - rest.size() - time.size(), lower.size() - rest.size()});
  }
}

Basis step_basis(Evidence& evidence, TimeOperand::Step step, bool in_whole_days) {
  const auto count = static_cast<double>(std::abs(step.count));
  // "The last 7 days" may count today as one of them.
  const double slack = in_whole_days && step.unit == 'd' ? 1 : 0;
  bool stated = false;
  for (const Quantity& quantity : evidence.quantities) {
    if (!quantity.unit.empty() && !time_step(quantity, false)) continue;
    for (const double value : fair_values(quantity, unit_name(step.unit))) {
      if (std::abs(value - count) > slack + 1e-9) continue;
      evidence.coverage.mark(quantity.span);
      stated = true;
    }
  }
  if (stated) return Basis::stated;
  return count <= 1 || speaks_of_calendar(evidence.coverage.lower_sentence) ? Basis::implied : Basis::none;
}

Basis maths_basis(Evidence& evidence, const TimeOperand& time) {
  Basis weakest = time.steps.empty() ? Basis::implied : Basis::stated;
  for (const TimeOperand::Step step : time.steps) {
    weakest = std::max(weakest, step_basis(evidence, step, time.rounding != 0 || time.kind == Kind::date));
  }
  return weakest;
}

// For "3 March" and "03/04/2025", which `find_dates` leaves unread but a model that knows today's date may not.
Basis parts_basis(Evidence& evidence, std::int64_t day, int edge) {
  const auto is_within_dates = [&](Stretch span) {
    return std::ranges::any_of(evidence.dates,
                               [&](const Dates& d) { return d.span.holds(span) && !span.holds(d.span); });
  };
  bool stated = false;
  for (const std::int64_t meant : {day, day + edge}) {
    const std::chrono::year_month_day date{Day{std::chrono::days{meant}}};
    const auto month = static_cast<unsigned>(date.month());
    const auto day_of_month = static_cast<unsigned>(date.day());
    const int year = static_cast<int>(date.year());
    for (const Quantity& quantity : evidence.quantities) {
      if (is_within_dates(quantity.span)) continue;
      const double value = number_value(quantity.number);
      const bool names_month = month_number(quantity.span.of(evidence.coverage.lower_sentence)) == month;
      const bool names_day = value == day_of_month && !time_step(quantity, false);
      stated = stated || names_month || names_day;
      if (names_day || value == month || value == year || value == year % 100) evidence.coverage.mark(quantity.span);
    }
  }
  return stated ? Basis::stated : speaks_of_calendar(evidence.coverage.lower_sentence) ? Basis::implied : Basis::none;
}

}  // namespace

Basis time_basis(Evidence& evidence, const Test& test, const TimeOperand& time) {
  if (time.form == TimeOperand::Form::maths) return maths_basis(evidence, time);
  const bool is_instant = time.form == TimeOperand::Form::instant;
  if (is_instant) mark_times_of_day(evidence);
  const std::int64_t day = is_instant ? time.value / micros_a_day : time.value;
  const int edge = edge_of(info(test.op).text);
  bool stated = false;
  for (const Dates& dates : evidence.dates) {
    const std::int64_t first = read_day(dates.first.substr(0, 10)).value_or(0);
    const std::int64_t last = read_day(dates.last.substr(0, 10)).value_or(0);
    // A bound must divide at one end of the period. An instant's day in UTC may be the one beside it.
    const bool fits = is_instant  ? day >= first - 1 && day <= last + 1
                      : edge == 0 ? day == first && day == last
                      : edge > 0  ? day == last || day == first - 1
                                  : day == first || day == last + 1;
    if (fits) evidence.coverage.mark(dates.span);
    stated = stated || fits;
  }
  return stated ? Basis::stated : parts_basis(evidence, day, edge);
}

}  // namespace stipule
