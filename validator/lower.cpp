// From a simplified rule to the primitives that back ends see. All that a back end could get wrong about periods,
// fractions and enum order is settled here, once.
#include <cmath>

#include "validator/rule.hpp"

namespace stipule {
namespace {

using namespace primitive;

Relation relation_of(Op op) {
  switch (op) {
    case Op::gt: return Relation::greater;
    case Op::gte: return Relation::at_least;
    case Op::lt: return Relation::less;
    case Op::lte: return Relation::at_most;
    default: return Relation::equal;
  }
}

// Flattens, and folds the constants away.
template <class Group>
Condition group(std::vector<Condition> members) {
  using Opposite = std::conditional_t<std::is_same_v<Group, All>, Any, All>;
  Group flat;
  for (Condition& member : members) {
    if (const auto* other = std::get_if<Opposite>(&member.node); other != nullptr && other->members.empty())
      return {Opposite{}};
    if (auto* same = std::get_if<Group>(&member.node)) {
      std::ranges::move(same->members, std::back_inserter(flat.members));
    } else {
      flat.members.push_back(std::move(member));
    }
  }
  if (flat.members.size() == 1) return std::move(flat.members.front());
  return {std::move(flat)};
}

// Of a condition that holds no negation.
Condition complement(Condition condition) {
  const auto each = [](std::vector<Condition>& members) {
    for (Condition& member : members) member = complement(std::move(member));
    return std::move(members);
  };
  if (auto* all = std::get_if<All>(&condition.node)) return {Any{each(all->members)}};
  if (auto* any = std::get_if<Any>(&condition.node)) return {All{each(any->members)}};
  return {Not{std::make_shared<const Condition>(std::move(condition))}};
}

Condition one_of(Slot field, std::vector<Value> values, bool ignore_case = false) {
  sort_distinct(values);
  if (values.empty()) return {Any{}};
  if (values.size() == 1) return {Compare{field, Relation::equal, {std::move(values)}, ignore_case}};
  return {OneOf{field, {std::move(values)}, ignore_case}};
}

class Lowering {
 public:
  Lowering(const Schema& schema, std::vector<Late>& late) : schema_(schema), late_(late) {}

  Condition rule(const Rule& rule) {
    if (rule.form == Form::test) return test(rule.test);
    if (rule.form == Form::ai) return {Ai{question_of(rule.test)}};
    if (rule.form == Form::negation) return complement(this->rule(rule.children.front()));
    std::vector<Condition> members;
    members.reserve(rule.children.size());
    for (const Rule& child : rule.children) members.push_back(this->rule(child));
    return rule.form == Form::all ? group<All>(std::move(members)) : group<Any>(std::move(members));
  }

 private:
  Operand defer(const Test& test, const Term& term, Late::Use use = Late::Use::value) {
    late_.push_back({term, use, test.field, test.of_size, relation_of(test.op)});
    return {{}, static_cast<std::uint32_t>(late_.size() - 1)};
  }

  static std::optional<Value> fixed_value(const Term& term) {
    if (const auto* value = std::get_if<Value>(&term)) return *value;
    if (const TimeOperand* time = time_of(term); time != nullptr && time->is_fixed()) return time->value;
    return std::nullopt;
  }

  Operand operand(const Test& test, const Term& term) {
    auto value = fixed_value(term);
    return value ? Operand{{std::move(*value)}} : defer(test, term);
  }

  [[nodiscard]] bool is_fraction(const Test& test, const Value& value) const {
    return schema_[test.field].kind == Kind::integer && std::holds_alternative<double>(value);
  }

  Condition test(const Test& test) {
    const Slot slot = test.field;
    if (test.of_size) return {Size{slot, relation_of(test.op), operand(test, test.terms.front())}};
    if (test.op == Op::changed) return {Changed{slot}};
    if (test.op == Op::exists && !schema_[slot].list) return {Exists{slot}};
    if (test.op == Op::exists) return {Size{slot, Relation::greater, {{std::int64_t{0}}}}};
    if (schema_[slot].list) return holds(test);
    if (test.op == Op::in) return membership(test);
    if (test.op == Op::matches) {
      const auto& pattern = std::get<std::shared_ptr<const Pattern>>(test.terms.front());
      return {Matches{slot, {pattern, &pattern->tree}, pattern->source}};
    }
    if (info(test.op).compares()) return comparison(test, relation_of(test.op), test.terms.front());
    const Position position = test.op == Op::starts_with ? Position::start
                              : test.op == Op::ends_with ? Position::end
                                                         : Position::anywhere;
    return {Substring{slot, position, operand(test, test.terms.front()), test.ignore_case}};
  }

