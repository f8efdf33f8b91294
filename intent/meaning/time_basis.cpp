#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "intent/meaning/basis.hpp"
#include "intent/reading/units.hpp"

namespace stipule {
namespace {

using namespace reading;

constexpr std::int64_t micros_a_day = 86'400'000'000;

// Returns whether there are any.
bool mark_times_of_day(Evidence& evidence) {
  static const RE2 time_of_day{R"((\d\d?(?::\d\d)+|\d\d? ?(?:[ap]m|o'clock|uhr)|noon))"};
  const std::string& lower = evidence.coverage.lower_sentence;
  re2::StringPiece rest{lower};
  for (std::string time; RE2::FindAndConsume(&rest, time_of_day, &time);)
    evidence.coverage.mark({lower.size() - rest.size() - time.size(), lower.size() - rest.size()});
  return rest.size() != lower.size();
}

// Which way from now the words around a length of time point, or 0.
int stated_sign(std::string_view lower, Stretch span) {
  const std::string_view before = lower.substr(0, span.begin);
  const std::string_view after = lower.substr(span.end);
  if (before.ends_with("last ") || before.ends_with("past ") || before.ends_with("previous ") ||
      after.starts_with(" ago"))
    return -1;
  return before.ends_with("next ") || before.ends_with("coming ") || after.starts_with(" from now") ? 1 : 0;
}

// '>' for "in the last 3 days" and "less than 3 days ago", '<' for "more than 3 days ago", or 0.
char stated_direction(std::string_view lower, const Reading& reading) {
  const std::string_view before = lower.substr(0, reading.span.begin);
  if (before.ends_with("in the last ") || before.ends_with("in the past ")) return '>';
  if (edge_of(reading.bound) == 0 || !lower.substr(reading.span.end).starts_with(" ago")) return 0;
  if (before.ends_with("after ") || before.ends_with("since ") || before.ends_with("before ") ||
      before.ends_with("er than "))
    return 0;
  return reading.bound.front() == '<' ? '>' : '<';
}

Finding step_basis(Evidence& evidence, const Test& test, TimeOperand::Step step, bool in_whole_days) {
  const std::string& lower = evidence.coverage.lower_sentence;
  const auto count = static_cast<double>(std::abs(step.count));
  Finding found{Basis::none};
  for (const Reading& reading : readings_of(evidence, std::string{unit_name(step.unit)})) {
    // "The last 7 days" may count today as one of them.
    const bool fits = std::abs(reading.value - count) < 1e-9 ||
                      (in_whole_days && step.unit == 'd' && std::abs(reading.value - count) == 1);
    if (!fits || stated_sign(lower, reading.span) * step.count < 0) continue;
    evidence.coverage.mark(reading.span);
    const char direction = stated_direction(lower, reading);
    const bool is_turned =
        direction != 0 && edge_of(info(test.op).text) != 0 && info(test.op).text.front() != direction;
    found = {is_turned ? Basis::opposite : Basis::stated, reading.span};
  }
  return found;
}

// `now`, and one step from it, need no number. "Yesterday" gives a day, and "last month" a month.
Finding maths_basis(Evidence& evidence, const Test& test, const TimeOperand& time) {
  Coverage& coverage = evidence.coverage;
  const bool in_whole_days = time.rounding != 0 || time.kind == Kind::date;
  const bool names_a_day = coverage.mark_words("today tomorrow yesterday");
  static const RE2 time_words{
      R"(\b(?:(?:second|minute|hour|day|week|month|year)s?|recent\w*|lately|soon|new|old|stale)\b)"};
  // Another language has words for a week or a month that are not read here.
  const bool may_be_unread = !names_a_day && !RE2::PartialMatch(coverage.lower_sentence, time_words);
  const bool is_free = speaks_of_calendar(coverage.lower_sentence);

  Finding weakest{time.steps.empty() ? Basis::implied : Basis::stated};
  for (const TimeOperand::Step step : time.steps) {
    Finding found = step_basis(evidence, test, step, in_whole_days);
    const bool is_one_day =
        step.unit == 'd' ? std::abs(step.count) == 1 : step.unit == 'h' && std::abs(step.count) == 24;
    const bool ends_a_period = step.count == 1 && step.unit == time.rounding;
    if (!found.place &&
        (is_free || ends_a_period || (names_a_day && is_one_day) || (may_be_unread && std::abs(step.count) <= 1)))
      found.basis = Basis::implied;
    if (found.basis >= weakest.basis) weakest = found;
  }
  const bool names_period = time.rounding != 0 && coverage.mark_words(unit_name(time.rounding));
  if (time.rounding != 0 && time.rounding != 'd' && !names_period && !is_free && !may_be_unread) return {Basis::none};
  if (weakest.basis == Basis::implied && (names_a_day || names_period)) weakest.basis = Basis::stated;
  return weakest;
}

// For "3 March" and "03/04/2025", which `find_dates` leaves unread but a model that knows today's date may not.
bool mark_parts(Evidence& evidence, std::int64_t day) {
  const std::chrono::year_month_day date{Day{std::chrono::days{day}}};
  const auto month = static_cast<unsigned>(date.month());
  const auto day_of_month = static_cast<unsigned>(date.day());
  const int year = static_cast<int>(date.year());
  const std::string& lower = evidence.coverage.lower_sentence;
  bool has_month = false;
  bool has_day = false;
  bool names_month = false;
  std::vector<Stretch> parts;
  for (const Quantity& quantity : evidence.quantities) {
    const auto holds = [&](const Dates& dates) {
      return dates.span.holds(quantity.span) && !quantity.span.holds(dates.span);
    };
    if (std::ranges::any_of(evidence.dates, holds) || time_step(quantity, false)) continue;
    // "25.12" has been read as one number.
    const std::string_view written = quantity.span.of(lower);
    names_month = names_month || month_number(written) == month;
    for (const Stretch word : words_of(written)) {
      const double value = month_number(written) ? month_number(written).value_or(0) : number_value(word.of(written));
      has_month = has_month || value == month;
      has_day = has_day || (value == day_of_month && !month_number(written));
      if (value == day_of_month || value == month || value == year || value == year % 100)
        parts.push_back(quantity.span);
    }
  }
  const bool is_end_of_month =
      day_of_month == 1 || date.day() == (date.year() / date.month() / std::chrono::last).day();
  // A month in another language is not read.
  const bool fits =
      (has_day && (has_month || !evidence.coverage.spare_words().empty()) && (names_month || parts.size() > 1)) ||
      (names_month && is_end_of_month) || speaks_of_calendar(lower);
  for (const Stretch part : fits ? parts : std::vector<Stretch>{}) evidence.coverage.mark(part);
  return fits;
}

}  // namespace

Finding time_basis(Evidence& evidence, const Test& test, const TimeOperand& time) {
  const bool has_time_of_day = time.form != TimeOperand::Form::day && mark_times_of_day(evidence);
  if (time.form == TimeOperand::Form::maths) return maths_basis(evidence, test, time);
  const std::string_view comparison = info(test.op).text;
  const int edge = edge_of(comparison);
  // The midnight that the test divides at, as the day after it. An instant's zone may put it some hours either side.
  const bool is_instant = time.form == TimeOperand::Form::instant;
  const std::int64_t division =
      is_instant ? (time.value + micros_a_day / 2) / micros_a_day : time.value + (edge > 0 ? 1 : 0);

  Finding best{Basis::none};
  for (const Dates& dates : evidence.dates) {
    const std::int64_t first = read_day(dates.first.substr(0, 10)).value_or(0);
    const std::int64_t last = read_day(dates.last.substr(0, 10)).value_or(0);
    const std::optional<Timestamp> written = read_timestamp(dates.first);
    const bool fits = written           ? is_instant && written->micros == time.value
                      : has_time_of_day ? division >= first - 1 && division <= last + 2
                      : edge == 0       ? division == first && first == last
                                        : division == first || division == last + 1;
    if (!fits) continue;
    evidence.coverage.mark(dates.span);
    const std::string_view stated =
        written || has_time_of_day ? "" : stated_bound(evidence.coverage.lower_sentence, dates.span);
    const Basis basis = against_bound(stated, comparison, edge == 0 ? 0 : division == first ? -1 : 1);
    if (basis < best.basis) best = {basis, dates.span};
  }
  if (best.place) return best;
  const bool by_parts = mark_parts(evidence, division);
  return {(edge != 0 && mark_parts(evidence, division - 1)) || by_parts ? Basis::stated : Basis::none};
}

}  // namespace stipule
