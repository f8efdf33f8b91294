#include "intent/local/doubts.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "intent/reading/coverage.hpp"
#include "intent/reading/units.hpp"

namespace stipule::local {
namespace {

using Doubt = std::optional<std::string>;

constexpr std::string_view leaves_out = "its rule leaves out ";

// The 30 of "net 30" belongs to the value `net30`.
void mark_name(Coverage& coverage, const std::string& name, const Vocabulary& vocabulary) {
  coverage.mark_words(name);
  coverage.mark_numbers(name, vocabulary.quantities);
}

Coverage cover(const Vocabulary& vocabulary, const Draft& draft) {
  Coverage coverage{vocabulary.sentence};
  for (const DraftTest& test : draft.tests) {
    mark_name(coverage, test.term->words, vocabulary);
    coverage.mark_words(test.term->field->description);
    if (test.op->shape == Shape::nothing || test.term->takes_text()) coverage.mark_words(test.op->words);
    if (test.op->name == "is not null") coverage.mark_words("not");
    if (test.op->negated || test.op->name == "is null") coverage.mark_words("no none never");
    for (const Operand& operand : test.operands) {
      if (operand.sources.empty() && operand.words != operand.first) mark_name(coverage, operand.words, vocabulary);
      // Each use of a number accounts for one mention, so "2 beds and 2 baths" needs two tests.
      for (const Stretch place : operand.sources) {
        const bool was_used = coverage.touches(place);
        coverage.mark(place);
        if (!was_used && !operand.first.starts_with('"')) break;
      }
    }
  }
  for (const Stretch action : find_actions(coverage.lower_sentence)) coverage.mark(action);
  return coverage;
}

struct Review {
  const Vocabulary& vocabulary;
  const Draft& draft;
  Coverage coverage;
  std::vector<Stretch> quotations;

  [[nodiscard]] std::string quote(Stretch place) const { return ticked(place.of(vocabulary.sentence)); }

  [[nodiscard]] Doubt first_left_out(const std::vector<Stretch>& places) const {
    const auto unused = std::ranges::find_if(places, [&](Stretch place) { return !coverage.touches(place); });
    return unused == places.end() ? Doubt{} : std::string{leaves_out} + quote(*unused);
  }

