#include "intent/meaning/meaning.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "intent/meaning/basis.hpp"
#include "stipule/program.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

using namespace reading;

struct Leaf : Test {
  bool negated = false;
};

void collect_leaves(const Rule& simple, bool negated, std::vector<Leaf>& leaves) {
  if (simple.form == Form::test) leaves.push_back({simple.test, negated});
  for (const Rule& child : simple.children) collect_leaves(child, simple.form == Form::negation, leaves);
}

std::vector<Leaf> tests_of(const Predicate& predicate) {
  std::vector<Leaf> leaves;
  collect_leaves(simplify(predicate.schema(), predicate.data().rule), false, leaves);
  return leaves;
}

class Review {
 public:
  Review(const Predicate& rule, std::string_view sentence, const std::optional<Predicate>& from)
      : rule_{rule}, schema_{rule.schema()}, from_{from}, evidence_{sentence}, tests_{tests_of(rule)} {
    for (const Test& test : from ? tests_of(*from) : std::vector<Leaf>{}) {
      grounded_.insert(test.field);
      for (const Term& term : test.terms) inherited_.emplace(test.field, write_term(schema_, term));
    }
  }

  std::vector<Diagnostic> faults() && {
    for (const Leaf& test : tests_) weigh(test);
    find_left_out();
    for (const Slot slot : rule_.fields()) find_unasked(slot);
    if (from_) compare_with(*from_);
    if (!from_) compare_negations();
    return std::move(faults_);
  }

  bool makes_up_a_value() && {
    for (const Leaf& test : tests_) weigh(test);
    return !faults_.empty();
  }

 private:
  void add(Code code, std::string message, std::string help, const std::string& field = {}) {
    const bool is_new = std::ranges::find(faults_, message, &Diagnostic::message) == faults_.end();
    if (is_new && faults_.size() < Limits{}.diagnostics)
      faults_.push_back({code, std::move(message), std::move(help), field});
  }

  // A description's numbers ("1 to 5") must not excuse the sentence's, unless it has the same words around one.
  void mark_field(Slot slot) {
    const Field& field = schema_[slot];
    const bool named = mark_mentions(evidence_, field.name);
    if (evidence_.coverage.mark_words(field.description) || named) grounded_.insert(slot);
    const std::string description = lower_case(field.description);
    const std::string& lower = evidence_.coverage.lower_sentence;
    for (const Quantity& quantity : evidence_.quantities) {
      const std::size_t end = quantity.unit.empty() ? lower.find(' ', quantity.span.end + 1) : quantity.span.end;
      const std::string phrase = lower.substr(quantity.span.begin, end - quantity.span.begin);
      if (phrase != quantity.number && !find_phrase(description, phrase).empty())
        evidence_.coverage.mark(quantity.span);
    }
  }

  Basis basis_of(const Test& test, const Term& term) {
    const Field& field = schema_[test.field];
    if (const TimeOperand* time = time_of(term)) return time_basis(evidence_, test, *time);
    if (const auto* other = std::get_if<FieldRef>(&term)) mark_field(other->slot);
    const auto mentioned = [&](std::string_view name) {
      return mark_mentions(evidence_, name) ? Basis::stated : Basis::implied;
    };
    if (const auto* param = std::get_if<ParamRef>(&term)) return mentioned(schema_.params()[param->index].name);
    if (const auto* pattern = std::get_if<std::shared_ptr<const Pattern>>(&term)) {
      std::string plain = (*pattern)->source;
      RE2::GlobalReplace(&plain, R"(\\[a-zA-Z]?)", " ");
      return std::min(mentioned((*pattern)->source), mentioned(plain));
    }
    const auto* value = std::get_if<Value>(&term);
    if (const auto* text = std::get_if<std::string>(value))
      return field.kind == Kind::enumeration ? mentioned(*text) : text_basis(evidence_, field, *text);
    if (const auto* number = std::get_if<double>(value)) return number_basis(evidence_, field, test, *number);
    if (const auto* whole = std::get_if<std::int64_t>(value))
      return number_basis(evidence_, field, test, static_cast<double>(*whole));
    return Basis::implied;
  }

  void weigh(const Leaf& test) {
    mark_field(test.field);
    const Field& field = schema_[test.field];
    for (const Term& term : test.terms) {
      if (faults_.size() == Limits{}.diagnostics) return;
      const Basis basis = basis_of(test, term);
      const std::string operand = write_term(schema_, term);
      if (basis != Basis::implied) grounded_.insert(test.field);
      if (basis == (test.negated ? Basis::stated : Basis::opposite)) inversions_.push_back(&test);
      if (basis == Basis::wrong_edge) {
        add(Code::no_basis,
            fmt::format("the sentence and the test {} differ on whether the bound itself is included",
                        ticked(write_text(schema_, Rule::leaf(test)))),
            R"("at least" and "at most" include their number; "over" and "under" do not)", field.name);
      } else if (basis == Basis::none && !inherited_.contains({test.field, operand})) {
        add(Code::no_basis,
            fmt::format("the value {} for {} has no basis in the sentence", ticked(operand), ticked(field.name)),
            field.unit.empty() ? "a value must be in the sentence, or in the field's description or examples"
                               : "the field is in " + printable(field.unit),
            field.name);
      }
    }
  }

