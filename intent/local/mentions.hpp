// The numbers and dates of a sentence, read by code. The model only copies their words ("25k",
// "March 2025") next to a field; it never does arithmetic or writes a calendar date.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "intent/local/words.hpp"

namespace stipule::local {

struct Quantity {
  Stretch span;
  std::string number;         ///< as the text syntax writes it
  std::string unit;           ///< in lower case, or empty
  bool may_be_prose = false;  ///< "one", "first", "a week": a rule need not use it
  bool unit_only = false;     ///< "hour" in "the last hour"
};

/// A day, month, year or decade by its first and last day, or an instant twice.
struct Period {
  Stretch span;
  std::string first;
  std::string last;
};

std::vector<Quantity> find_quantities(std::string_view sentence);
std::vector<Period> find_periods(std::string_view sentence);

/// 1 to 12 for a month's name or abbreviation in lower case.
std::optional<unsigned> month_number(std::string_view word);

/// A computed number as the text syntax writes it, without the noise of binary fractions.
std::string number_text(double value);
double number_value(std::string_view text);

}  // namespace stipule::local
