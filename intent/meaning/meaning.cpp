#include "intent/meaning/meaning.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "intent/meaning/review.hpp"
#include "stipule/program.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

using namespace reading;

void collect_leaves(const Rule& simple, bool negated, std::vector<Leaf>& leaves) {
  if (simple.form == Form::test)
    leaves.push_back({simple.test, negated, std::vector<Finding>(simple.test.terms.size())});
  for (const Rule& child : simple.children) collect_leaves(child, simple.form == Form::negation, leaves);
}

std::vector<Leaf> leaves_of(const Predicate& predicate) {
  std::vector<Leaf> leaves;
  collect_leaves(simplify(predicate.schema(), predicate.data().rule), false, leaves);
  return leaves;
}

Finding literal_basis(Evidence& evidence, const Field& field, const Test& test, const Term& term) {
  if (const TimeOperand* time = time_of(term)) return time_basis(evidence, test, *time);
  if (const auto* pattern = std::get_if<std::shared_ptr<const Pattern>>(&term))
    return pattern_basis(evidence, field, (*pattern)->source);
  const auto* value = std::get_if<Value>(&term);
  if (const auto* text = std::get_if<std::string>(value))
    return field.kind == Kind::enumeration ? name_basis(evidence, *text) : text_basis(evidence, field, test, *text);
  if (const auto* number = std::get_if<double>(value)) return number_basis(evidence, field, test, *number);
  if (const auto* whole = std::get_if<std::int64_t>(value))
    return number_basis(evidence, field, test, static_cast<double>(*whole));
  return {};
}

bool is_inherited(const Review& review, const Leaf& leaf, const std::string& operand) {
  return std::ranges::any_of(review.old_leaves, [&](const Leaf& old) {
    return old.field == leaf.field &&
           std::ranges::any_of(old.terms, [&](const Term& term) { return write_term(review.schema, term) == operand; });
  });
}

void weigh_literals(Review& review, Leaf& leaf) {
  const Field& field = review.schema[leaf.field];
  for (std::size_t i = 0; i < leaf.terms.size() && review.faults.size() < Limits{}.diagnostics; ++i) {
    const Basis basis = (leaf.findings[i] = literal_basis(review.evidence, field, leaf, leaf.terms[i])).basis;
    if (basis != Basis::implied && basis != Basis::none) review.grounded.insert(leaf.field);
    if (basis < Basis::wrong_bound) continue;
    const std::string operand = write_term(review.schema, leaf.terms[i]);
    if (is_inherited(review, leaf, operand)) continue;
    if (basis == Basis::wrong_bound) {
      review.add(Code::no_basis,
                 fmt::format("the test {} is not the bound that the sentence states", ticked(review.text_of(leaf))),
                 field.name, R"("at least" and "since" include what they name; "over" and "after" do not)");
      continue;
    }
    review.add(Code::no_basis,
               fmt::format("the value {} for {} has no basis in the sentence", ticked(operand), ticked(field.name)),
               field.name,
               time_of(leaf.terms[i]) != nullptr
                   ? "a time must be in the sentence; one that is relative to today is date maths"
               : !field.unit.empty() ? "the field is in " + printable(field.unit)
                                     : "a value must be in the sentence, or in the field's description or examples");
  }
}

// A description's numbers ("1 to 5") must not excuse the sentence's, unless it has the same words around one.
void mark_field(Review& review, Slot slot) {
  const Field& field = review.schema[slot];
  Coverage& coverage = review.evidence.coverage;
  const bool named = name_basis(review.evidence, field.name).basis == Basis::stated;
  if (coverage.mark_words(field.description) || named) review.grounded.insert(slot);
  const std::string description = lower_case(field.description);
  const std::string& lower = coverage.lower_sentence;
  for (const Quantity& quantity : review.evidence.quantities) {
    const std::size_t end = quantity.unit.empty() ? lower.find(' ', quantity.span.end + 1) : quantity.span.end;
    const std::string phrase = lower.substr(quantity.span.begin, end - quantity.span.begin);
    if (phrase != quantity.number && !find_phrase(description, phrase).empty()) coverage.mark(quantity.span);
  }
}

