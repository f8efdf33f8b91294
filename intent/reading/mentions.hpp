// The numbers, dates and quotations of a sentence, read by code. Every model's rule is held to them. The local model
// only copies their words ("25k", "March 2025") next to a field; it never does arithmetic or writes a calendar date.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "intent/reading/words.hpp"

namespace stipule::reading {

struct Quantity {
  Stretch span;
  std::string number;         ///< as the text syntax writes it
  std::string unit;           ///< in lower case, or empty
  bool may_be_prose = false;  ///< "one", "first", "a week": a rule need not use it
  bool unit_only = false;     ///< "hour" in "the last hour"
};

/// A day, month, year or decade by its first and last day, or an instant twice.
struct Dates {
  Stretch span;
  std::string first;
  std::string last;
};

std::vector<Quantity> find_quantities(std::string_view sentence);
std::vector<Dates> find_dates(std::string_view sentence);
/// Without their quotation marks.
std::vector<Stretch> find_quotations(std::string_view sentence);

/// The comparison that the words around a number state plainly, such as ">=" for "at least", or nothing.
std::string_view stated_bound(std::string_view lower_sentence, Stretch number);
/// The words that can turn a condition round: "not", "except", "exclude".
std::vector<Stretch> find_negations(std::string_view lower_sentence);
/// Whether it names a time without a number: "today", "last quarter", "Monday".
bool speaks_of_calendar(std::string_view lower_sentence);
/// The opening that says what to do, as "take 10% off" does in "take 10% off when ...". It holds no condition.
Stretch find_action(std::string_view lower_sentence);

/// 1 to 12 for a month's name or abbreviation in lower case.
std::optional<unsigned> month_number(std::string_view word);

/// A computed number as the text syntax writes it, without the noise of binary fractions.
std::string number_text(double value);
double number_value(std::string_view text);

}  // namespace stipule::reading
