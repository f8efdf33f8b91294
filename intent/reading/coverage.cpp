#include "intent/reading/coverage.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <span>

namespace stipule::reading {

Coverage::Coverage(std::string_view sentence)
    : lower_sentence{lower_case(sentence)},
      words{words_of(lower_sentence)},
      stems_{stems_of(lower_sentence)},
      reach_(lower_sentence.size()) {}

void Coverage::mark(Stretch place) {
  for (std::size_t i = place.begin; i < place.end; ++i) reach_[i] = std::max(reach_[i], place.end);
}

bool Coverage::mark_words(std::string_view phrase) {
  const std::string plain = plain_words(phrase);
  bool any = false;
  for (const Stretch word : words_of(plain)) {
    if (is_digit(plain[word.begin])) continue;
    for (const Stretch place : find(word.of(plain))) {
      mark(place);
      any = any || !is_function_word(word.of(plain));
    }
  }
  return any;
}

bool Coverage::mark_numbers(std::string_view name, const std::vector<Quantity>& quantities) {
  static const RE2 digits{R"((\d+))"};
  std::string spelled = plain_words(name);
  RE2::GlobalReplace(&spelled, digits, R"( \1 )");
  bool any = false;
  for (const Quantity& own : quantities.empty() ? quantities : find_quantities(spelled)) {
    for (const Quantity& quantity : quantities) {
      if (own.unit_only || quantity.number != own.number) continue;
      mark(quantity.span);
      any = true;
    }
  }
  return any;
}

bool Coverage::touches(Stretch place) const {
  for (std::size_t i = place.begin; i < place.end; ++i) {
    if (reach_[i] != 0) return true;
  }
  return false;
}

bool Coverage::covers(Stretch place) const {
  const std::vector<Stretch> inner = words_of(place.of(lower_sentence));
  if (!inner.empty()) place = {place.begin + inner.front().begin, place.begin + inner.back().end};
  return reach_[place.begin] >= place.end;
}

std::vector<Stretch> Coverage::find(std::string_view phrase) const {
  const std::vector<std::string> wanted = stems_of(phrase);
  std::vector<Stretch> found;
  for (std::size_t i = 0; !wanted.empty() && i + wanted.size() <= stems_.size(); ++i) {
    if (std::ranges::equal(wanted, std::span{stems_}.subspan(i, wanted.size()))) {
      found.push_back({words[i].begin, words[i + wanted.size() - 1].end});
    }
  }
  return found;
}

std::vector<Stretch> Coverage::spare_words() const {
  std::vector<Stretch> spare = words;
  std::erase_if(spare, [&](Stretch word) {
    const std::string_view text = word.of(lower_sentence);
    return touches(word) || is_digit(text[0]) || is_function_word(text) || is_word_for_records(text);
  });
  return spare;
}

}  // namespace stipule::reading
