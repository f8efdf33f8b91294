#include "intent/local/vocabulary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "intent/reading/units.hpp"
#include "validator/json.hpp"

namespace stipule::local {
namespace {

Operand plain(std::string words, const std::string& meaning, std::vector<Stretch> sources = {}) {
  return {std::move(words), meaning, meaning, std::move(sources), true};
}

// Two names can have the same plain words (`a_b`, `aB`); later ones get a number.
std::string unique(const std::string& words, std::set<std::string>& taken) {
  std::string candidate = words.empty() ? "blank" : words;
  for (int n = 2; !taken.insert(candidate).second; ++n) {
    candidate = one_line(fmt::format("{} {}", words, n));
  }
  return candidate;
}

std::vector<std::string> spell_values(const Field& field) {
  // Sentences keep the capitals of "EU" and "APAC", but not those of "IN_PROGRESS".
  const bool codes = std::ranges::all_of(field.values, [](const auto& v) { return v.size() <= 4; });
  std::set<std::string> taken;
  std::vector<std::string> spelled;
  for (std::string value : field.values) {
    std::ranges::replace_if(
        value, [](char c) { return c == '_' || c == '|' || c == '"'; }, ' ');
    spelled.push_back(unique(one_line(codes ? value : lower_case(value)), taken));
  }
  return spelled;
}

// Keeps one operand for each phrase, and none for a phrase that could mean two things.
std::vector<Operand> unambiguous(const std::vector<Operand>& operands) {
  std::vector<Operand> kept;
  std::map<std::string, std::size_t> places;
  std::set<std::string> ambiguous;
  for (const Operand& operand : operands) {
    const auto [place, is_new] = places.emplace(operand.words, kept.size());
    if (is_new) {
      kept.push_back(operand);
    } else if (Operand& same = kept[place->second]; same.first == operand.first) {
      same.sources.insert(same.sources.end(), operand.sources.begin(), operand.sources.end());
    } else {
      ambiguous.insert(operand.words);
    }
  }
  std::erase_if(kept, [&](const Operand& operand) { return ambiguous.contains(operand.words); });
  return kept;
}

// The model may write "200" for "200 euros", or "a dollar" for "dollar".
void add_bare_spellings(std::vector<Operand>& operands) {
  for (const Operand& operand : std::vector{operands}) {
    const std::size_t begin = operand.words.find_first_of("0123456789");
    const std::size_t end = operand.words.find_last_of("0123456789") + 1;
    const std::string digits = begin == std::string::npos ? "" : operand.words.substr(begin, end - begin);
    for (const std::string& words : {digits, begin == std::string::npos ? "a " + operand.words : digits + "+"}) {
      if (!words.empty() && std::ranges::find(operands, words, &Operand::words) == operands.end())
        operands.emplace_back(operand).words = words;
    }
  }
}

std::vector<Operand> numbers(const Vocabulary& vocabulary, std::string_view unit, bool holds_months = false) {
  std::vector<Operand> operands;
  for (const Quantity& quantity : vocabulary.quantities) {
    const std::string words{quantity.span.of(vocabulary.sentence)};
    if (month_number(lower_case(words)) && !holds_months) continue;
    const bool is_decade = words.size() == 5 && words.ends_with("0s") && words[0] <= '2';
    if (is_decade && unit.empty()) {
      const std::string last = number_text(number_value(quantity.number) + 9);
      operands.push_back({words, quantity.number, last, {quantity.span}, true});
    } else if (const std::string_view rest = std::string_view{vocabulary.sentence}.substr(quantity.span.end);
               words.size() == 1 && rest.starts_with("xx")) {  // a class of status codes
      operands.push_back({words + "xx", words + "00", words + "99", {quantity.span}, true});
    } else if (const std::optional<std::string> number = convert(quantity, unit)) {
      operands.push_back(plain(words, *number, {quantity.span}));
    }
  }
  add_bare_spellings(operands);
  // "No refills" and "several authors" need numbers that the sentence does not hold.
  for (const char* number : {"0", "1"}) {
    if (std::ranges::find(operands, number, &Operand::words) == operands.end()) {
      operands.push_back(plain(number, number));
    }
  }
  return operands;
}

std::vector<Operand> times(const Vocabulary& vocabulary, bool whole_days) {
  std::vector<Operand> operands;
  const auto add_named = [&](const std::string& words, const std::string& meaning) {
    operands.push_back(plain(words, meaning, find_phrase(lower_case(vocabulary.sentence), words)));
  };
  add_named("now", "now");
  add_named("today", "now/d");
  add_named("yesterday", "now-1d/d");
  add_named("tomorrow", "now+1d/d");
  for (const auto& [name, step] : {std::pair{"week", 'w'}, {"month", 'M'}, {"year", 'y'}}) {
    add_named(fmt::format("this {}", name), fmt::format("now/{}", step));
    add_named(fmt::format("last {}", name), fmt::format("now-1{0}/{0}", step));
    add_named(fmt::format("next {}", name), fmt::format("now+1{0}/{0}", step));
  }
  for (const Quantity& quantity : vocabulary.quantities) {
    if (const std::optional<std::string> step = time_step(quantity, whole_days)) {
      for (const char sign : {'-', '+'}) {
        operands.push_back(plain(fmt::format("now {} {}", sign, quantity.span.of(vocabulary.sentence)),
                                 fmt::format("now{}{}", sign, *step), {quantity.span}));
      }
    }
  }
  for (const Dates& period : vocabulary.dates) {
    operands.push_back({std::string{period.span.of(vocabulary.sentence)},
                        json_string(period.first),
                        json_string(period.last),
                        {period.span},
                        true});
  }
  return operands;
}

// The model may copy the sentence's "Hip Hop" for the value `hiphop`.
void add_sentence_spellings(const std::string& sentence, std::vector<Operand>& values) {
  const std::vector<Stretch> words = words_of(sentence);
  const std::vector<Operand> listed = values;
  for (std::size_t first = 0; first < words.size(); ++first) {
    for (std::size_t last = first; last < std::min(first + 3, words.size()); ++last) {
      const std::string said{Stretch{words[first].begin, words[last].end}.of(sentence)};
      const std::string letters = letters_and_digits(said);
      for (const Operand& value : listed) {
        if (letters == letters_and_digits(value.words) &&
            std::ranges::find(values, said, &Operand::words) == values.end())
          values.emplace_back(value).words = said;
      }
    }
  }
}

std::vector<Operand> literals(const Vocabulary& vocabulary, const Term& term) {
  std::vector<Operand> operands;
  switch (term.field->kind) {
    case Kind::boolean: return {plain("true", "true"), plain("false", "false")};
    case Kind::integer:
    case Kind::number: return numbers(vocabulary, unit_of(*term.field), term.words.ends_with("month"));
    case Kind::timestamp:
    case Kind::date: return times(vocabulary, term.field->kind == Kind::date);
    case Kind::enumeration:
      for (std::size_t i = 0; i < term.values.size(); ++i) {
        operands.push_back(plain(term.values[i], json_string(term.field->values[i])));
      }
      add_sentence_spellings(vocabulary.sentence, operands);
      break;
    case Kind::string: break;
  }
  return operands;
}

bool comparable(Kind a, Kind b) {
  const auto numeric = [](Kind kind) { return kind == Kind::integer || kind == Kind::number; };
  return a == b || (numeric(a) && numeric(b));
}

bool comparable(const Field& a, const Field& b) {
  return &a != &b && !a.list && !b.list && a.kind != Kind::boolean && comparable(a.kind, b.kind) &&
         a.values == b.values && (a.unit == b.unit || a.unit.empty() || b.unit.empty());
}

}  // namespace

Vocabulary::Vocabulary(const Schema& schema, std::string_view text)
    : sentence{one_line(text)}, quantities{find_quantities(sentence)}, dates{find_dates(sentence)} {
  std::set<std::string> taken{"cannot", "not"};
  for (const Field& field : schema.fields()) {
    terms.push_back({&field, unique(plain_words(field.name), taken), spell_values(field), {}});
  }
  for (Term& term : terms) {
    std::vector<Operand> operands = literals(*this, term);
    for (const Term& other : terms) {
      if (comparable(*term.field, *other.field)) {
        const std::string name = field_syntax(*other.field);
        operands.push_back({other.words, name, name, {}, false});
      }
    }
    for (const Param& param : schema.params()) {
      if (comparable(term.field->kind, param.kind) && !(param.list && term.field->list)) {
        operands.push_back({":" + plain_words(param.name), ":" + param.name, ":" + param.name, {}, false, param.list});
      }
    }
    term.operands = unambiguous(operands);
  }
  counts = unambiguous(numbers(*this, ""));
  std::erase_if(counts, [](const Operand& count) { return !std::ranges::all_of(count.first, is_digit); });
}

std::string field_syntax(const Field& field) {
  std::string quoted = "`";
  for (const char c : field.name) {
    quoted.append(c == '`' ? 2 : 1, c);
  }
  return quoted + "`";
}

}  // namespace stipule::local