  Condition comparison(const Test& test, Relation relation, const Term& term) {
    const Field& field = schema_[test.field];
    const std::optional<Value> value = fixed_value(term);
    const bool enum_order = field.kind == Kind::enumeration && relation != Relation::equal;
    if (const auto* other = std::get_if<FieldRef>(&term)) {
      return enum_order ? enum_against_enum(test.field, relation, other->slot)
                        : Condition{CompareFields{test.field, relation, other->slot}};
    }
    if (enum_order && value) return one_of(test.field, enum_range(field, relation, std::get<std::string>(*value)));
    if (enum_order) return {OneOf{test.field, defer(test, term, Late::Use::enum_range)}};
    if (!value && (field.kind == Kind::timestamp || field.kind == Kind::date)) return period(test, relation, term);
    if (value && is_fraction(test, *value)) {
      const auto floor = static_cast<std::int64_t>(std::floor(std::get<double>(*value)));
      if (relation == Relation::equal) return {Any{}};
      if (relation == Relation::less || relation == Relation::at_most)
        return {Compare{test.field, Relation::at_most, {{floor}}}};
      return {Compare{test.field, Relation::at_least, {{floor + 1}}}};
    }
    return {Compare{test.field, relation, operand(test, term), test.ignore_case}};
  }

  Condition period(const Test& test, Relation relation, const Term& term) {
    const auto bound = [&](Relation side, Late::Use edge) {
      return Condition{Compare{test.field, side, defer(test, term, edge)}};
    };
    switch (relation) {
      case Relation::at_least:
      case Relation::less: return bound(relation, Late::Use::period_start);
      case Relation::greater: return bound(Relation::at_least, Late::Use::period_end);
      case Relation::at_most: return bound(Relation::less, Late::Use::period_end);
      case Relation::equal: break;
    }
    return {All{{bound(Relation::at_least, Late::Use::period_start), bound(Relation::less, Late::Use::period_end)}}};
  }

  [[nodiscard]] Condition enum_against_enum(Slot field, Relation relation, Slot other) const {
    std::vector<Condition> cases;
    for (const std::string& value : schema_[other].values) {
      cases.push_back(group<All>({one_of(other, {value}), one_of(field, enum_range(schema_[field], relation, value))}));
    }
    return group<Any>(std::move(cases));
  }

  Condition membership(const Test& test) {
    if (is_list_param(schema_, test)) return {OneOf{test.field, defer(test, test.terms.front()), test.ignore_case}};
    std::vector<Value> values;
    std::vector<Condition> members(1);
    for (const Term& term : test.terms) {
      if (auto value = fixed_value(term); !value) {
        members.push_back(comparison(test, Relation::equal, term));
      } else if (!is_fraction(test, *value)) {
        values.push_back(std::move(*value));
      }
    }
    members.front() = one_of(test.field, std::move(values), test.ignore_case);
    return group<Any>(std::move(members));
  }

  Condition holds(const Test& test) {
    const bool all = test.op == Op::contains_all;
    std::vector<Value> values;
    std::vector<Condition> members;
    for (const Term& term : test.terms) {
      if (auto value = fixed_value(term); !value) {
        members.push_back({Holds{test.field, all, defer(test, term), test.ignore_case}});
      } else if (is_fraction(test, *value)) {
        members.push_back({Any{}});
      } else {
        values.push_back(std::move(*value));
      }
    }
    sort_distinct(values);
    if (!values.empty()) members.push_back({Holds{test.field, all, {std::move(values)}, test.ignore_case}});
    return all ? group<All>(std::move(members)) : group<Any>(std::move(members));
  }

  const Schema& schema_;
  std::vector<Late>& late_;
};

}  // namespace

void sort_distinct(std::vector<Value>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

std::vector<Value> enum_range(const Field& field, Relation relation, const std::string& pivot) {
  const auto at = std::ranges::find(field.values, pivot);
  std::vector<Value> values;
  for (auto value = field.values.begin(); value != field.values.end(); ++value) {
    const Relation outcome = value < at ? Relation::less : value == at ? Relation::equal : Relation::greater;
    if ((static_cast<unsigned>(relation) & static_cast<unsigned>(outcome)) != 0) values.emplace_back(*value);
  }
  sort_distinct(values);
  return values;
}

Condition lower(const Schema& schema, const Rule& simple, std::vector<Late>& late) {
  return Lowering(schema, late).rule(simple);
}

}  // namespace stipule
