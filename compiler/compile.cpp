// From primitives to bytecode: choose an opcode for each test, optimise, and lay the tests out with their jumps.
#include <algorithm>

#include "compiler/plan.hpp"

namespace stipule {
namespace {

using namespace primitive;

Relation mirrored(Relation relation) {
  const auto bits = static_cast<unsigned>(relation);
  return static_cast<Relation>((bits & 2U) | (bits & 1U) << 2U | bits >> 2U);
}

class Selector {
 public:
  explicit Selector(const Schema& schema) : schema_(schema) {}

  Plan operator()(const Condition& condition) const { return std::visit(*this, condition.node); }

  Plan operator()(const All& all) const { return group(Plan::Type::all, all.members); }
  Plan operator()(const Any& any) const { return group(Plan::Type::any, any.members); }
  Plan operator()(const Not& negation) const {
    Plan plan = (*this)(*negation.test);
    plan.negated = true;
    return plan;
  }
  Plan operator()(const Exists& t) const { return test({.opcode = Opcode::exists, .field = t.field}); }
  Plan operator()(const Changed& t) const { return test({.opcode = Opcode::changed, .field = t.field}); }
  Plan operator()(const Ai& t) const { return test({.opcode = Opcode::judge, .operand = {{t.question}}}); }
  Plan operator()(const Size& t) const { return test({Opcode::size_compare, t.relation, false, t.field, 0, t.count}); }

  Plan operator()(const Compare& t) const {
    const Opcode text = t.relation == Relation::equal ? Opcode::text_equal : Opcode::text_compare;
    return test({by_kind(t.field, Opcode::int_compare, Opcode::num_compare, text), t.relation, t.ignore_case, t.field,
                 0, t.value});
  }
  Plan operator()(const OneOf& t) const {
    return test(by_kind(t.field, Opcode::word_in, Opcode::word_in, Opcode::text_in), t.field, t.values, t.ignore_case);
  }
  Plan operator()(const Substring& t) const {
    constexpr std::array by_position{Opcode::text_starts, Opcode::text_ends, Opcode::text_contains};
    return test(by_position[static_cast<std::size_t>(t.position)], t.field, t.text, t.ignore_case);
  }
  Plan operator()(const Matches& t) const {
    return test({.opcode = Opcode::text_matches,
                 .field = t.field,
                 .operand = {{write_pattern(*t.pattern)}},
                 .pattern = t.pattern});
  }
  Plan operator()(const Holds& t) const {
    const Opcode words = t.all ? Opcode::words_all : Opcode::words_any;
    return test(by_kind(t.field, words, words, t.all ? Opcode::texts_all : Opcode::texts_any), t.field, t.values,
                t.ignore_case);
  }
  Plan operator()(const CompareFields& t) const {
    const Holding left = holding(schema_[t.field].kind);
    const Holding right = holding(schema_[t.other].kind);
    if (left == Holding::integer && right == Holding::number)
      return (*this)(CompareFields{t.other, mirrored(t.relation), t.field});
    const Opcode number = left == right ? Opcode::num_fields : Opcode::num_int_fields;
    return test(
        {by_kind(t.field, Opcode::int_fields, number, Opcode::text_fields), t.relation, false, t.field, t.other});
  }

 private:
  [[nodiscard]] Plan group(Plan::Type type, const std::vector<Condition>& members) const {
    Plan plan{type};
    plan.members.reserve(members.size());
    for (const Condition& member : members) plan.members.push_back((*this)(member));
    return plan;
  }

  [[nodiscard]] Opcode by_kind(Slot field, Opcode integer, Opcode number, Opcode text) const {
    const Holding held = holding(schema_[field].kind);
    return held == Holding::integer ? integer : held == Holding::number ? number : text;
  }

  static Plan test(Opcode opcode, Slot field, Operand operand, bool fold) {
    return test({opcode, Relation::equal, fold, field, 0, std::move(operand)});
  }

  static Plan test(Instruction instruction) {
    for (Value& value : instruction.operand.fixed) {
      if (const auto* boolean = std::get_if<bool>(&value)) value = std::int64_t{*boolean ? 1 : 0};
    }
    return {Plan::Type::test, {}, std::move(instruction)};
  }

  const Schema& schema_;
};

// Code is laid out from the end, so each jump's target is already placed. Returns where the plan begins.
std::uint32_t emit_backwards(Plan& plan, std::uint32_t if_true, std::uint32_t if_false,
                             std::vector<Instruction>& code) {
  if (plan.type == Plan::Type::test) {
    plan.test.if_true = plan.negated ? if_false : if_true;
    plan.test.if_false = plan.negated ? if_true : if_false;
    code.push_back(std::move(plan.test));
    return static_cast<std::uint32_t>(code.size() - 1);
  }
  std::uint32_t& next = plan.type == Plan::Type::all ? if_true : if_false;
  for (std::size_t i = plan.members.size(); i-- > 0;) next = emit_backwards(plan.members[i], if_true, if_false, code);
  return next;
}

std::vector<Instruction> emit(Plan plan) {
  if (plan.is_constant()) return {{plan.type == Plan::Type::all ? Opcode::accept : Opcode::reject}};
  std::vector<Instruction> code{{Opcode::reject}, {Opcode::accept}};
  emit_backwards(plan, 1, 0, code);
  std::ranges::reverse(code);
  const auto last = static_cast<std::uint32_t>(code.size() - 1);
  for (Instruction& instruction : std::span{code}.first(code.size() - 2)) {
    instruction.if_true = last - instruction.if_true;
    instruction.if_false = last - instruction.if_false;
  }
  return code;
}

}  // namespace

Program compile(const Predicate& predicate) {
  Plan plan = optimise(Selector(predicate.schema())(predicate.condition()));
  return Program{std::make_shared<const Program::Data>(Program::Data{predicate, emit(std::move(plan))})};
}

const Predicate& Program::predicate() const { return data_->predicate; }

std::vector<Diagnostic> Program::warnings() const {
  std::vector<Diagnostic> warnings(predicate().warnings().begin(), predicate().warnings().end());
  if (data_->code.front().opcode == Opcode::accept)
    warnings.push_back({Code::always_true, "this rule matches every record"});
  if (data_->code.front().opcode == Opcode::reject) warnings.push_back({Code::never_true, "this rule can never match"});
  return warnings;
}

}  // namespace stipule
