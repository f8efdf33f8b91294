#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "intent/behaviour.hpp"
#include "intent/meaning/review.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

using namespace reading;

bool is_same(const Result<Predicate>& first, const Predicate& second) {
  const Result<bool> alike = first ? behave_alike(first.value(), second) : first.error();
  return alike && alike.value();
}

// One test that is gone may have been meant by other words: "the place" for `region`, "Asia" for its value.
void check_kept(Review& review) {
  const bool has_spare_words = !review.evidence.coverage.spare_words().empty();
  const bool removes =
      RE2::PartialMatch(review.evidence.coverage.lower_sentence,
                        R"(\b(?:remove|drop|delete|forget|regardless|whether|matter|no longer|not just|instead of)\b)");
  std::set<std::string> kept;
  for (const Leaf& leaf : review.leaves) kept.insert(review.text_of(leaf));
  std::set<Slot> touched = review.grounded;
  for (const Leaf& old : review.old_leaves) {
    if (std::ranges::any_of(old.findings, [](const Finding& found) { return found.place.has_value(); }))
      touched.insert(old.field);
  }
  bool may_excuse = has_spare_words && std::ranges::none_of(review.old_leaves, [&](const Leaf& old) {
                      return touched.contains(old.field) && !kept.contains(review.text_of(old));
                    });
  for (const Leaf& old : review.old_leaves) {
    if (kept.contains(review.text_of(old)) || touched.contains(old.field)) continue;
    if (may_excuse && (removes || std::ranges::binary_search(review.rule.fields(), old.field))) {
      touched.insert(old.field);
      may_excuse = false;
      continue;
    }
    review.add(Code::left_out,
               fmt::format("the rule loses the test {}, which the change does not touch", ticked(review.text_of(old))),
               review.schema[old.field].name);
  }
}

// "Exclude gold" is not `tier = "gold"`.
void check_excluded(Review& review) {
  for (const Leaf& leaf : review.leaves) {
    const Field& field = review.schema[leaf.field];
    if (std::ranges::count(review.old_leaves, leaf.field, &Leaf::field) > 0 || leaf.findings.empty()) continue;
    const auto* value = std::get_if<Value>(&leaf.terms.front());
    const bool raises_flag = field.kind == Kind::boolean && leaf.op == Op::eq && value != nullptr &&
                             *value == Value{true} && !review.evidence.coverage.find(plain_words(field.name)).empty();
    const bool has_value = leaf.findings.front().place && edge_of(info(leaf.op).text) == 0;
    if (!leaf.negated && (raises_flag || has_value))
      review.add(Code::no_basis, fmt::format("the test {} keeps what is to be excluded", ticked(review.text_of(leaf))),
                 field.name);
  }
}

}  // namespace

void check_revision(Review& review, const Predicate& from) {
  using enum Change::Kind;
  const Change::Kind kind = read_change(review.evidence.sentence).kind;
  check_kept(review);
  if (kind == exclude && review.negations.size() == 1) check_excluded(review);
  if (!review.faults.empty()) return;
  if (from.canonical() == review.rule.canonical()) {
    review.add(Code::left_out, "the rule is unchanged");
  } else if ((kind == exclude || kind == narrow) && !is_same(all_of(from, review.rule), review.rule)) {
    review.add(Code::no_basis, "the change narrows the rule, but the new one matches records that the old one did not");
  } else if (kind == widen && !is_same(any_of(from, review.rule), review.rule)) {
    review.add(Code::no_basis, "the change widens the rule, but the new one misses records that the old one matched");
  }
}

}  // namespace stipule
