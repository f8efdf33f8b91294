#include "intent/reading/units.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace stipule::reading {
namespace {

// Months have no fixed length, so they convert only to years.
enum class Measure : std::uint8_t { time, months, size, money, length, mass, volume, power, share, speed, heat };

struct Unit {
  std::string_view spellings;
  Measure measure;
  double size;
  char step = 0;  // in date maths
  int steps = 1;
  double zero = 0;  // what it reads where the measure's first unit reads 0

  [[nodiscard]] bool is_spelled(std::string_view word) const {
    return spellings.find(" " + std::string{word} + " ") != std::string_view::npos;
  }
};

constexpr double kibi = 1024;
constexpr auto units = std::to_array<Unit>({
    {" ns nanosecond nanoseconds ", Measure::time, 1e-9},
    {" microsecond microseconds micros ", Measure::time, 1e-6},
    {" ms msec msecs millisecond milliseconds millis ", Measure::time, 1e-3},
    {" s sec secs second seconds ", Measure::time, 1, 's'},
    {" km kilometre kilometres kilometer kilometers ", Measure::length, 1000},
    {" m m? metre metres meter meters ", Measure::length, 1},
    {" cm centimetre centimetres centimeter centimeters ", Measure::length, 0.01},
    {" mm millimetre millimetres millimeter millimeters ", Measure::length, 0.001},
    {" mi mile miles ", Measure::length, 1609.344},
    {" yd yard yards ", Measure::length, 0.9144},
    {" ft foot feet ", Measure::length, 0.3048},
    {" inch inches ", Measure::length, 0.0254},
    {" m m? min mins minute minutes ", Measure::time, 60, 'm'},
    {" h hr hrs hour hours ", Measure::time, 3600, 'h'},
    {" d day days ", Measure::time, 86400, 'd'},
    {" w wk wks week weeks ", Measure::time, 604800, 'w'},
    {" fortnight fortnights ", Measure::time, 1209600, 'w', 2},
    {" mo month months ", Measure::months, 1, 'M'},
    {" y yr yrs year years ", Measure::months, 12, 'y'},
    {" decade decades ", Measure::months, 120, 'y', 10},
    {" byte bytes ", Measure::size, 1},
    {" kb kilobyte kilobytes ", Measure::size, 1e3},
    {" mb meg megs megabyte megabytes ", Measure::size, 1e6},
    {" gb gig gigs gigabyte gigabytes ", Measure::size, 1e9},
    {" tb terabyte terabytes ", Measure::size, 1e12},
    {" kib ", Measure::size, kibi},
    {" mib ", Measure::size, kibi* kibi},
    {" gib ", Measure::size, kibi* kibi* kibi},
    {" tib ", Measure::size, kibi* kibi* kibi* kibi},
    {" cent cents pence ", Measure::money, 1},
    {" dollar dollars usd bucks euro euros eur pound pounds gbp quid ", Measure::money, 100},
    {" mg milligram milligrams ", Measure::mass, 0.001},
    {" g gram grams ", Measure::mass, 1},
    {" kg kilo kilos kilogram kilograms ", Measure::mass, 1000},
    {" lb lbs pound pounds ", Measure::mass, 453.59237},
    {" oz ounce ounces ", Measure::mass, 28.349523125},
    {" tonne tonnes ", Measure::mass, 1e6},
    {" µl microlitre microlitres microliter microliters ", Measure::volume, 0.001},
    {" hl hectolitre hectolitres hectoliter hectoliters ", Measure::volume, 1e5},
    {" ml millilitre millilitres milliliter milliliters ", Measure::volume, 1},
    {" litre litres liter liters ", Measure::volume, 1000},
    {" w watt watts ", Measure::power, 1},
    {" kw kilowatt kilowatts ", Measure::power, 1e3},
    {" mw megawatt megawatts ", Measure::power, 1e6},
    {" % percent pct ", Measure::share, 1},
    {" fraction ", Measure::share, 100},
    {" km/h kph kmh ", Measure::speed, 1},
    {" mph ", Measure::speed, 1.609344},
    {" celsius °c ", Measure::heat, 1},
    {" fahrenheit °f ", Measure::heat, 5.0 / 9, 0, 1, 32},
});

const Unit* find_unit(std::string_view word, std::optional<Measure> measure = std::nullopt) {
  for (const Unit& unit : units) {
    if (unit.is_spelled(word) && unit.measure == measure.value_or(unit.measure)) return &unit;
  }
  return nullptr;
}

std::vector<double> fair_ratios(const Unit& from, const Unit& to) {
  constexpr double day = 86400;
  const double ratio = from.size / to.size;
  if (from.measure == Measure::months && to.measure == Measure::time) {
    return {ratio * 30 * day, ratio * 31 * day, ratio * 365 * day / 12};
  }
  if (from.measure != to.measure || from.zero != to.zero) return {};
  if (from.measure == Measure::size) return {ratio, std::pow(kibi, std::round(std::log10(ratio) / 3))};
  return {ratio};
}

bool is_field_unit(std::string_view word) { return is_unit(word) || word == "millions" || word == "thousands"; }

}  // namespace

