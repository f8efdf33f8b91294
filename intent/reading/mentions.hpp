// The numbers, dates and quotations of a sentence, read by code. Every model's rule is held to them. The local model
// only copies their words ("25k", "March 2025") next to a field; it never does arithmetic or writes a calendar date.
#pragma once

#include <cstdint>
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
/// "=" stands for "exactly" and for an end of a range, which may be included or not.
std::string_view stated_bound(std::string_view lower_sentence, Stretch number);
/// The words that can turn a condition round: "not", "except", "exclude".
std::vector<Stretch> find_negations(std::string_view lower_sentence);
/// Whether one of those plainly denies what stands at this place, as in "not from the EU".
bool is_denied(std::string_view lower_sentence, Stretch place);
/// Whether it names a time that takes a calendar to work out: "last quarter", "Monday".
bool speaks_of_calendar(std::string_view lower_sentence);
/// The parts that say what to do, as "take 10% off" does in "take 10% off when ...". They hold no condition.
std::vector<Stretch> find_actions(std::string_view lower_sentence);

/// What a sentence does to a rule that it revises.
struct Change {
  enum class Kind : std::uint8_t { unknown, exclude, widen, narrow, replace, renumber, remove };
  Kind kind = Kind::unknown;
  std::string rest;  ///< the sentence without the words that say which kind it is
};
Change read_change(std::string_view sentence);

/// 1 to 12 for a month's name or abbreviation in lower case.
std::optional<unsigned> month_number(std::string_view word);

/// A computed number as the text syntax writes it, without the noise of binary fractions.
std::string number_text(double value);
double number_value(std::string_view text);

}  // namespace stipule::reading
