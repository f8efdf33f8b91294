#include "intent/local/doubts.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "intent/local/units.hpp"

namespace stipule::local {
namespace {

using Doubt = std::optional<std::string>;

struct BoundWording {
  std::string_view op;
  const char* before;  // patterns for the words around the number
  const char* after;
};

// The first match counts, so "no more than" stands above "more than".
constexpr auto bound_wordings = std::to_array<BoundWording>({
    {">=", "at least|(?:no|not) (?:less than|fewer than|lower than|under|below)|at or (?:above|over)|>=",
     "or (?:more|higher|above|over|greater)|and (?:up|above|over)"},
    {"<=", "at most|(?:no|not) (?:more than|greater than|higher than|over|above)|at or (?:below|under)|<=",
     "or (?:less|fewer|lower|below|under)|and (?:below|under)"},
    {">", "more than|greater than|higher than|over|above|>", nullptr},
    {"<", "less than|fewer than|lower than|under|below|<", nullptr},
});

// Enough to see that "invoices" names `invoice`, and "cancelled" `cancel`.
std::string stem(std::string_view word) {
  for (const std::string_view ending : {"ies", "ing", "es", "ed", "s", "e", "y"}) {
    if (word.ends_with(ending) && word.size() >= ending.size() + 3) {
      return std::string{word.substr(0, word.size() - ending.size())};
    }
  }
  return std::string{word};
}

class Review {
 public:
  Review(const Vocabulary& vocabulary, const Draft& draft)
      : vocabulary_{vocabulary}, draft_{draft}, text_{lower_case(vocabulary.sentence)}, used_(text_.size()) {
    for (const Stretch atom : atoms(text_)) {
      if (!is_word_byte(text_[atom.begin])) continue;
      words_.push_back(atom);
      stems_.push_back(stem(atom.of(text_)));
    }
    for (const DraftTest& test : draft.tests) mark_used(test);
  }

  [[nodiscard]] Doubt number_left_out() const {
    for (const Quantity& quantity : vocabulary_.quantities) {
      if (!quantity.may_be_prose && !touches_used(quantity.span)) return left_out(quantity.span);
    }
    return std::nullopt;
  }

