// The optimiser works on one group at a time, from the leaves up. Each rewrite is stated for AND. By De Morgan's law it
// holds for OR with every test negated, so a test "narrows" its group when it is plain in an AND or negated in an OR.
#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <tuple>

#include "compiler/plan.hpp"
#include "validator/rule.hpp"

namespace stipule {
namespace {

using Type = Plan::Type;

bool is_range(const Instruction& test) {
  const bool numeric = info(test.opcode).field != Holding::text;
  return numeric && (info(test.opcode).argument == Argument::value || info(test.opcode).argument == Argument::bounds);
}

bool is_set(const Instruction& test) {
  const bool compares = test.opcode == Opcode::int_compare || test.opcode == Opcode::num_compare;
  return (compares && test.relation == Relation::equal) || test.opcode == Opcode::text_equal ||
         test.opcode == Opcode::word_in || test.opcode == Opcode::text_in;
}

// The inclusive bounds of what passes. They cross where nothing does.
template <class T>
std::pair<T, T> bounds(const Instruction& test) {
  using Numbers = std::numeric_limits<T>;
  constexpr T lowest = Numbers::has_infinity ? -Numbers::infinity() : Numbers::min();
  constexpr T highest = Numbers::has_infinity ? Numbers::infinity() : Numbers::max();
  const auto toward = [](T from, T end) {
    if constexpr (std::is_integral_v<T>)
      return from + (end > from ? 1 : -1);
    else
      return std::nextafter(from, end) + 0.0;
  };
  const T value = std::get<T>(test.operand.fixed.front());
  switch (test.relation) {
    case Relation::less: return value == lowest ? std::pair{highest, lowest} : std::pair{lowest, toward(value, lowest)};
    case Relation::greater:
      return value == highest ? std::pair{highest, lowest} : std::pair{toward(value, highest), highest};
    case Relation::at_most: return {lowest, value};
    case Relation::at_least: return {value, highest};
    case Relation::equal: break;
  }
  return {value, std::get<T>(test.operand.fixed.back())};
}

// Each returns whether any value can pass the merged test.
template <class T>
bool intersect_ranges(Instruction& into, const Instruction& other, Opcode opcode) {
  const T low = std::max(bounds<T>(into).first, bounds<T>(other).first);
  const T high = std::min(bounds<T>(into).second, bounds<T>(other).second);
  into = {.opcode = opcode, .field = into.field, .operand = {{low, high}}};
  return low <= high;
}

bool intersect_ranges(Instruction& into, const Instruction& other) {
  const Holding held = info(into.opcode).field;
  if (held == Holding::number) return intersect_ranges<double>(into, other, Opcode::num_range);
  return intersect_ranges<std::int64_t>(into, other, held == Holding::list ? Opcode::size_range : Opcode::int_range);
}

void make_set(Instruction& test) {
  test.opcode = info(test.opcode).field == Holding::text ? Opcode::text_in : Opcode::word_in;
}

bool intersect_sets(Instruction& into, const Instruction& other) {
  const std::vector<Value>& kept = other.operand.fixed;
  std::erase_if(into.operand.fixed,
                [&](const Value& value) { return !std::binary_search(kept.begin(), kept.end(), value); });
  return !into.operand.fixed.empty();
}

void tidy(Instruction& test) {
  if (info(test.opcode).argument == Argument::set) sort_distinct(test.operand.fixed);
}

auto identity(const Instruction& t) {
  return std::tie(t.opcode, t.relation, t.fold, t.field, t.other, t.operand.late, t.operand.fixed);
}

class Group {
 public:
  explicit Group(Type type) : type_(type) {}

  void add(Plan member) {
    if (member.type == type_) {
      for (Plan& inner : member.members) add(std::move(inner));
    } else if (member.is_constant()) {
      decided_ = true;
    } else if (member.type != Type::test || member.test.operand.late || !merge(member)) {
      members_.push_back(std::move(member));
    }
  }

  Plan finish() {
    for (Plan& member : members_) tidy(member.test);
    drop_repeats();
    if (decided_ || needs_missing_field()) return Plan::constant(type_ == Type::any);
    if (members_.size() == 1) return priced(std::move(members_.front()));
    Plan group{type_};
    for (Plan& member : members_) group.cost += group.members.emplace_back(priced(std::move(member))).cost;
    std::ranges::stable_sort(group.members, {}, &Plan::cost);
    return group;
  }

  static Plan priced(Plan plan) {
    if (plan.type == Type::test) plan.cost = std::uint64_t{info(plan.test.opcode).cost} * (plan.test.fold ? 4 : 1);
    return plan;
  }

 private:
  enum class Merge : std::uint8_t { ranges, common_members, all_members };

  [[nodiscard]] bool narrows(const Plan& member) const { return member.negated == (type_ == Type::any); }

  // Returns whether an earlier test on the same field has taken this one in.
  bool merge(Plan& member) {
    Instruction& test = member.test;
    const bool as_range = narrows(member) && is_range(test);
    if (!as_range && !is_set(test)) return false;
    const Merge how = as_range ? Merge::ranges : narrows(member) ? Merge::common_members : Merge::all_members;
    const auto [earlier, first] = mergeable_.try_emplace({how, test.field, test.fold}, members_.size());
    if (first) return false;
    Instruction& into = members_[earlier->second].test;
    if (how == Merge::all_members) {
      make_set(into);
      std::ranges::move(test.operand.fixed, std::back_inserter(into.operand.fixed));
    } else if (!decided_) {
      decided_ = !(how == Merge::ranges ? intersect_ranges(into, test) : intersect_sets(into, test));
    }
    return true;
  }

  // A test twice is that test once, and a test beside its complement decides the group.
  void drop_repeats() {
    const auto before = [](const Plan* a, const Plan* b) { return identity(a->test) < identity(b->test); };
    std::set<const Plan*, decltype(before)> seen;
    for (Plan& member : members_) {
      if (member.type != Type::test) continue;
      const auto [earlier, first] = seen.insert(&member);
      if (first) continue;
      // An undecided judgement and its complement are both undecided.
      const bool opposite = (*earlier)->negated != member.negated;
      if (opposite && member.test.opcode == Opcode::judge) continue;
      decided_ = decided_ || opposite;
      member = {type_};
    }
    std::erase_if(members_, [](const Plan& member) { return member.is_constant(); });
  }

  // Whether one member needs a field to be missing and another needs a value in it.
  [[nodiscard]] bool needs_missing_field() const {
    std::set<Slot> missing;
    for (const Plan& member : members_) {
      if (member.type == Type::test && member.test.opcode == Opcode::exists && !narrows(member))
        missing.insert(member.test.field);
    }
    return std::ranges::any_of(members_, [&](const Plan& member) {
      const bool reads_value = member.test.opcode != Opcode::changed && member.test.opcode != Opcode::judge;
      return member.type == Type::test && narrows(member) && reads_value && missing.contains(member.test.field);
    });
  }

  Type type_;
  std::vector<Plan> members_;
  std::map<std::tuple<Merge, Slot, bool>, std::size_t> mergeable_;
  bool decided_ = false;
};

}  // namespace

Plan optimise(Plan plan) {
  if (plan.type == Type::test) {
    for (Value& value : plan.test.operand.fixed) {
      if (plan.test.fold) value = fold_case(std::get<std::string>(value));
    }
    tidy(plan.test);
    return Group::priced(std::move(plan));
  }
  Group group(plan.type);
  for (Plan& member : plan.members) group.add(optimise(std::move(member)));
  return group.finish();
}

}  // namespace stipule
