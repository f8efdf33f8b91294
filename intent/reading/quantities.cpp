// Finds numbers in digits or words, with their multiplier ("2.5k") and their unit ("90 seconds").
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

#include "intent/reading/mentions.hpp"
#include "intent/reading/units.hpp"

namespace stipule::reading {
namespace {

struct NumberWord {
  std::string_view word;
  double value;
};

// clang-format off
constexpr auto cardinals = std::to_array<NumberWord>({
    {"zero", 0}, {"one", 1}, {"two", 2}, {"three", 3}, {"four", 4}, {"five", 5}, {"six", 6},
    {"seven", 7}, {"eight", 8}, {"nine", 9}, {"ten", 10}, {"eleven", 11}, {"twelve", 12},
    {"thirteen", 13}, {"fourteen", 14}, {"fifteen", 15}, {"sixteen", 16}, {"seventeen", 17},
    {"eighteen", 18}, {"nineteen", 19}, {"twenty", 20}, {"thirty", 30}, {"forty", 40},
    {"fifty", 50}, {"sixty", 60}, {"seventy", 70}, {"eighty", 80}, {"ninety", 90}});
constexpr auto multipliers = std::to_array<NumberWord>({
    {"dozen", 12}, {"hundred", 100}, {"k", 1e3}, {"thousand", 1e3}, {"grand", 1e3},
    {"lakh", 1e5}, {"million", 1e6}, {"mil", 1e6}, {"mn", 1e6}, {"crore", 1e7}, {"bn", 1e9},
    {"billion", 1e9}, {"trillion", 1e12}});
constexpr auto prose_numbers = std::to_array<NumberWord>({
    {"once", 1}, {"twice", 2}, {"single", 1}, {"double", 2}, {"couple", 2},
    {"first", 1}, {"second", 2}, {"third", 3}, {"fourth", 4}, {"fifth", 5}, {"sixth", 6},
    {"seventh", 7}, {"eighth", 8}, {"ninth", 9}, {"tenth", 10}});
// clang-format on

std::optional<double> look_up(std::span<const NumberWord> table, std::string_view word) {
  const auto found = std::ranges::find(table, word, &NumberWord::word);
  return found == table.end() ? std::nullopt : std::optional{found->value};
}

class Scanner {
 public:
  explicit Scanner(std::string_view sentence) : text_{lower_case(sentence)} {}

  std::vector<Quantity> scan() {
    for (const Stretch atom : atoms(text_)) {
      if (atom.begin >= at_) {
        at_ = atom.begin;
        read_quantity(atom);
      }
    }
    return std::move(found_);
  }

 private:
  void read_quantity(Stretch atom) {
    Quantity quantity;
    const bool after_word = at_ > 0 && is_word_byte(text_[at_ - 1]);
    const bool negative = !after_word && take(minus_);
    std::string currency;
    take(currency_, &currency);
    const bool inside_name = after_word && text_[at_] == '.';  // "v1.2" holds no ".2"
    const bool starts_here = at_ < text_.size() && text_[at_] != '-' && text_[at_] != ' ';
    if (inside_name || !starts_here || (!read_digits(quantity) && !read_words(quantity))) {
      at_ = atom.end;
      read_lone_word(atom);
      return;
    }
    const double multiplier = read_multiplier(quantity, !currency.empty());
    const std::size_t number_end = at_;
    if (is_unit(next_word()) && currency.empty()) quantity.unit = take_word();
    if (quantity.unit.empty() && currency.empty() && take(currency_after_)) currency = "$";
    add_smaller_part(quantity);
    if (take(and_a_half_)) {
      quantity.number = number_text(number_value(quantity.number) + 0.5);
      quantity.unit = is_unit(next_word()) ? take_word() : quantity.unit;
    }
    quantity.unit = currency.empty() ? quantity.unit : "dollars";
    quantity.number.insert(0, negative ? "-" : "");
    quantity.span = {atom.begin, at_};
    share_with_range_start(quantity, multiplier);
    quantity.may_be_prose = quantity.may_be_prose || is_no_amount(quantity.span);
    found_.push_back(quantity);
    if (quantity.unit == "m" && at_ == number_end + 1) {
      // "8000m" is a length and "2m" may be millions: the model chooses by copying the "m" or not.
      found_.back().unit = ambiguous_m;
      found_.push_back({{atom.begin, number_end}, quantity.number, "metres", true, false});
    }
  }

