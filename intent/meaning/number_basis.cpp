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
  if (after == "b" || after.starts_with("b ")) add(written * 1e9);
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

const std::vector<Reading>& readings_of(Evidence& evidence, const std::string& unit) {
  const auto [known, is_new] = evidence.readings.try_emplace(unit);
  std::vector<Reading>& readings = known->second;
  if (!is_new) return readings;
  for (const Quantity& quantity : evidence.quantities) add_quantity(evidence, quantity, unit, readings);
  add_continental(evidence.coverage.lower_sentence, readings);
  for (const Stretch word : evidence.coverage.words) {
    const std::string bounded = "|" + std::string{word.of(evidence.coverage.lower_sentence)} + "|";
    for (const auto& [value, words] : other_numbers) {
      if (("|" + std::string{words} + "|").find(bounded) != std::string::npos) readings.push_back({word, value, true});
    }
  }
  return readings;
}

bool is_described(const Field& field, double number) {
  const std::vector<Quantity> described = find_quantities(field.description + " " + join(field.examples, " "));
  return std::ranges::any_of(described, [&](const Quantity& q) { return number_value(q.number) == number; });
}

}  // namespace

int edge_of(std::string_view comparison) {
  return comparison == ">" || comparison == "<=" ? 1 : comparison == ">=" || comparison == "<" ? -1 : 0;
}

Basis number_basis(Evidence& evidence, const Field& field, const Test& test, double number) {
  const bool is_whole = test.of_size || field.kind == Kind::integer;
  const int edge = edge_of(info(test.op).text);
  // Among integers, `>= 51` is `> 50`: the same division, seen from the number on its other side.
  const double neighbour = is_whole ? number + edge : number;
  const std::string& lower = evidence.coverage.lower_sentence;

  Basis basis = Basis::none;
  for (const Reading& reading : readings_of(evidence, test.of_size ? "" : unit_of(field))) {
    // A conversion may be rounded, as 2 lb is to 0.907 kg.
    const bool is_round = reading.value == std::round(reading.value);
    const double slack = !reading.is_converted || is_round ? 1e-12 : 0.004;
    const auto fits = [&](double value) { return std::abs(value - reading.value) <= slack * std::abs(reading.value); };
    if (!fits(number) && !fits(neighbour)) continue;
    evidence.coverage.mark(reading.span);
    const bool is_held_to_bound = !reading.bound.empty() && edge != 0 && is_round;
    const bool same_edge = edge_of(reading.bound) == (fits(number) ? edge : -edge);
    basis = std::min(basis, !is_held_to_bound                                     ? Basis::stated
                            : !same_edge                                          ? Basis::wrong_edge
                            : reading.bound.front() != info(test.op).text.front() ? Basis::opposite
                                                                                  : Basis::stated);
  }
  if (basis != Basis::none) return basis;
  const bool is_weekday = number >= 0 && number <= 7 && speaks_of_calendar(lower);
  const bool is_small = number == 0 || number == 1 || neighbour == 1;
  return is_small || is_weekday || is_described(field, number) || is_described(field, neighbour) ? Basis::implied
                                                                                                 : Basis::none;
}

}  // namespace stipule
