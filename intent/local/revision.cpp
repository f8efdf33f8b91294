#include "intent/local/revision.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "intent/conjuncts.hpp"
#include "intent/reading/coverage.hpp"
#include "intent/reading/units.hpp"
#include "validator/rule.hpp"

namespace stipule::local {
namespace {

using namespace reading;

bool shares_a_field(const Predicate& a, const Predicate& b) {
  return std::ranges::find_first_of(a.fields(), b.fields()) != a.fields().end();
}

// "Also the UK" widens the test of the region, not the whole rule, and "UK instead" replaces that test. Where the new
// condition overlaps the old in any other way, what was meant is a guess.
Result<Predicate> merge(const Predicate& from, const Predicate& part, bool replaces) {
  std::vector<Predicate> parts = conjuncts(from);
  const auto touches = [&](const Predicate& old) { return shares_a_field(old, part); };
  const auto touched = std::ranges::find_if(parts, touches);
  if (touched == parts.end() && !replaces) return any_of(from, part);
  // "Under 400 instead" does not say whether a range keeps its other end.
  const auto is_range = [](const Predicate& rule) { return rule.data().rule.test.op == Op::between; };
  if (std::ranges::count_if(parts, touches) != 1 || !std::ranges::equal(touched->fields(), part.fields()) ||
      (replaces && is_range(*touched) && !is_range(part)))
    return Error{Code::unsure, "it cannot tell which part of the rule is to change"};
  STIPULE_TRY(*touched, replaces ? part : any_of(*touched, part));
  return conjoin(from.schema(), parts);
}

// The one field whose name and description have every word of the text. Text that names none means an only field.
std::optional<Slot> field_meant(const Schema& schema, std::span<const Slot> slots, std::string text) {
  RE2::GlobalReplace(
      &text, R"((?i)\b(?:the|it|on|condition|check|test|filter|clause|requirement|restriction|limit|threshold)\b)", "");
  std::vector<Slot> meant{slots.begin(), slots.end()};
  std::erase_if(meant, [&](Slot slot) {
    Coverage coverage{text};
    coverage.mark_words(schema[slot].name + " " + schema[slot].description);
    return !std::ranges::all_of(coverage.words, [&](Stretch word) { return coverage.touches(word); });
  });
  return meant.size() == 1 ? std::optional{meant.front()} : std::nullopt;
}

void collect_numbers(const Schema& schema, Rule& rule, std::vector<Test*>& found) {
  for (Rule& child : rule.children) collect_numbers(schema, child, found);
  if (rule.form != Form::test || rule.test.terms.size() != 1) return;
  const auto* value = std::get_if<Value>(&rule.test.terms.front());
  if (value != nullptr && (std::holds_alternative<double>(*value) || std::holds_alternative<std::int64_t>(*value)))
    found.push_back(&rule.test);
}

// "The total to 100", of a rule that has one number for that field.
std::optional<std::string> renumbered(const Predicate& from, const std::string& words) {
  std::string subject;
  std::string amount;
  if (!RE2::FullMatch(words, R"((?i)(.*?) ?\bto (.+?)\.?)", &subject, &amount)) return std::nullopt;
  const Schema& schema = from.schema();
  Rule rule = from.data().rule;
  std::vector<Test*> tests;
  collect_numbers(schema, rule, tests);
  std::vector<Slot> slots;
  slots.reserve(tests.size());
  for (const Test* test : tests) slots.push_back(test->field);
  const std::optional<Slot> slot = field_meant(schema, slots, subject);
  const std::vector<Quantity> quantities = find_quantities(amount);
  if (!slot || quantities.size() != 1 || quantities.front().span.of(amount) != amount) return std::nullopt;

  Test& test = **std::ranges::find(tests, *slot, &Test::field);
  const std::string unit = test.of_size ? "" : unit_of(schema[*slot]);
  const std::optional<std::string> number = convert(quantities.front(), unit);
  const Result<Json> literal = parse_json(number.value_or(""));
  if (!literal || (unit == "cents" && quantities.front().unit.empty())) return std::nullopt;
  const Result<Term> term = type_literal(literal.value(), test.of_size ? size_field() : schema[*slot]);
  if (!term) return std::nullopt;
  test.terms = {term.value()};
  return write_text(schema, rule);
}

std::optional<std::string> removed(const Predicate& from, const std::string& words) {
  const std::optional<Slot> slot = field_meant(from.schema(), from.fields(), words);
  std::vector<Predicate> parts = conjuncts(from);
  std::erase_if(parts,
                [&](const Predicate& part) { return part.fields().size() == 1 && part.fields().front() == slot; });
  const Result<Predicate> rest = conjoin(from.schema(), parts);
  if (!slot || !rest || std::ranges::binary_search(rest.value().fields(), *slot)) return std::nullopt;
  return rest.value().to_text();
}

}  // namespace

Revision::Revision(std::optional<Predicate> from, std::string_view sentence)
    : from_{std::move(from)}, change_{from_ ? read_change(sentence) : Change{.rest = one_line(sentence)}} {}

std::optional<Reply> Revision::without_model() const {
  if (!from_ || (change_.kind != Change::Kind::unknown && change_.kind != Change::Kind::renumber &&
                 change_.kind != Change::Kind::remove))
    return std::nullopt;
  const std::optional<std::string> rule = change_.kind == Change::Kind::renumber ? renumbered(*from_, change_.rest)
                                          : change_.kind == Change::Kind::remove ? removed(*from_, change_.rest)
                                                                                 : std::nullopt;
  if (rule) return Reply{.text = *rule};
  return Reply{.doubt =
                   R"(it makes one change at a time, worded as "also exclude ...", "also include ...", "only ...", )"
                   R"("... instead", "raise FIELD to NUMBER" or "remove the FIELD condition")"};
}

Result<Predicate> Revision::apply(const Predicate& part) const {
  if (!from_) return part;
  if (change_.kind == Change::Kind::widen || change_.kind == Change::Kind::replace)
    return merge(*from_, part, change_.kind == Change::Kind::replace);
  STIPULE_TRY(const Predicate added, change_.kind == Change::Kind::exclude ? negate(part) : part);
  return all_of(*from_, added);
}

}  // namespace stipule::local
