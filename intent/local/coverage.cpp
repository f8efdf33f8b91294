#include "intent/local/coverage.hpp"

#include <re2/re2.h>

#include <algorithm>

namespace stipule::local {
namespace {

std::vector<Stretch> words_of(std::string_view text) {
  std::vector<Stretch> words = atoms(text);
  std::erase_if(words, [&](Stretch atom) { return !is_word_byte(text[atom.begin]); });
  return words;
}

// Enough to see that "invoices" names `invoice`.
std::string stem(std::string_view word) {
  for (const std::string_view ending : {"ies", "ing", "es", "ed", "s", "e", "y"}) {
    if (word.ends_with(ending) && word.size() >= ending.size() + 3)
      return std::string{word.substr(0, word.size() - ending.size())};
  }
  return std::string{word};
}

std::vector<std::string> stems_of(std::string_view text) {
  const std::string lower = lower_case(text);
  std::vector<std::string> stems;
  for (const Stretch word : words_of(lower)) stems.push_back(stem(word.of(lower)));
  return stems;
}

}  // namespace

Coverage::Coverage(const Vocabulary& vocabulary, const Draft& draft)
    : lower_sentence{lower_case(vocabulary.sentence)},
      words{words_of(lower_sentence)},
      stems_{stems_of(lower_sentence)},
      used_(lower_sentence.size()) {
  for (const DraftTest& test : draft.tests) mark_test(test, vocabulary.quantities);
}

bool Coverage::touches(Stretch place) const {
  for (std::size_t i = place.begin; i < place.end; ++i) {
    if (used_[i]) return true;
  }
  return false;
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

void Coverage::mark(Stretch place) {
  for (std::size_t i = place.begin; i < place.end; ++i) used_[i] = true;
}

void Coverage::mark_words(std::string_view phrase, const std::vector<Quantity>& quantities) {
  const std::string plain = plain_words(phrase);
  for (const Stretch word : words_of(plain)) {
    if (is_digit(plain[word.begin])) continue;
    for (const Stretch place : find(word.of(plain))) mark(place);
  }
  // The 30 of "net 30" belongs to the value `net30`.
  re2::StringPiece rest{plain};
  for (std::string number; !quantities.empty() && RE2::FindAndConsume(&rest, R"((\d+))", &number);) {
    for (const Quantity& quantity : quantities) {
      if (quantity.number == number) mark(quantity.span);
    }
  }
}

void Coverage::mark_test(const DraftTest& test, const std::vector<Quantity>& quantities) {
  mark_words(test.term->words, quantities);
  mark_words(test.term->field->description);  // whose numbers ("1 to 5") must not excuse the sentence's
  if (test.op->shape == Shape::nothing || test.term->takes_text()) mark_words(test.op->words);
  if (test.op->name == "is not null") mark_words("not");
  if (test.op->negated || test.op->name == "is null") mark_words("no none");
  for (const Operand& operand : test.operands) {
    if (operand.sources.empty() && operand.words != operand.first) mark_words(operand.words, quantities);
    // Each use of a number accounts for one mention, so "2 beds and 2 baths" needs two tests.
    for (const Stretch place : operand.sources) {
      const bool was_used = touches(place);
      mark(place);
      if (!was_used && !operand.first.starts_with('"')) break;
    }
  }
}

}  // namespace stipule::local