  // "1 hour 30 minutes" and "5 feet 10 inches" are one amount, in the smaller unit.
  void add_smaller_part(Quantity& quantity) {
    const std::size_t before = at_;
    Quantity part;
    if (!quantity.unit.empty() && take(and_or_space_) && read_digits(part)) part.unit = take_word();
    const auto whole = is_unit(part.unit) ? convert(quantity, part.unit) : std::nullopt;
    const auto one = whole ? convert({.number = "1", .unit = quantity.unit}, part.unit) : std::nullopt;
    if (!whole || !one || number_value(*one) <= std::max(number_value(part.number), 1.0)) {
      at_ = before;
      return;
    }
    quantity.number = number_text(number_value(*whole) + number_value(part.number));
    quantity.unit = part.unit;
  }

  // The 5 of "4 out of 5", the minutes of "9:00", and the numbers of a list's points.
  [[nodiscard]] bool is_no_amount(Stretch span) const {
    const std::string before = text_.substr(0, span.begin);
    const bool is_point = RE2::PartialMatch(text_.substr(span.end, 2), *point_) && span.end - span.begin == 1 &&
                          before.find('(') == std::string::npos;
    return is_point || before.ends_with(" out of ") || (before.ends_with(":") && span.of(text_) == "00");
  }

  bool read_digits(Quantity& quantity) {
    if (!take(digits_, &quantity.number)) return false;
    std::erase(quantity.number, ',');
    while (quantity.number.size() > 1 && quantity.number[0] == '0' && quantity.number[1] != '.') {
      quantity.number.erase(0, 1);
    }
    quantity.number.insert(0, quantity.number[0] == '.' ? "0" : "");
    while (quantity.number.find('.') != std::string::npos &&
           (quantity.number.back() == '0' || quantity.number.back() == '.')) {
      quantity.number.pop_back();
    }
    return true;
  }

  bool read_words(Quantity& quantity) {
    if (std::string part, whole; take(part_of_, &part, &whole)) {
      at_ -= whole.size();
      quantity.number = part == "half" ? "0.5" : part == "quarter" ? "0.25" : "0.75";
      return true;
    }
    if (const std::size_t before = at_; is_unit(next_word()) && take(unit_and_a_half_)) {
      at_ = before;
      quantity.number = "1";
      return true;
    }
    if (next_word().size() > 2 && look_up(multipliers, next_word())) {  // "a thousand"
      quantity.number = "1";
      return true;
    }
    const std::optional<double> value = read_below_hundred();
    quantity.number = number_text(value.value_or(0));
    quantity.may_be_prose = value.value_or(0) <= 1;
    return value.has_value();
  }

  std::optional<double> read_below_hundred() {
    const std::optional<double> value = look_up(cardinals, next_word());
    if (!value) return std::nullopt;
    take_word();
    const double ones = look_up(cardinals, next_word()).value_or(0);
    if (*value < 20 || ones < 1 || ones > 9) return value;
    take_word();
    return *value + ones;
  }

  double read_multiplier(Quantity& quantity, bool is_money) {
    double product = 1;
    while (const auto factor =
               is_money && next_word() == "m" ? std::optional{1e6} : look_up(multipliers, next_word())) {
      take_word();
      product *= *factor;
      double value = number_value(quantity.number) * *factor;
      if (*factor == 100) {  // "two hundred and fifty"
        const std::size_t before = at_;
        take(and_);
        const std::optional<double> rest = read_below_hundred();
        const bool belongs = rest && next_word() != "hundred";
        value += belongs ? *rest : 0;
        at_ = belongs ? at_ : before;
      }
      if (*factor >= 1000) value += read_smaller_words(*factor);
      quantity.number = number_text(value);
      quantity.may_be_prose = false;
    }
    return product;
  }

