#include "intent/local/revision.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "intent/reading/coverage.hpp"
#include "intent/reading/units.hpp"
#include "validator/rule.hpp"

namespace stipule::local {
namespace {

using namespace reading;

// The parts of a rule that must all hold.
std::vector<Predicate> conjuncts(const Predicate& rule) {
  const Rule& tree = rule.data().rule;
  if (tree.form != Form::all) return {rule};
  std::vector<Predicate> parts;
  parts.reserve(tree.children.size());
  for (const Rule& child : tree.children)
    parts.push_back(check(rule.schema(), write_text(rule.schema(), child)).value());
  return parts;
}

Result<Predicate> conjoin(const Schema& schema, const std::vector<Predicate>& parts) {
  STIPULE_TRY(Predicate whole, check(schema, "true"));
  for (const Predicate& part : parts) {
    STIPULE_TRY(whole, all_of(whole, part));
  }
  return whole;
}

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
  if (std::ranges::count_if(parts, touches) != 1 || !std::ranges::equal(touched->fields(), part.fields()))
    return Error{Code::unsure, "it cannot tell which part of the rule is to change"};
  STIPULE_TRY(*touched, replaces ? part : any_of(*touched, part));
  return conjoin(from.schema(), parts);
}

// How many of the field's words the text has.
std::size_t times_named(const Field& field, std::string_view text) {
  Coverage coverage{text};
  const std::size_t before = coverage.spare_words().size();
  coverage.mark_words(field.name);
  coverage.mark_words(field.description);
  return before - coverage.spare_words().size();
}

// The one field that the text names best, if it names one and nothing else. Text that names none means an only field.
std::optional<Slot> field_meant(const Schema& schema, std::span<const Slot> slots, std::string text) {
  RE2::GlobalReplace(&text, R"((?i)\b(?:condition|check|test|filter|clause|requirement|restriction|limit|threshold)\b)",
                     "");
  const std::size_t words = Coverage{text}.spare_words().size();
  std::vector<Slot> meant{slots.begin(), slots.end()};
  std::erase_if(meant, [&](Slot slot) { return times_named(schema[slot], text) != words; });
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
    : from_{std::move(from)}, condition_{one_line(sentence)} {
  constexpr auto openings = std::to_array<std::pair<Change, const char*>>({
      {Change::replace, R"((?:make it |use |only )?(.+?),? instead\.?)"},
      {Change::renumber, R"((?:raise|lower|increase|decrease|reduce|bump|change|set) (.+))"},
      {Change::remove,
       R"((?:remove|drop|delete) (the .*(?:condition|check|test|filter|clause|requirement|restriction|limit).*))"},
      {Change::exclude,
       R"((?:exclude|excluding|except(?: for)?|skip|leave out|omit|filter out|(?:do not|don't) include) (.+))"},
      {Change::widen, R"((?:or(?: also)?|include|including|allow|accept) (.+))"},
      {Change::narrow,
       R"((?:only (?:include |allow |keep |match )?|just |requires? (?:that )?|(?:restrict|limit) (?:it )?to )(.+))"},
      {Change::narrow, R"(((?:not|no|without|must|(?:it|they) must) .+))"},
  });
  for (const auto& [change, pattern] : openings) {
    std::string rest;
    if (!from_ || !RE2::FullMatch(condition_, fmt::format("(?i)(?:(?:and|but|also|now|please),? )*{}", pattern), &rest))
      continue;
    // A second change in the same sentence would be read as part of the first.
    if (RE2::PartialMatch(
            rest, R"((?i)\b(?:and|but|also|then) (?:also|only|exclude|include|allow|raise|lower|remove|drop)\b)"))
      return;
    change_ = change;
    condition_ = std::move(rest);
    return;
  }
}

std::optional<Reply> Revision::without_model() const {
  if (!from_ || (change_ != Change::unknown && change_ != Change::renumber && change_ != Change::remove))
    return std::nullopt;
  const std::optional<std::string> rule = change_ == Change::renumber ? renumbered(*from_, condition_)
                                          : change_ == Change::remove ? removed(*from_, condition_)
                                                                      : std::nullopt;
  if (rule) return Reply{.text = *rule};
  return Reply{.doubt =
                   R"(it makes one change at a time, worded as "also exclude ...", "also include ...", "only ...", )"
                   R"("... instead", "raise FIELD to NUMBER" or "remove the FIELD condition")"};
}

Result<Predicate> Revision::apply(const Predicate& part) const {
  if (!from_) return part;
  if (change_ == Change::widen || change_ == Change::replace) return merge(*from_, part, change_ == Change::replace);
  STIPULE_TRY(const Predicate added, change_ == Change::exclude ? negate(part) : part);
  return all_of(*from_, added);
}

}  // namespace stipule::local
