// Finds days, months, quarters, years and decades. A date such as 03/04/2025, which countries read
// differently, is left unread, so a sentence that holds one is declined.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "intent/reading/mentions.hpp"

namespace stipule::reading {
namespace {

namespace chrono = std::chrono;

// What the words say; zero where they say nothing.
struct Parts {
  Stretch span;
  int year = 0;
  unsigned month = 0;
  unsigned day = 0;
  int months = 0;  // the period's length, where it is longer than a day
};

std::string day_text(chrono::year_month_day day) {
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(day.year()), static_cast<unsigned>(day.month()),
                     static_cast<unsigned>(day.day()));
}

std::optional<Dates> to_dates(const Parts& parts) {
  const auto first =
      chrono::year{parts.year} / chrono::month{parts.month} / chrono::day{parts.months > 0 ? 1 : parts.day};
  if (parts.year == 0 || !first.ok()) return std::nullopt;
  const auto last = parts.months > 0 ? chrono::sys_days{first + chrono::months{parts.months}} - chrono::days{1}
                                     : chrono::sys_days{first};
  return Dates{parts.span, day_text(first), day_text(last)};
}

class Scanner {
 public:
  explicit Scanner(std::string_view sentence) : sentence_{sentence}, text_{lower_case(sentence)} {}

  std::vector<Dates> scan() {
    std::vector<Dates> found;
    std::vector<Parts> dates;
    std::size_t at = 0;
    for (const Stretch atom : atoms(text_)) {
      if (atom.begin < at) continue;
      begin_ = atom.begin;
      if (match(instant_)) {
        const std::string instant{matched_.of(sentence_)};
        found.push_back({matched_, instant, instant});
        at = matched_.end;
      } else if (std::optional<Parts> parts = read_date()) {
        parts->span = matched_;
        dates.push_back(*parts);
        at = matched_.end;
      }
    }
    for (std::size_t i = dates.size(); i-- > 0;) {
      if (i + 1 < dates.size()) complete_range_start(dates[i], dates[i + 1]);
      if (const std::optional<Dates> period = to_dates(dates[i])) found.push_back(*period);
    }
    return found;
  }

 private:
  std::optional<Parts> read_date() {
    Parts parts;
    std::string month;
    std::string year;
    if (match(iso_day_, &parts.year, &parts.month, &parts.day)) return parts;
    if (match(iso_month_, &parts.year, &parts.month)) {
      parts.months = 1;
    } else if (match(quarter_, &parts.month, &parts.year)) {
      parts.month = parts.month * 3 - 2;
      parts.months = 3;
    } else if (match(decade_, &parts.year)) {
      parts.month = 1;
      parts.months = 120;
    } else if (match(year_, &parts.year)) {
      parts.month = 1;
      parts.months = 12;
    } else if ((match(day_month_, &parts.day, &month, &year) && month_number(month)) ||
               (match(month_day_, &month, &parts.day, &year) && month_number(month))) {
      parts.month = month_number(month).value_or(0);
    } else if (match(month_, &month, &year) && month_number(month)) {
      parts.month = month_number(month).value_or(0);
      parts.months = 1;
    } else if (match(day_, &parts.day)) {
      return parts;
    } else {
      return std::nullopt;
    }
    parts.year = parts.year == 0 ? static_cast<int>(number_value(year)) : parts.year;
    return parts;
  }

  // "18 to 27 December 2027": the start takes what it lacks from the end.
  void complete_range_start(Parts& start, const Parts& end) const {
    const std::string gap{Stretch{start.span.end, end.span.begin}.of(text_)};
    if (start.year != 0 || end.year == 0 || !RE2::FullMatch(gap, range_gap_)) return;
    if (start.month == 0 && end.day != 0) start.month = end.month;
    start.year = start.month > end.month ? end.year - 1 : end.year;
  }

  template <typename... Captures>
  bool match(const RE2& pattern, Captures... captures) {
    re2::StringPiece rest{text_};
    rest.remove_prefix(begin_);
    const bool matched = RE2::Consume(&rest, pattern, captures...);
    matched_ = {begin_, text_.size() - rest.size()};
    return matched;
  }

  std::string_view sentence_;
  std::string text_;
  std::size_t begin_ = 0;
  Stretch matched_;
  RE2 instant_{R"(\d{4}-\d\d-\d\dt\d\d:\d\d:\d\d(?:\.\d+)?(?:z|[+-]\d\d:\d\d))"};
  RE2 iso_day_{R"((\d{4})[-/](\d\d)[-/](\d\d)\b)"};
  RE2 iso_month_{R"((\d{4})-(0\d|1[012])\b)"};
  RE2 quarter_{R"(q([1-4]) (?:of )?(\d{4})\b)"};
  RE2 decade_{R"(([12]\d\d0)'?s\b)"};
  RE2 year_{R"(([12]\d{3})\b)"};
  RE2 day_month_{R"((\d\d?)(?:st|nd|rd|th)? (?:of )?([a-z]+)\b(?:\.?,? (\d{4})\b)?)"};
  RE2 month_day_{R"(([a-z]+)\.? (\d\d?)(?:st|nd|rd|th)?\b(?:,? (\d{4})\b)?)"};
  RE2 month_{R"(([a-z]+)\b(?:(?:\.|,| of)? (\d{4})\b)?)"};
  RE2 day_{R"((\d\d?)(?:st|nd|rd|th)?\b)"};
  RE2 range_gap_{" ?(?:-|–|to|through|until|and|or)(?: the)? ?"};
};

}  // namespace

std::optional<unsigned> month_number(std::string_view word) {
  constexpr auto names =
      std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july", "august",
                                       "september", "october", "november", "december"});
  for (unsigned month = 0; month < names.size(); ++month) {
    const std::string_view name = names.at(month);
    if (word == name || ((word.size() == 3 || word == "sept") && name.starts_with(word))) return month + 1;
  }
  return std::nullopt;
}

std::vector<Dates> find_dates(std::string_view sentence) { return Scanner{sentence}.scan(); }

}  // namespace stipule::reading