  // The "five hundred" of "two thousand five hundred".
  double read_smaller_words(double below) {
    const std::size_t before = at_;
    Quantity rest{.number = number_text(read_below_hundred().value_or(0))};
    const bool is_scaled = rest.number != "0" && read_multiplier(rest, false) > 1;
    if (is_scaled && number_value(rest.number) < below) return number_value(rest.number);
    at_ = before;
    return 0;
  }

  void read_lone_word(Stretch atom) {
    const std::string word{atom.of(text_)};
    if (const auto value = look_up(prose_numbers, word)) {
      found_.push_back({atom, number_text(*value), "", true, false});
    }
    if (const auto month = month_number(word)) found_.push_back({atom, std::to_string(*month), "", true, false});
    if (word.size() > 2 && !word.ends_with('s') && is_unit(word)) found_.push_back({atom, "1", word, true, true});
  }

  // In "2 to 5 million" and "between 2 and 5 minutes" the last words count for both numbers.
  void share_with_range_start(Quantity& end, double multiplier) {
    if (found_.empty()) return;
    Quantity& start = found_.back();
    const std::string_view before = std::string_view{text_}.substr(0, start.span.begin);
    const std::string_view gap = Stretch{start.span.end, end.span.begin}.of(text_);
    if (!RE2::FullMatch(std::string{gap}, *range_gap_) && !(gap == " and " && before.ends_with("between "))) return;
    if (!start.unit.empty()) {
      end.unit = end.unit.empty() && !start.unit_only ? start.unit : end.unit;
    } else {
      start.unit = end.unit;
    }
    const double scaled = number_value(start.number) * multiplier;
    if (multiplier > 1 && scaled <= number_value(end.number)) start.number = number_text(scaled);
  }

  template <typename... Captures>
  bool take(const LazyRE2& pattern, Captures... captures) {
    re2::StringPiece rest{text_};
    rest.remove_prefix(at_);
    const bool matched = RE2::Consume(&rest, *pattern, captures...);
    at_ = text_.size() - rest.size();
    return matched;
  }

  std::string take_word() {
    std::string word;
    take(word_, &word);
    if (word.starts_with("°") || word.starts_with("degrees "))
      return word.ends_with('f') || word.ends_with('t') ? "°f" : "°c";
    return word;
  }

  std::string next_word() {
    const std::size_t before = at_;
    std::string word = take_word();
    at_ = before;
    return word;
  }

  std::string text_;
  std::size_t at_ = 0;
  std::vector<Quantity> found_;
  static inline const LazyRE2 minus_{"-|−|minus |negative "};
  static inline const LazyRE2 currency_{R"((\$|€|£|(?:usd|eur|gbp)\b) ?)"};
  static inline const LazyRE2 currency_after_{R"( ?(?:€|£|\$)\B)"};
  static inline const LazyRE2 digits_{R"(((?:\d{1,3}(?:,\d{3})+\b|\d+)(?:\.\d+)?|\.\d+))"};
  static inline const LazyRE2 word_{R"([ -]?(km/h|(?:°|degrees )(?:celsius|fahrenheit|[cf])\b|[a-z]+\b|%))"};
  static inline const LazyRE2 part_of_{
      R"((half|quarter|three quarters)(?:(?: of)? an?\b|([ -](?:hour|year|million))\b))"};
  static inline const LazyRE2 unit_and_a_half_{"[a-z]+ and a half"};
  static inline const LazyRE2 and_{R"( and\b)"};
  static inline const LazyRE2 and_or_space_{" and |,? "};
  static inline const LazyRE2 point_{R"(^\) )"};
  static inline const LazyRE2 and_a_half_{R"( and a half\b)"};
  static inline const LazyRE2 range_gap_{" ?(?:-|–|to|through|or) ?"};
};

}  // namespace

std::vector<Quantity> find_quantities(std::string_view sentence) { return Scanner{sentence}.scan(); }

std::string number_text(double value) { return fmt::format("{:.15g}", value); }

double number_value(std::string_view text) {
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace stipule::reading