  [[nodiscard]] Doubt day_left_out() const {
    for (const Period& period : vocabulary_.periods) {
      if (!used_[period.span.begin]) return left_out(period.span);
    }
    for (const char* day : {"today", "yesterday", "tomorrow"}) {
      for (const Stretch place : find_phrase(text_, day)) {
        if (!touches_used(place)) return left_out(place);
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Doubt quotation_changed() const {
    const RE2 quotation{R"re((?:^|[ (=])(?:"([^"]+)"|'([^']+)'|“([^”]+)”|‘([^’]+)’)(?:$|[^\pL\pN]))re"};
    re2::StringPiece rest{text_};
    std::array<re2::StringPiece, 4> inner;
    while (RE2::FindAndConsume(&rest, quotation, &inner[0], &inner[1], &inner[2], &inner[3])) {
      const re2::StringPiece found = *std::ranges::max_element(inner, {}, [](auto piece) { return piece.size(); });
      const auto begin = static_cast<std::size_t>(found.data() - text_.data());
      const Stretch quoted{begin, begin + found.size()};
      if (!is_operand(quoted.of(text_))) {
        return fmt::format("its rule does not use {} as quoted", ticked(quoted.of(vocabulary_.sentence)));
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Doubt value_left_out() const {
    for (const Term& term : vocabulary_.terms) {
      for (const std::string& value : term.values) {
        for (const Stretch place : find_stems(value)) {
          // "us", "in" and "a" are words as well as codes, so short values count only in their own capitals.
          const bool is_meant = value.size() > 3 || (value.size() > 1 && place.of(vocabulary_.sentence) == value);
          if (is_meant && !touches_used(place)) return left_out(place);
        }
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Doubt field_left_out() const {
    // A question also names the fields that it wants to see, which are no part of the rule.
    const bool asks_for_fields = RE2::PartialMatch(
        text_,
        R"(\?|^(?:wh(?:at|ich|o)|how|(?:show|list|give|tell|find|name|return|count|sum|get|display|provide)(?: me)? the)\b)");
    for (const Term& term : vocabulary_.terms) {
      if (asks_for_fields && term.field->kind != Kind::boolean) continue;
      std::string name = term.words;
      RE2::Replace(&name, "^(?:is|has) ", "");
      for (const Stretch place : find_stems(name)) {
        // "orders over 50" names its subject, not a field `order`.
        const bool may_be_subject =
            term.field->kind == Kind::string && !term.field->list && name.find(' ') == std::string::npos;
        if (name.size() > 2 && !may_be_subject && !touches_used(place)) return left_out(place);
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Doubt bound_changed() const {
    // After such a word, "more than" may well mean `<=`.
    const RE2 turned_round{
        R"((?:n'?t|\b(?:not|no|nobody|never|nothing|unless|except|excluding|without|skip))\b.* \S+ \S+ $|(?:n't|never|nothing|no) \S+ $)"};
    for (const DraftTest& test : draft_.tests) {
      const bool is_number = test.op->shape == Shape::count || test.term->field->kind == Kind::integer ||
                             test.term->field->kind == Kind::number;
      if (!is_number || test.op->shape == Shape::two || test.operands.size() != 1) continue;
      if (test.operands[0].sources.size() != 1) continue;
      const Stretch place = test.operands[0].sources[0];
      const std::string before = text_.substr(0, place.begin);
      if (RE2::PartialMatch(before, turned_round)) continue;
      const auto* wording = std::ranges::find_if(bound_wordings, [&](const BoundWording& w) {
        return RE2::PartialMatch(before, fmt::format("(?:^| )(?:{}) ?$", w.before)) ||
               (w.after != nullptr &&
                RE2::PartialMatch(text_.substr(place.end),
                                  fmt::format(R"(^ (?:{})(?:$|[,.?]| (?:and|or|but)\b))", w.after)));
      });
      if (wording != bound_wordings.end() && wording->op != test.op->syntax) {
        return fmt::format("the sentence seems to say `{} {}`, which its rule does not", wording->op,
                           printable(test.operands[0].words));
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Doubt negation_left_out() const {
    const bool rule_denies = draft_.negates_group || std::ranges::any_of(draft_.tests, [](const DraftTest& test) {
                               const bool is_nothing = !test.operands.empty() && (test.operands[0].first == "false" ||
                                                                                  test.operands[0].first == "0");
                               return test.op->negated || test.op->name == "is null" || is_nothing ||
                                      test.op->syntax.find_first_of("<>") == 0;
                             });
    if (rule_denies) return std::nullopt;
    for (const Stretch word : words_) {
      const std::string text{word.of(text_)};
      if (RE2::FullMatch(text,
                         "not|non|never|neither|without|except|excluding|unless|(?:is|are|was|does|do|has|have)n") &&
          !touches_used(word)) {
        return left_out(word);
      }
    }
    return std::nullopt;
  }

  // "Over 50" for a field in cents could be 50 or 5000.
  [[nodiscard]] Doubt money_without_unit() const {
    for (const DraftTest& test : draft_.tests) {
      if (unit_of(*test.term->field) != "cents") continue;
      for (const Operand& operand : test.operands) {
        for (const Quantity& quantity : vocabulary_.quantities) {
          if (quantity.unit.empty() && quantity.number != "0" &&
              quantity.span.of(vocabulary_.sentence) == operand.words) {
            return fmt::format("{} is in cents, and {} has no currency or unit", ticked(test.term->field->name),
                               ticked(operand.words));
          }
        }
      }
    }
    return std::nullopt;
  }

 private:
  void mark(Stretch place) {
    for (std::size_t i = place.begin; i < place.end; ++i) used_[i] = true;
  }

  void mark_words(std::string_view words) {
    const std::string plain = plain_words(words);
    for (const Stretch word : atoms(plain)) {
      for (const Stretch place : find_stems(word.of(plain))) mark(place);
    }
    // The 30 of "net 30" belongs to the value `net30`.
    re2::StringPiece rest{plain};
    for (std::string number; RE2::FindAndConsume(&rest, R"((\d+))", &number);) {
      for (const Quantity& quantity : vocabulary_.quantities) {
        if (quantity.number == number) mark(quantity.span);
      }
    }
  }

  void mark_used(const DraftTest& test) {
    mark_words(test.term->words);
    // Numbers in a description ("1 to 5") must not excuse those of the sentence.
    std::string description = test.term->field->description;
    std::erase_if(description, is_digit);
    mark_words(description);
    if (test.op->shape == Shape::nothing || test.term->takes_text()) mark_words(test.op->words);
    if (test.op->name == "is not null") mark_words("not");
    if (test.op->negated || test.op->name == "is null") mark_words("no none");
    for (const Operand& operand : test.operands) {
      if (operand.sources.empty() && operand.words != operand.first) mark_words(operand.words);
      // Each use of a number accounts for one mention, so "2 beds and 2 baths" needs two tests.
      const bool is_text = operand.first.starts_with('"');
      for (const Stretch place : operand.sources) {
        const bool was_used = touches_used(place);
        mark(place);
        if (!is_text && !was_used) break;
      }
    }
  }

  [[nodiscard]] std::vector<Stretch> find_stems(std::string_view phrase) const {
    std::vector<std::string> wanted;
    const std::string lower = lower_case(phrase);
    for (const Stretch atom : atoms(lower)) {
      if (is_word_byte(lower[atom.begin])) wanted.push_back(stem(atom.of(lower)));
    }
    std::vector<Stretch> found;
    for (std::size_t i = 0; !wanted.empty() && i + wanted.size() <= stems_.size(); ++i) {
      if (std::ranges::equal(wanted, std::span{stems_}.subspan(i, wanted.size()))) {
        found.push_back({words_[i].begin, words_[i + wanted.size() - 1].end});
      }
    }
    return found;
  }

  [[nodiscard]] bool touches_used(Stretch place) const {
    for (std::size_t i = place.begin; i < place.end; ++i) {
      if (used_[i]) return true;
    }
    return false;
  }

  [[nodiscard]] bool is_operand(std::string_view text) const {
    return std::ranges::any_of(draft_.tests, [&](const DraftTest& test) {
      return plain_words(text) == test.term->words || std::ranges::any_of(test.operands, [&](const Operand& operand) {
               return test.term->takes_text() ? lower_case(operand.words) == text
                                              : plain_words(operand.words) == plain_words(text);
             });
    });
  }

  [[nodiscard]] std::string left_out(Stretch place) const {
    return fmt::format("its rule leaves out {}", ticked(place.of(vocabulary_.sentence)));
  }

  const Vocabulary& vocabulary_;
  const Draft& draft_;
  std::string text_;
  std::vector<bool> used_;  // for each byte of the sentence, whether the rule accounts for it
  std::vector<Stretch> words_;
  std::vector<std::string> stems_;
};

}  // namespace

std::optional<std::string> find_doubt(const Vocabulary& vocabulary, const Draft& draft) {
  const Review review{vocabulary, draft};
  for (const auto check :
       {&Review::number_left_out, &Review::day_left_out, &Review::quotation_changed, &Review::value_left_out,
        &Review::field_left_out, &Review::bound_changed, &Review::negation_left_out, &Review::money_without_unit}) {
    if (Doubt doubt = (review.*check)()) return doubt;
  }
  return std::nullopt;
}

}  // namespace stipule::local
