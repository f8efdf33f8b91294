#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "intent/meaning/basis.hpp"
#include "intent/reading/units.hpp"

namespace stipule {
namespace {

using namespace reading;

struct NumberWords {
  double value;
  std::string_view words;
};

// A general model reads more than `find_quantities` does: parts, and the small numbers of the larger languages.
constexpr auto other_numbers = std::to_array<NumberWords>({
    {0.5, "half"},
    {50, "half"},
    {0.25, "quarter"},
    {25, "quarter"},
    {100, "full|fully|perfect|hundert|cien|cento|cem|honderd"},
    {2, "zwei|deux|dos|due|dois|duas|twee|pair|both"},
    {3, "drei|trois|tres|tre|três|drie|thrice|triple"},
    {4, "vier|quatre|cuatro|quattro|quatro"},
    {5, "fünf|cinq|cinco|cinque|vijf"},
    {6, "sechs|seis|sei|zes"},
    {7, "sieben|sept|siete|sette|sete|zeven"},
    {8, "acht|huit|ocho|otto|oito"},
    {9, "neun|neuf|nueve|nove|negen"},
    {10, "zehn|dix|diez|dieci|dez|tien"},
    {20, "zwanzig|vingt|veinte|venti|vinte|twintig"},
    {1000, "tausend|mille|mil|duizend"},
});

void add_quantity(const Evidence& evidence, const Quantity& quantity, const std::string& unit,
                  std::vector<Reading>& readings) {
  const std::string& lower = evidence.coverage.lower_sentence;
  const double written = number_value(quantity.number);
  // "8000m" may be a length, but "2M" is millions.
  if (quantity.unit == "metres" && evidence.sentence.substr(quantity.span.end, 1) == "M") return;
  static const RE2 negative{R"(\b(?:below zero|los[st]|drop|down|fell|fall|debt|overdra|south|west|decreas))"};
  const bool may_be_negative = RE2::PartialMatch(lower, negative);
  const std::string_view bound = stated_bound(lower, quantity.span);
  for (const double value : fair_values(quantity, unit)) {
    readings.push_back({quantity.span, value, value != written, bound});
    if (may_be_negative) readings.push_back({quantity.span, -value, value != written});
  }
  const std::string after = lower.substr(quantity.span.end, 4);
  const auto add = [&](double value) { readings.push_back({quantity.span, value, true}); };
  if (after.starts_with("xx")) {
    add(written * 100);
    add(written * 100 + 99);
  }
  if (quantity.span.of(lower).ends_with("0s")) {  // "the 40s" are no seconds
    for (const double century : {0, 1900, 2000}) {
      add(century + written);
      add(century + written + 9);
    }
  }
  if (after.starts_with("pm") || after.starts_with(" pm")) add(written + 12);
  if (after.starts_with(":")) add(written);
  if (after == "b" || after.starts_with("b ")) add(written * 1e9);
  // "100,200,300" may be a list.
  const std::string_view words = quantity.span.of(lower);
  for (const Stretch group : std::ranges::count(words, ',') > 1 ? words_of(words) : std::vector<Stretch>{})
    add(number_value(group.of(words)));
}

// "1.200,50" and "1 200", which English reads as other numbers.
void add_continental(const std::string& lower, std::vector<Reading>& readings) {
  re2::StringPiece rest{lower};
  const RE2 number{R"(\b(\d{1,3}(?:[. ']\d{3})+(?:,\d+)?|\d+,\d{1,2})\b)"};
  for (std::string digits; RE2::FindAndConsume(&rest, number, &digits);) {
    const std::size_t end = lower.size() - rest.size();
    const Stretch span{end - digits.size(), end};
    std::erase_if(digits, [](char c) { return c != ',' && !is_digit(c); });
    std::ranges::replace(digits, ',', '.');
    readings.push_back({span, number_value(digits)});
  }
}

bool is_described(const Field& field, double number) {
  const std::vector<Quantity> described = find_quantities(field.description + " " + join(field.examples, " "));
  return std::ranges::any_of(described, [&](const Quantity& q) { return number_value(q.number) == number; });
}

}  // namespace

int edge_of(std::string_view comparison) {
  return comparison == ">" || comparison == "<=" ? 1 : comparison == ">=" || comparison == "<" ? -1 : 0;
}

Basis against_bound(std::string_view stated, std::string_view comparison, int edge) {
  if (edge_of(stated) == 0) return Basis::stated;
  if (edge_of(stated) != edge) return Basis::wrong_bound;
  return stated.front() == comparison.front() ? Basis::stated : Basis::opposite;
}

const std::vector<Reading>& readings_of(Evidence& evidence, const std::string& unit) {
  const auto [known, is_new] = evidence.readings.try_emplace(unit);
  std::vector<Reading>& readings = known->second;
  if (!is_new) return readings;
  // The first that fits is taken, so "first" and "year" come after the numbers that are plainly meant.
  for (const bool prose : {false, true}) {
    for (const Quantity& quantity : evidence.quantities) {
      if (quantity.may_be_prose == prose) add_quantity(evidence, quantity, unit, readings);
    }
  }
  add_continental(evidence.coverage.lower_sentence, readings);
  for (const Stretch word : evidence.coverage.words) {
    const std::string bounded = "|" + std::string{word.of(evidence.coverage.lower_sentence)} + "|";
    for (const auto& [value, words] : other_numbers) {
      if (("|" + std::string{words} + "|").find(bounded) != std::string::npos) readings.push_back({word, value, true});
    }
  }
  return readings;
}

Finding number_basis(Evidence& evidence, const Field& field, const Test& test, double number) {
  const std::string_view comparison = info(test.op).text;
  const int edge = edge_of(comparison);
  // Among integers, `>= 51` is `> 50`: the same division, seen from the number on its other side.
  const double neighbour = test.of_size || field.kind == Kind::integer ? number + edge : number;

  Finding best{Basis::none};
  for (const Reading& reading : readings_of(evidence, test.of_size ? "" : unit_of(field))) {
    // A conversion may be rounded, as 2 lb is to 0.907 kg, and its edge is then anywhere.
    const bool is_exact = !reading.is_converted || reading.value == std::round(reading.value);
    const auto fits = [&](double value) {
      return std::abs(value - reading.value) <= (is_exact ? 1e-12 : 0.004) * std::abs(reading.value);
    };
    if (!fits(number) && (!fits(neighbour) || reading.bound == "=")) continue;
    const int seen = !is_exact ? edge_of(reading.bound) : fits(number) ? edge : -edge;
    const Basis basis = against_bound(reading.bound, comparison, seen);
    // Each use of a number accounts for one mention, so "2 beds and 2 baths" needs two tests.
    const bool is_fresher =
        basis == best.basis && evidence.coverage.touches(*best.place) && !evidence.coverage.touches(reading.span);
    if (basis < best.basis || is_fresher) best = {basis, reading.span};
  }
  if (best.place) {
    evidence.coverage.mark(*best.place);
    return best;
  }
  const bool is_weekday = number >= 0 && number <= 12 && speaks_of_calendar(evidence.coverage.lower_sentence);
  const bool is_small = number == 0 || number == 1 || neighbour == 1;
  const bool is_implied = is_small || is_weekday || is_described(field, number) || is_described(field, neighbour);
  return {is_implied ? Basis::implied : Basis::none};
}

}  // namespace stipule
