#include "intent/conjuncts.hpp"

#include "validator/rule.hpp"

namespace stipule {

std::vector<Predicate> conjuncts(const Predicate& rule) {
  const Rule& tree = rule.data().rule;
  if (tree.form != Form::all) return {rule};
  std::vector<Predicate> parts;
  for (const Rule& child : tree.children) {
    const Result<Predicate> part = check(rule.schema(), write_text(rule.schema(), child));
    if (!part) return {rule};  // it was checked under other limits
    parts.push_back(part.value());
  }
  return parts;
}

Result<Predicate> conjoin(const Schema& schema, const std::vector<Predicate>& parts) {
  STIPULE_TRY(Predicate whole, check(schema, "true"));
  for (const Predicate& part : parts) {
    STIPULE_TRY(whole, all_of(whole, part));
  }
  return whole;
}

}  // namespace stipule
