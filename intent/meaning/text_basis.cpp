#include <re2/re2.h>

#include <algorithm>

#include "intent/meaning/basis.hpp"
#include "stipule/pattern.hpp"

namespace stipule {
namespace {

using namespace reading;

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

// "Canada" is in "Canadian", but "SPRING20" is not in "SPRING25".
bool mark_word(Evidence& evidence, const std::string& word) {
  const std::string& lower = evidence.coverage.lower_sentence;
  std::vector<Stretch> places = evidence.coverage.find(word);
  const bool may_inflect = word.size() >= 5 && std::ranges::none_of(word, is_digit);
  for (const Stretch place : evidence.coverage.words) {
    const std::string_view said = place.of(lower);
    // Some scripts put no spaces between words.
    const bool holds = !is_ascii(word) && fold_case(said).find(fold_case(word)) != std::string::npos;
    if (holds || (may_inflect && said.starts_with(word.substr(0, word.size() - 1)))) places.push_back(place);
  }
  for (const Stretch place : places) evidence.coverage.mark(place);
  return !places.empty();
}

// Wherever it stands, but not as part of a longer number.
bool mark_verbatim(Evidence& evidence, const std::string& text) {
  const std::string& lower = evidence.coverage.lower_sentence;
  const auto joins = [&](std::size_t at) {
    return at > 0 && at < lower.size() && is_word_byte(lower[at - 1]) && is_word_byte(lower[at]) &&
           is_digit(lower[at - 1]) == is_digit(lower[at]);
  };
  bool any = false;
  for (std::size_t at = 0; !text.empty() && (at = lower.find(text, at)) != std::string::npos; ++at) {
    if (joins(at) || joins(at + text.size())) continue;
    evidence.coverage.mark({at, at + text.size()});
    any = true;
  }
  return any;
}

}  // namespace

Evidence::Evidence(std::string_view text)
    : sentence{one_line(text)},
      quantities{find_quantities(sentence)},
      dates{find_dates(sentence)},
      coverage{sentence} {}

bool mark_mentions(Evidence& evidence, std::string_view name) {
  const bool by_words = evidence.coverage.mark_words(name);
  const bool by_numbers = evidence.coverage.mark_numbers(name, evidence.quantities);
  return mark_verbatim(evidence, lower_case(name)) || by_words || by_numbers;
}

Basis text_basis(Evidence& evidence, const Field& field, const std::string& text) {
  const std::string lower = lower_case(one_line(text));
  if (mark_verbatim(evidence, lower)) return Basis::stated;
  bool any_said = false;
  bool any_made_up = false;
  for (const Stretch place : words_of(lower)) {
    const std::string word{place.of(lower)};
    const bool said = mark_word(evidence, word);
    any_said = any_said || said;
    // "A gmail address" ends in `gmail.com`.
    any_made_up = any_made_up || (!said && !RE2::FullMatch(word, "com|org|net|www|https?"));
  }
  if (any_said && !any_made_up) return Basis::stated;
  const std::string described = lower_case(field.description + " " + join(field.examples, " "));
  return words_of(lower).empty() || !find_phrase(described, lower).empty() ? Basis::implied : Basis::none;
}

}  // namespace stipule