// The words that redaction put in: those that stand beside neither of their neighbours in the original.
std::vector<Stretch> find_placeholders(const Evidence& evidence, std::string_view unredacted) {
  const std::string original = " " + one_line(unredacted) + " ";
  const std::string padded = " " + evidence.sentence + " ";
  std::vector<Stretch> found = unredacted.empty() ? std::vector<Stretch>{} : evidence.coverage.words;
  std::erase_if(found, [&](Stretch word) {
    return is_function_word(word.of(evidence.coverage.lower_sentence)) ||
           original.find(padded.substr(word.begin, word.end - word.begin + 2)) != std::string::npos;
  });
  return found;
}

}  // namespace

Review::Review(const Predicate& rule, std::string_view sentence)
    : rule{rule},
      schema{rule.schema()},
      evidence{sentence},
      actions{find_actions(evidence.coverage.lower_sentence)},
      negations{find_negations(evidence.coverage.lower_sentence)},
      leaves{leaves_of(rule)} {}

void Review::add(Code code, std::string message, const std::string& field, std::string help) {
  const bool is_new = std::ranges::find(faults, message, &Diagnostic::message) == faults.end();
  if (is_new && faults.size() < Limits{}.diagnostics)
    faults.push_back({code, std::move(message), std::move(help), field});
}

void Review::add_left_out(Stretch place) {
  if (place.is_within(actions)) return;
  add(Code::left_out, fmt::format("the rule leaves out {}", ticked(place.of(evidence.sentence))), {},
      "if that is no condition, leave it out of the sentence; if no field can test it, there is no rule");
}

std::string Review::text_of(const Leaf& leaf) const {
  return write_text(schema, leaf.negated ? Rule::negation(Rule::leaf(leaf)) : Rule::leaf(leaf));
}

Result<void> check_sentence(std::string_view sentence) {
  if (sentence.size() > 4 * Limits::sentence_characters || count_characters(sentence) > Limits::sentence_characters) {
    return Error{Code::too_large,
                 fmt::format("the sentence is longer than {} characters", Limits::sentence_characters)};
  }
  if (trim(sentence).empty()) return Error{Code::bad_usage, "the sentence is empty"};
  if (find_invalid_utf8(sentence) != std::string_view::npos || sentence.find('\0') != std::string_view::npos) {
    return Error{Code::bad_usage, "the sentence is not UTF-8 text"};
  }
  return success();
}

Result<void> check_not_constant(const Predicate& rule) {
  for (Diagnostic& warning : compile(rule).warnings()) {
    if (warning.code == Code::always_true || warning.code == Code::never_true)
      return Error{Code::constant_rule, std::move(warning.message)};
  }
  return success();
}

Result<void> check_meaning(const Predicate& rule, std::string_view sentence, const std::optional<Predicate>& from,
                           std::string_view unredacted) {
  Review review{rule, sentence};
  const Coverage& coverage = review.evidence.coverage;
  if (from) review.old_leaves = leaves_of(*from);
  for (Leaf& leaf : review.leaves) weigh_literals(review, leaf);
  // The model cannot do better than to test for "[e-mail]", and must not be told what was there.
  const std::vector<Stretch> placeholders = find_placeholders(review.evidence, unredacted);
  if (std::ranges::any_of(placeholders, [&](Stretch word) { return coverage.touches(word); })) {
    return Error{
        Code::cannot_express, "the rule needs a value that was redacted from the sentence",
        "have such a value replaced with a parameter's name, such as `:address`, and bind it when the rule runs"};
  }
  // A change may name the value that it replaces.
  for (Leaf& old : review.old_leaves) {
    for (std::size_t i = 0; i < old.terms.size(); ++i)
      old.findings[i] = literal_basis(review.evidence, review.schema[old.field], old, old.terms[i]);
    mark_field(review, old.field);
  }
  for (const Slot slot : rule.fields()) mark_field(review, slot);
  for (const Leaf& leaf : review.leaves) {
    for (const Term& term : leaf.terms) {
      const auto* param = std::get_if<ParamRef>(&term);
      if (param != nullptr &&
          name_basis(review.evidence, review.schema.params()[param->index].name).basis == Basis::stated)
        review.grounded.insert(leaf.field);
    }
  }

  for (const Stretch word : placeholders) {
    if (!coverage.touches(word)) review.add_left_out(word);
  }
  check_left_out(review);
  check_names(review);
  from ? check_revision(review, *from) : check_negations(review);
  if (review.faults.empty()) return success();
  return Error{std::move(review.faults)};
}

}  // namespace stipule