bool is_unit(std::string_view word) { return find_unit(word) != nullptr; }

std::string unit_of(const Field& field) {
  if (const std::string unit = lower_case(field.unit); !unit.empty()) return unit.ends_with(" cents") ? "cents" : unit;
  const std::string description = lower_case(field.description);
  if (RE2::PartialMatch(description, R"(\b(?:fraction|0(?:\.0)? ?(?:to|and|-|\.\.) ?1(?:\.0)?)(?:$|[^\d.,]))")) {
    return "fraction";
  }
  std::string word;
  if (RE2::PartialMatch(description, R"(\bin ([a-z]+))", &word) && is_field_unit(word)) return word;
  const std::string name = plain_words(field.name);
  word = name.substr(name.rfind(' ') + 1);
  // A field named `year` or `start_hour` holds a point in time, not a length of it.
  const bool is_point = RE2::FullMatch(word, "year|month|week|day|hour|minute|second");
  return is_field_unit(word) && !is_point ? word : "";
}

std::optional<std::string> convert(const Quantity& quantity, std::string_view unit) {
  const double value = number_value(quantity.number);
  for (const Unit& to : units) {  // "w" is weeks or watts, and "pounds" money or mass
    const Unit* from = to.is_spelled(unit) ? find_unit(quantity.unit, to.measure) : nullptr;
    if (from != nullptr)
      return from == &to ? quantity.number : number_text((value - from->zero) * from->size / to.size + to.zero);
  }
  if (unit == "millions" || unit == "thousands") {
    const double scale = unit == "millions" ? 1e6 : 1e3;
    const double meant = quantity.unit == ambiguous_m ? value * 1e6 : value;
    return std::abs(meant) >= scale / 10 ? number_text(meant / scale) : quantity.number;
  }
  if (quantity.unit == ambiguous_m) return number_text(value * 1e6);
  // "50 cents" is not 50 of whatever currency a plain price is in.
  const bool other_measure = is_unit(unit) ? !quantity.unit.empty() : quantity.unit == "cents";
  return other_measure || quantity.unit_only ? std::nullopt : std::optional{quantity.number};
}

std::vector<double> fair_values(const Quantity& quantity, std::string_view unit) {
  const double value = number_value(quantity.number);
  std::vector<double> values;
  if (const std::optional<std::string> exact = convert(quantity, unit)) values.push_back(number_value(*exact));
  if (quantity.unit.empty() && (unit == "cents" || unit == "%" || unit == "percent")) values.push_back(value * 100);
  if (quantity.unit.empty() && unit == "fraction") values.push_back(value / 100);
  if (quantity.unit == "cents" && !is_unit(unit)) return {value / 100};
  if (quantity.unit == ambiguous_m && !is_unit(unit)) return values;
  for (const Unit& from : units) {
    // A price with no unit is in whole money.
    if (!from.is_spelled(quantity.unit) || (from.measure == Measure::money && !is_unit(unit))) continue;
    for (const Unit& to : units) {
      if (is_unit(unit) && !to.is_spelled(unit)) continue;
      for (const double ratio : fair_ratios(from, to)) values.push_back(value * ratio);
    }
  }
  if (values.empty() && !is_unit(unit)) values.push_back(value);
  return values;
}

std::optional<std::string> time_step(const Quantity& quantity, bool whole_days) {
  const Unit* unit = find_unit(quantity.unit, Measure::time);
  unit = unit != nullptr ? unit : find_unit(quantity.unit, Measure::months);
  if (unit == nullptr || unit->step == 0) return std::nullopt;
  double count = number_value(quantity.number) * unit->steps;
  char step = unit->step;
  if (count != std::floor(count)) {  // "half an hour", "1.5 years"
    const bool months = unit->measure == Measure::months;
    count = number_value(quantity.number) * unit->size / (months ? 1 : 60);
    step = months ? 'M' : 'm';
  }
  const bool too_fine = whole_days && (step == 's' || step == 'm' || step == 'h');
  if (count != std::floor(count) || count < 1 || count > 1e6 || too_fine) return std::nullopt;
  return number_text(count) + step;
}

}  // namespace stipule::reading