  void find_left_out() {
    const Coverage& coverage = evidence_.coverage;
    const Stretch action = find_action(coverage.lower_sentence);
    std::vector<Stretch> reported;
    const auto report = [&](Stretch place) {
      const auto holds = [&](Stretch wider) { return wider.holds(place); };
      if (action.holds(place) || std::ranges::any_of(reported, holds)) return;
      reported.push_back(place);
      add(Code::left_out, fmt::format("the rule leaves out {}", ticked(place.of(evidence_.sentence))),
          "if that is no condition, leave it out of the sentence; if no field can test it, there is no rule");
    };
    for (const Stretch quoted : find_quotations(evidence_.sentence)) {
      const auto is_unused = [&](Stretch word) { return quoted.holds(word) && !coverage.touches(word); };
      if (!coverage.touches(quoted) || std::ranges::any_of(coverage.words, is_unused)) report(quoted);
    }
    for (const Dates& dates : evidence_.dates) {
      if (!coverage.touches(dates.span)) report(dates.span);
    }
    for (const Quantity& quantity : evidence_.quantities) {
      // In a change, a number may be the one to replace.
      const bool was_there =
          std::ranges::any_of(inherited_, [&](const auto& old) { return old.second == quantity.number; });
      if (!quantity.may_be_prose && !was_there && !coverage.touches(quantity.span)) report(quantity.span);
    }
  }

  // An enum value or a flag can be said in other words, so it is unasked only where no such words remain, or where the
  // sentence plainly names another value.
  void find_unasked(Slot slot) {
    const Field& field = schema_[slot];
    const Coverage& coverage = evidence_.coverage;
    const bool may_mean_the_rest = field.ordered || from_ || !negations_.empty();
    const auto is_named_instead = [&](const std::string& value) {
      const std::vector<Stretch> places = coverage.find(plain_words(value));
      return !places.empty() && !coverage.touches(places.front()) && !is_function_word(lower_case(value)) &&
             (value.size() > 2 || places.front().of(evidence_.sentence) == value);
    };
    const auto other = may_mean_the_rest ? field.values.end() : std::ranges::find_if(field.values, is_named_instead);
    if (other != field.values.end()) {
      add(Code::left_out, fmt::format("the rule leaves out {}, a value of {}", ticked(*other), ticked(field.name)), "",
          field.name);
    } else if (!grounded_.contains(slot) && coverage.spare_words().empty()) {
      add(Code::no_basis, fmt::format("the test of {} has no basis in the sentence", ticked(field.name)), "",
          field.name);
    }
  }

  // Any spare word may be a negation in another language, or one such as "foreign".
  void compare_negations() {
    const Coverage& coverage = evidence_.coverage;
    if (negations_.empty() && !inversions_.empty() && coverage.spare_words().empty()) {
      const std::string& field = schema_[inversions_.front()->field].name;
      add(Code::no_basis, fmt::format("the test of {} says the opposite of the sentence", ticked(field)), "", field);
    }
    const auto can_deny = [&](const Leaf& test) {
      const Field& field = schema_[test.field];
      const auto* text =
          std::get_if<std::string>(test.terms.empty() ? nullptr : std::get_if<Value>(&test.terms.front()));
      // The other values of an enum deny the one that is named.
      return test.negated || text == nullptr || edge_of(info(test.op).text) != 0 ||
             (field.kind == Kind::enumeration && coverage.find(plain_words(*text)).empty());
    };
    if (negations_.size() != 1 || coverage.touches(negations_.front()) || std::ranges::any_of(tests_, can_deny) ||
        find_action(coverage.lower_sentence).holds(negations_.front()))
      return;
    const std::string_view word = negations_.front().of(coverage.lower_sentence);
    if (RE2::FullMatch(std::string{word}, "not|non|neither|except|excluding|outside|without|!="))
      add(Code::left_out, fmt::format("the rule leaves out {}", ticked(word)), "");
  }

  void compare_with(const Predicate& from) {
    if (from.canonical() == rule_.canonical()) add(Code::left_out, "the rule is unchanged", "");
    const bool removes = RE2::PartialMatch(
        evidence_.coverage.lower_sentence,
        R"(\b(?:remove|drop|delete|forget|ignore|instead|replace|rather|regardless|whatever|whether|any|matter|no longer|stop)\b)");
    for (const Slot slot : from.fields()) {
      if (removes || std::ranges::binary_search(rule_.fields(), slot) || mark_mentions(evidence_, schema_[slot].name))
        continue;
      add(Code::left_out,
          fmt::format("the rule drops the test of {}, which the change does not touch", ticked(schema_[slot].name)), "",
          schema_[slot].name);
    }
  }

  const Predicate& rule_;
  const Schema& schema_;
  const std::optional<Predicate>& from_;
  Evidence evidence_;
  std::vector<Leaf> tests_;
  std::vector<Stretch> negations_ = find_negations(evidence_.coverage.lower_sentence);
  std::vector<const Leaf*> inversions_;               // tests that say the opposite of words in the sentence
  std::set<std::pair<Slot, std::string>> inherited_;  // the operands of the rule that is revised
  std::set<Slot> grounded_;                           // fields that the sentence has given a reason to test
  std::vector<Diagnostic> faults_;
};

}  // namespace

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

Result<void> check_meaning(const Predicate& rule, std::string_view sentence, const std::optional<Predicate>& from) {
  std::vector<Diagnostic> faults = Review{rule, sentence, from}.faults();
  if (faults.empty()) return success();
  return Error{std::move(faults)};
}

bool makes_up_a_value(const Predicate& rule, std::string_view sentence, const std::optional<Predicate>& from) {
  return Review{rule, sentence, from}.makes_up_a_value();
}

}  // namespace stipule
