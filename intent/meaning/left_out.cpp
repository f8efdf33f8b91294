#include <re2/re2.h>

#include <algorithm>

#include "intent/meaning/review.hpp"
#include "intent/reading/units.hpp"

namespace stipule {
namespace {

using namespace reading;

// "Week" and "March" are times in "last week" and "in March", though not everywhere.
bool is_plainly_a_time(const Evidence& evidence, const Quantity& quantity) {
  const std::string before = evidence.coverage.lower_sentence.substr(0, quantity.span.begin);
  if (quantity.unit_only)
    return time_step(quantity, false) && RE2::PartialMatch(before, R"(\b(?:last|past|this|next) $)");
  return month_number(quantity.span.of(evidence.coverage.lower_sentence)) &&
         quantity.span.of(evidence.sentence)[0] < 'a' &&
         RE2::PartialMatch(before, R"(\b(?:in|since|before|after|during) $)");
}

// In "over 50 in the EU or over 50 in the US", one test of 50 will do.
bool is_factored_out(const Evidence& evidence, const Quantity& quantity) {
  return std::ranges::any_of(evidence.quantities, [&](const Quantity& other) {
    if (other.number != quantity.number || !evidence.coverage.touches(other.span)) return false;
    const Stretch both{std::min(other.span.begin, quantity.span.begin), std::max(other.span.end, quantity.span.end)};
    const std::string_view lower = evidence.coverage.lower_sentence;
    return both.of(lower).find(" or ") != std::string_view::npos || lower.substr(both.end).starts_with(" inclu");
  });
}

}  // namespace

void check_left_out(Review& review) {
  const Evidence& evidence = review.evidence;
  const Coverage& coverage = evidence.coverage;
  std::vector<Stretch> reported;
  const auto report = [&](Stretch place) {
    if (!place.is_within(reported)) review.add_left_out(reported.emplace_back(place));
  };
  for (const Stretch quoted : evidence.quotations) {
    if (!coverage.covers(quoted)) report(quoted);
  }
  for (const Dates& dates : evidence.dates) {
    if (!coverage.touches(dates.span)) report(dates.span);
  }
  for (const Quantity& quantity : evidence.quantities) {
    if (coverage.touches(quantity.span) || review.faults.size() == Limits{}.diagnostics) continue;
    if (quantity.may_be_prose ? is_plainly_a_time(evidence, quantity) : !is_factored_out(evidence, quantity))
      report(quantity.span);
  }
  for (const char* day : {"today", "yesterday", "tomorrow"}) {
    for (const Stretch place : coverage.find(day)) {
      if (!coverage.touches(place)) report(place);
    }
  }
}

}  // namespace stipule
