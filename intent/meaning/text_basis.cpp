#include <re2/re2.h>

#include <algorithm>

#include "intent/meaning/basis.hpp"
#include "stipule/pattern.hpp"

namespace stipule {
namespace {

using namespace reading;

// Wherever it stands, but not as part of a longer word or code.
std::vector<Stretch> find_verbatim(const std::string& lower, const std::string& text) {
  const auto joins = [&](std::size_t at) {
    return at > 0 && at < lower.size() && is_word_byte(lower[at - 1]) && is_word_byte(lower[at]);
  };
  std::vector<Stretch> places;
  for (std::size_t at = 0; !text.empty() && (at = lower.find(text, at)) != std::string::npos; ++at) {
    if (!joins(at) && !joins(at + text.size())) places.push_back({at, at + text.size()});
  }
  return places;
}

// "Canadian" is a form of "Canada" and "shipping" of "ship", but "Nigeria" is none of "Niger".
bool is_form_of(std::string_view said, const std::string& word) {
  // Some scripts put no spaces between words.
  if (std::ranges::any_of(word, [](char c) { return static_cast<unsigned char>(c) >= 0x80; }))
    return fold_case(said).find(fold_case(word)) != std::string::npos;
  static const RE2 ending{R"(|.{0,2}(?:ing|ed)|.?(?:n|i?an|ese|ish|l?ation|ment)s?)"};
  const std::size_t root = word.size() - 1;
  return word.size() >= 4 && !is_digit(word.back()) && said.starts_with(word.substr(0, root)) &&
         RE2::FullMatch(std::string{said.substr(root)}, ending);
}

std::vector<Stretch> find_text(const Evidence& evidence, std::string text) {
  const std::string& lower = evidence.coverage.lower_sentence;
  if (std::vector<Stretch> places = find_verbatim(lower, text); !places.empty()) return places;
  // "A gmail address" ends in `gmail.com`, but acme.io does not.
  static const RE2 usual_parts{R"(^(?:https?://)?(?:www\.)?|\.com$)"};
  const std::size_t whole = text.size();
  RE2::GlobalReplace(&text, usual_parts, "");
  std::vector<Stretch> places = evidence.coverage.find(text);
  const std::vector<Stretch> own_words = words_of(text);
  for (const Stretch word : own_words.size() == 1 ? evidence.coverage.words : std::vector<Stretch>{}) {
    if (is_form_of(word.of(lower), std::string{own_words.front().of(text)})) places.push_back(word);
  }
  std::erase_if(places, [&](Stretch place) {
    return text.size() != whole && place.end + 1 < lower.size() && lower[place.end] == '.' &&
           is_word_byte(lower[place.end + 1]);
  });
  return places;
}

std::string described(const Field& field) { return lower_case(field.description + " " + join(field.examples, " ")); }

Finding mark_all(Evidence& evidence, const std::vector<Stretch>& places, Basis otherwise) {
  for (const Stretch place : places) evidence.coverage.mark(place);
  return places.empty() ? Finding{otherwise} : Finding{Basis::stated, places.front()};
}

}  // namespace

Evidence::Evidence(std::string_view text)
    : sentence{one_line(text)},
      quantities{find_quantities(sentence)},
      dates{find_dates(sentence)},
      quotations{find_quotations(sentence)},
      coverage{sentence} {}

Finding name_basis(Evidence& evidence, std::string_view name) {
  std::vector<Stretch> places = find_verbatim(evidence.coverage.lower_sentence, lower_case(name));
  if (places.empty()) places = evidence.coverage.find(plain_words(name));
  const bool by_words = evidence.coverage.mark_words(name);
  const bool by_numbers = evidence.coverage.mark_numbers(name, evidence.quantities);
  return mark_all(evidence, places, by_words || by_numbers ? Basis::stated : Basis::implied);
}

Finding text_basis(Evidence& evidence, const Field& field, const Test& test, const std::string& text) {
  const std::string lower = lower_case(one_line(text));
  std::vector<Stretch> places = find_text(evidence, lower);
  // What is quoted is meant letter for letter.
  std::erase_if(places, [&](Stretch place) {
    return !test.ignore_case && place.is_within(evidence.quotations) &&
           text.find(place.of(evidence.sentence)) == std::string::npos;
  });
  const bool needs_no_words = words_of(lower).empty() || !find_phrase(described(field), lower).empty();
  return mark_all(evidence, places, needs_no_words ? Basis::implied : Basis::none);
}

Finding pattern_basis(Evidence& evidence, const Field& field, const std::string& source) {
  const std::string& lower = evidence.coverage.lower_sentence;
  std::vector<Stretch> places = find_verbatim(lower, lower_case(source));
  if (!places.empty()) return mark_all(evidence, places, Basis::none);

  // "Longer than 20 characters" is `.{21,}`.
  re2::StringPiece rest{source};
  for (int count = 0; RE2::FindAndConsume(&rest, R"([{,](\d{1,3}))", &count);)
    evidence.coverage.mark_numbers(std::to_string(count - 1) + " " + std::to_string(count + 1), evidence.quantities);
  evidence.coverage.mark_numbers(source, evidence.quantities);

  std::string literal = lower_case(source);
  RE2::GlobalReplace(&literal, R"(\\x\{\w+\}|\\[a-z]|\[(?:\\.|[^\]])*\]|\{[\d,]*\}|\(\?[i:]|https\??)", " ");
  for (const Stretch quoted : evidence.quotations) {
    if (letters_and_digits(literal).find(letters_and_digits(quoted.of(lower))) != std::string::npos)
      places.push_back(quoted);
  }
  const std::string known = lower + " " + described(field) + " com www";
  for (const Stretch word : words_of(literal)) {
    if (known.find(word.of(literal)) == std::string::npos && word.end - word.begin > 1) return {Basis::none};
    for (const Stretch said : evidence.coverage.words) {
      if (word.end - word.begin > 1 && said.of(lower).find(word.of(literal)) != std::string::npos)
        places.push_back(said);
    }
  }
  return mark_all(evidence, places, Basis::implied);
}

}  // namespace stipule
