// The canonical form. Users store its hash, so no step here may ever change.
#include "validator/rule.hpp"

namespace stipule {
namespace {

Form opposite(Form form) { return form == Form::all ? Form::any : Form::all; }

class Simplifier {
 public:
  explicit Simplifier(const Schema& schema) : schema_(schema) {}

  Rule rule(const Rule& rule, bool negated) {
    if (rule.form == Form::negation) return this->rule(rule.children.front(), !negated);
    if (rule.form == Form::test) return test(rule.test, negated);
    if (rule.form == Form::ai) return negated ? Rule::negation(rule) : rule;
    Rule group{negated ? opposite(rule.form) : rule.form};
    group.children.reserve(rule.children.size());
    for (const Rule& child : rule.children) group.children.push_back(this->rule(child, negated));
    return group;
  }

 private:
  static Rule leaf(Test test, bool negated) {
    return negated ? Rule::negation(Rule::leaf(std::move(test))) : Rule::leaf(std::move(test));
  }

  static Rule pair(Form form, bool negated, Rule first, Rule second) {
    Rule group{negated ? opposite(form) : form};
    group.children.push_back(std::move(first));
    group.children.push_back(std::move(second));
    return group;
  }

  static Rule missing(Slot field, bool negated) {
    return leaf({field, Op::exists, false, false, {Value{true}}}, !negated);
  }

  Rule test(Test test, bool negated) {
    if (test.op == Op::ne || test.op == Op::nin) {
      test.op = test.op == Op::ne ? Op::eq : Op::in;
      negated = !negated;
    }
    if (test.op == Op::exists || test.op == Op::changed) {
      negated = negated == flag_of(test);
      test.terms = {Value{true}};
    }
    if (test.op == Op::between) {
      return pair(Form::all, negated, leaf({test.field, Op::gte, test.of_size, false, {test.terms[0]}}, negated),
                  leaf({test.field, Op::lte, test.of_size, false, {test.terms[1]}}, negated));
    }
    if (test.op == Op::eq && is_null(test.terms.front())) return missing(test.field, negated);
    if (!has_members(schema_, test)) return leaf(std::move(test), negated);

    if (std::erase_if(test.terms, is_null) > 0) {
      const Slot field = test.field;
      return pair(Form::any, negated, this->test(std::move(test), negated), missing(field, negated));
    }
    sort_members(test.terms);
    if (test.op == Op::in && test.terms.empty()) return {negated ? Form::all : Form::any};
    if (test.op == Op::in && test.terms.size() == 1) test.op = Op::eq;
    return leaf(std::move(test), negated);
  }

  void sort_members(std::vector<Term>& terms) const {
    std::vector<std::pair<std::string, std::size_t>> order;
    order.reserve(terms.size());
    for (const Term& term : terms) order.emplace_back(write_term(schema_, term), order.size());
    std::ranges::sort(order);
    std::vector<Term> sorted;
    for (std::size_t i = 0; i < order.size(); ++i) {
      if (i == 0 || order[i].first != order[i - 1].first) sorted.push_back(std::move(terms[order[i].second]));
    }
    terms = std::move(sorted);
  }

  const Schema& schema_;
};

// A group keeps its members so that a parent of the same kind can take them over.
struct Written {
  Form form = Form::test;
  std::string bytes;
  std::vector<Written> members;
};

Written write(const Schema& schema, const Rule& rule) {
  if (rule.form == Form::negation)
    return {rule.form, R"({"$not":)" + write_json_leaf(schema, rule.children.front()) + "}"};
  if (!rule.is_group()) return {rule.form, write_json_leaf(schema, rule)};

  Written group{rule.form, rule.form == Form::all ? R"({"$all":[)" : R"({"$any":[)"};
  std::vector<Written>& members = group.members;
  for (const Rule& child : rule.children) {
    Written member = write(schema, child);
    if (member.form == rule.form) {
      std::ranges::move(member.members, std::back_inserter(members));
    } else {
      members.push_back(std::move(member));
    }
  }
  std::ranges::sort(members, {}, &Written::bytes);
  const auto same = [](const Written& a, const Written& b) { return a.bytes == b.bytes; };
  members.erase(std::unique(members.begin(), members.end(), same), members.end());
  if (members.size() == 1) return std::move(members.front());
  for (const Written& member : members) group.bytes.append(&member == members.data() ? "" : ",").append(member.bytes);
  group.bytes += "]}";
  return group;
}

}  // namespace

Rule simplify(const Schema& schema, const Rule& rule) { return Simplifier(schema).rule(rule, false); }

std::string write_canonical(const Schema& schema, const Rule& simple) { return write(schema, simple).bytes; }

}  // namespace stipule