  [[nodiscard]] std::vector<Stretch> words_matching(const RE2& pattern) const {
    std::vector<Stretch> found = coverage.words;
    std::erase_if(found,
                  [&](Stretch word) { return !RE2::FullMatch(std::string{word.of(vocabulary.sentence)}, pattern); });
    return found;
  }
};

Doubt number_or_day_left_out(const Review& review) {
  std::vector<Stretch> places = review.words_matching("(?i)today|yesterday|tomorrow");
  for (const Quantity& quantity : review.vocabulary.quantities) {
    if (!quantity.may_be_prose) places.push_back(quantity.span);
  }
  // Its first byte, so that "2025" alone does not account for "March 2025".
  for (const Dates& period : review.vocabulary.dates) {
    if (!review.coverage.touches({period.span.begin, period.span.begin + 1}))
      return std::string{leaves_out} + review.quote(period.span);
  }
  return review.first_left_out(places);
}

bool uses_whole(const DraftTest& test, std::string_view quoted) {
  return plain_words(quoted) == test.term->words || std::ranges::any_of(test.operands, [&](const Operand& operand) {
           return test.term->takes_text() ? operand.words == quoted : plain_words(operand.words) == plain_words(quoted);
         });
}

Doubt quotation_changed(const Review& review) {
  const std::vector<Stretch> actions = find_actions(review.coverage.lower_sentence);
  for (const Stretch place : review.quotations) {
    if (place.is_within(actions)) continue;
    const std::string_view quoted = place.of(review.vocabulary.sentence);
    if (std::ranges::none_of(review.draft.tests, [&](const DraftTest& test) { return uses_whole(test, quoted); })) {
      return fmt::format("its rule does not use {} as quoted", ticked(quoted));
    }
  }
  return std::nullopt;
}

Doubt value_left_out(const Review& review) {
  std::vector<Stretch> places;
  for (const Term& term : review.vocabulary.terms) {
    for (const std::string& value : term.values) {
      for (const Stretch place : review.coverage.find(value)) {
        // "us" and "in" are words as well as codes, so a short value counts only in its own capitals.
        const bool is_exact = place.of(review.vocabulary.sentence) == value;
        const std::size_t shortest = !is_exact ? 4 : value == lower_case(value) ? 3 : 2;
        if (value.size() >= shortest) places.push_back(place);
      }
    }
  }
  return review.first_left_out(places);
}

Doubt field_left_out(const Review& review) {
  // A question also names the fields that it wants to see, which are no part of the rule.
  const bool asks_for_fields =
      RE2::PartialMatch(review.coverage.lower_sentence,
                        R"(\?|^(?:what|which|who|how)\b|)"
                        R"(^(?:show|list|give|tell|find|name|return|count|sum|get|display|provide)(?: me)? the\b)");
  for (const Term& term : review.vocabulary.terms) {
    std::string name = term.words;
    RE2::Replace(&name, "^(?:is|has) ", "");
    // A single noun may be the subject: "uncut stones" has no condition on a field `stone`.
    const bool is_condition =
        term.field->kind == Kind::boolean || (!asks_for_fields && name.find(' ') != std::string::npos);
    if (!is_condition || name.size() <= 2) continue;
    if (Doubt doubt = review.first_left_out(review.coverage.find(name))) return doubt;
  }
  return std::nullopt;
}

// A capitalised word inside a sentence, or a code such as "B12", nearly always belongs to a condition.
Doubt name_left_out(const Review& review) {
  std::vector<Stretch> names = review.words_matching(R"(\p{Lu}\p{Ll}{2,}|\pL+\d\w*)");
  // An enum value that the sentence does not spell may stand for a name, as `amex` does for American Express.
  const bool has_other_words = std::ranges::any_of(review.draft.tests, [&](const DraftTest& test) {
    return test.term->field->kind == Kind::enumeration &&
           std::ranges::any_of(test.operands, [&](const Operand& operand) {
             return operand.is_literal && review.coverage.find(operand.words).empty();
           });
  });
  std::erase_if(names, [&](Stretch word) {
    return has_other_words || word.begin < 2 ||
           std::string_view{".?!:"}.find(review.vocabulary.sentence[word.begin - 2]) != std::string_view::npos;
  });
  return review.first_left_out(names);
}

bool can_deny(const DraftTest& test) {
  const bool is_nothing =
      !test.operands.empty() && (test.operands[0].first == "false" || test.operands[0].first == "0");
  return test.op->negated || test.op->name == "is null" || is_nothing || test.op->syntax.find_first_of("<>") == 0;
}

Doubt negation_left_out(const Review& review) {
  if (review.draft.negates_group || std::ranges::any_of(review.draft.tests, can_deny)) return std::nullopt;
  return review.first_left_out(review.words_matching(
      "(?i)not|non|never|neither|without|except|excluding|unless|(?:is|are|was|does|do|has|have)n"));
}

// An "or" that is no part of a bound offers a choice, which a rule of only "and" does not.
Doubt choice_left_out(const Review& review) {
  const bool brackets_a_choice = RE2::PartialMatch(review.coverage.lower_sentence, R"(\([^)]* or [^)]*\))");
  if (brackets_a_choice && RE2::PartialMatch(review.draft.rule, "^[^(]* or [^(]*$") && review.draft.tests.size() > 2)
    return std::string{leaves_out} + "the brackets";
  const auto offers_choice = [](const DraftTest& test) {
    const bool is_order = test.op->syntax.find_first_of("<>") == 0;
    return test.operands.size() > 1 || test.op->negated || test.ignoring_case || test.op->name == "is null" ||
           (is_order && test.term->field->kind == Kind::enumeration);
  };
  if (review.draft.negates_group || review.draft.rule.find(" or ") != std::string::npos ||
      std::ranges::any_of(review.draft.tests, offers_choice))
    return std::nullopt;
  std::vector<Stretch> places = review.words_matching("(?i)or|otherwise");
  std::erase_if(places, [&](Stretch word) {
    return RE2::PartialMatch(review.coverage.lower_sentence.substr(word.end),
                             R"(^ (?:\w+er|more|less|above|below|before|equal|worse|up|so|not|beyond|plus)\b)");
  });
  return review.first_left_out(places);
}

// "A digit" describes text and is none, and no address is just "@example.com".
Doubt text_misread(const Review& review) {
  for (const DraftTest& test : review.draft.tests) {
    for (const Operand& operand : test.term->takes_text() ? test.operands : std::vector<Operand>{}) {
      const bool is_quoted = !operand.sources.empty() && operand.sources.front().is_within(review.quotations);
      const bool describes = RE2::PartialMatch(operand.words, R"(\b(?:digit|letter|number|vowel|character|space)s?$)");
      const bool is_domain = test.op->syntax == "=" && RE2::PartialMatch(operand.words, R"(^@\w+\.)");
      if ((describes && !is_quoted && !test.term->field->list) || is_domain)
        return fmt::format("{} may not be meant letter for letter", ticked(operand.words));
    }
  }
  return std::nullopt;
}

// "Unfrozen" and "non-blood" deny the word that they hold.
Doubt prefix_left_out(const Review& review) {
  for (const DraftTest& test : review.draft.tests) {
    if (test.op->name != "=" || review.draft.negates_group) continue;
    const bool is_raised_flag = test.operands[0].first == "true";
    if (!is_raised_flag && test.term->field->kind != Kind::enumeration) continue;
    const std::string& word = is_raised_flag ? test.term->words : test.operands[0].words;
    for (const char* denial : {"un{}", "non{}", "non {}", "{} excluded"}) {
      const std::vector<Stretch> places = review.coverage.find(fmt::format(fmt::runtime(denial), word));
      if (!places.empty()) return "its rule says the opposite of " + review.quote(places.front());
    }
  }
  return std::nullopt;
}

bool is_about_numbers(const DraftTest& test) {
  return test.op->shape == Shape::count || test.term->field->kind == Kind::integer ||
         test.term->field->kind == Kind::number;
}

Doubt bound_changed(const Review& review) {
  const std::string& sentence = review.coverage.lower_sentence;
  for (const DraftTest& test : review.draft.tests) {
    if (!is_about_numbers(test) || test.operands.size() != 1 || test.operands[0].sources.size() != 1) continue;
    const Stretch place = test.operands[0].sources[0];
    const std::string_view bound = stated_bound(sentence, place);
    if (!bound.empty() && bound != "=" && bound != test.op->syntax) {
      return fmt::format("the sentence seems to say {}, which its rule does not",
                         ticked(fmt::format("{} {}", bound, test.operands[0].words)));
    }
  }
  return std::nullopt;
}

// In `a >= 15 or a >= 4` one test does nothing, so it was meant for another field.
Doubt bound_repeated(const Review& review) {
  const auto repeated = std::ranges::adjacent_find(review.draft.tests, [](const DraftTest& a, const DraftTest& b) {
    return a.term == b.term && a.op == b.op && a.op->shape == Shape::one && a.operands[0].is_literal &&
           b.operands[0].is_literal;
  });
  if (repeated == review.draft.tests.end()) return std::nullopt;
  return fmt::format("its rule puts the same kind of bound on {} twice", ticked(repeated->term->field->name));
}

// "Over 50" for a field in cents could be 50 or 5000, and "5pm" or "5B" is not 5.
Doubt scale_unclear(const Review& review) {
  for (const DraftTest& test : review.draft.tests) {
    for (const Quantity& quantity : review.vocabulary.quantities) {
      const std::string_view words = quantity.span.of(review.vocabulary.sentence);
      const auto stands_on_it = [&](const Operand& operand) { return quantity.span.is_within(operand.sources); };
      if (!is_about_numbers(test) || std::ranges::none_of(test.operands, stands_on_it)) continue;
      if (quantity.unit.empty() && quantity.number != "0" && unit_of(*test.term->field) == "cents") {
        return fmt::format("{} is in cents, and {} has no currency or unit", ticked(test.term->field->name),
                           ticked(words));
      }
      if (RE2::PartialMatch(review.coverage.lower_sentence.substr(quantity.span.end),
                            R"(^(?:[bt]| ?(?:pm|lakhs|crores))\b)")) {
        return fmt::format("it cannot read the size of the number that begins {}", ticked(words));
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> find_doubt(const Vocabulary& vocabulary, const Draft& draft) {
  const Review review{vocabulary, draft, cover(vocabulary, draft), find_quotations(vocabulary.sentence)};
  for (const auto check :
       {number_or_day_left_out, quotation_changed, value_left_out, field_left_out, name_left_out, negation_left_out,
        choice_left_out, text_misread, prefix_left_out, bound_changed, bound_repeated, scale_unclear}) {
    if (Doubt doubt = check(review)) return doubt;
  }
  return std::nullopt;
}

}  // namespace stipule::local
