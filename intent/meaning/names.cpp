// An enum value, a flag or a negation can be said in other words: "European", "unpaid", "abroad". So a test of one is
// refused only where the sentence has no word left that could stand for it.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "intent/meaning/review.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

using namespace reading;

// Where the sentence says this very name, or its plural. "us" and "get" are words as well as codes.
std::optional<Stretch> find_name(const Review& review, const std::string& name) {
  const Evidence& evidence = review.evidence;
  const std::string plain = plain_words(name);
  for (const Stretch place : evidence.coverage.find(plain)) {
    const std::string said = plain_words(place.of(evidence.sentence));
    const bool is_a_word_too = plain.size() <= 2 || is_function_word(plain);
    if ((said == plain || said == plain + "s") &&
        (!is_a_word_too || (place.of(evidence.sentence) == name && name != plain)))
      return place;
  }
  return std::nullopt;
}

std::string flag_name(const Field& field) {
  std::string name = plain_words(field.name.substr(field.name.rfind('.') + 1));
  RE2::Replace(&name, "^(?:is|has) ", "");
  return name;
}

std::optional<Stretch> find_unused(const Review& review, const std::string& name) {
  const std::optional<Stretch> place = find_name(review, name);
  return place && !review.evidence.coverage.touches(*place) ? place : std::nullopt;
}

bool has_spare_word_near(const Review& review, Stretch place) {
  const std::vector<Stretch>& words = review.evidence.coverage.words;
  const auto position = [&](std::size_t byte) {
    return std::ranges::lower_bound(words, byte, {}, &Stretch::begin) - words.begin();
  };
  return std::ranges::any_of(review.evidence.coverage.spare_words(), [&](Stretch word) {
    return !place.holds(word) && position(word.begin) >= position(place.begin) - 3 &&
           position(word.begin) <= position(place.end) + 2;
  });
}

// `gmail` for "github", or `gold` alone for "gold or plus".
void check_values(Review& review, Slot slot) {
  const Field& field = review.schema[slot];
  const std::string& lower = review.evidence.coverage.lower_sentence;
  bool names_its_value = false;
  for (const Leaf& leaf : review.leaves) {
    if (leaf.field != slot) continue;
    if (edge_of(info(leaf.op).text) != 0) return;
    names_its_value = names_its_value || std::ranges::count(leaf.findings, Basis::stated, &Finding::basis) > 0;
  }
  // The other values may be what is meant.
  if (!review.negations.empty() || !review.old_leaves.empty() ||
      (field.ordered &&
       RE2::PartialMatch(lower, R"(\b(?:above|below|over|under|than|beyond|past|before|after)\b|[<>])")))
    return;
  for (const std::string& value : field.values) {
    const std::optional<Stretch> place = find_unused(review, value);
    if (!place) continue;
    const bool is_in_series = RE2::PartialMatch(lower.substr(0, place->begin), R"((?:,| or| and)(?: the)? $)") &&
                              !has_spare_word_near(review, *place);
    if (!names_its_value || is_in_series || lower.substr(place->end).starts_with(" or ")) review.add_left_out(*place);
  }
}

// "New customers" need not be about a `status` of `new`, but it is where no test could stand for it instead.
void check_untested_fields(Review& review) {
  for (const Field& field : review.schema.fields()) {
    if (std::ranges::binary_search(review.rule.fields(), review.schema.slot(field.name).value_or(0))) continue;
    std::vector<std::string> names = field.values;
    if (field.kind == Kind::boolean) names = {flag_name(field), "un" + flag_name(field)};
    for (const std::string& name : names) {
      const std::optional<Stretch> place = find_unused(review, name);
      if (place && !is_word_for_records(plain_words(name)) &&
          review.evidence.coverage.spare_words().size() <= words_of(name).size())
        review.add_left_out(*place);
    }
  }
}

bool is_flag_lowered(const Leaf& leaf) {
  return leaf.op == Op::eq && std::get_if<Value>(&leaf.terms.front()) != nullptr &&
         std::get<Value>(leaf.terms.front()) == Value{false};
}

}  // namespace

void check_names(Review& review) {
  std::vector<Slot> ungrounded;
  for (const Slot slot : review.rule.fields()) {
    if (review.schema[slot].kind == Kind::enumeration) check_values(review, slot);
    const bool was_tested = std::ranges::count(review.old_leaves, slot, &Leaf::field) > 0;
    if (!review.grounded.contains(slot) && !was_tested) ungrounded.push_back(slot);
  }
  if (ungrounded.empty() && review.faults.empty()) check_untested_fields(review);
  // One word can stand for two fields, as "domestic" does for an origin and a destination.
  if (ungrounded.size() <= 2 * review.evidence.coverage.spare_words().size()) return;
  for (const Slot slot : ungrounded) {
    const std::string& name = review.schema[slot].name;
    review.add(Code::no_basis, fmt::format("the test of {} has no basis in the sentence", ticked(name)), name);
  }
}

void check_negations(Review& review) {
  const std::string& lower = review.evidence.coverage.lower_sentence;
  // With two, or one in an action, there is no telling which way round a test should be.
  if (review.negations.size() > 1 || (!review.negations.empty() && review.negations.front().is_within(review.actions)))
    return;
  for (const Leaf& leaf : review.leaves) {
    const Field& field = review.schema[leaf.field];
    const bool is_about_field =
        leaf.op == Op::exists || (field.kind == Kind::boolean && !field.list && leaf.op == Op::eq);
    if (leaf.findings.empty() || std::ranges::count(review.leaves, leaf.field, &Leaf::field) > 1) continue;
    const Finding& first = leaf.findings.front();
    std::optional<Stretch> place = is_about_field ? find_name(review, flag_name(field)) : first.place;
    const bool has_prefix = is_about_field && !place && (place = find_name(review, "un" + flag_name(field)));
    if (!place || (!is_about_field && first.basis > Basis::opposite)) continue;

    const bool denies = leaf.negated != (is_about_field ? is_flag_lowered(leaf) : first.basis == Basis::opposite);
    const bool is_bound = edge_of(info(leaf.op).text) != 0;
    // A stated bound shows that the words around it are English, and have been read.
    const bool says_yes = review.negations.empty() && !has_prefix &&
                          (first.basis == Basis::opposite || (!is_bound && !has_spare_word_near(review, *place)));
    const bool says_no = has_prefix ? review.negations.empty() : !is_bound && is_denied(lower, *place);
    if (denies ? says_yes : says_no) {
      review.add(Code::no_basis,
                 fmt::format("the test {} says the opposite of the sentence", ticked(review.text_of(leaf))),
                 field.name);
    }
  }
}

}  // namespace stipule
