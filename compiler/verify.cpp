// The verifier, for code that was read from outside.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compiler/bytecode.hpp"
#include "validator/rule.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

bool fits(const Field& field, Holding wanted) {
  const Holding held = holding(field.kind);
  switch (wanted) {
    case Holding::any: return true;
    case Holding::list: return field.list;
    case Holding::word: return !field.list && held != Holding::text;
    case Holding::word_list: return field.list && held != Holding::text;
    case Holding::text_list: return field.list && held == Holding::text;
    default: return !field.list && held == wanted;
  }
}

bool is_value_of(const Value& value, Holding held) {
  if (const auto* text = std::get_if<std::string>(&value))
    return held == Holding::text && find_invalid_utf8(*text) == std::string::npos;
  if (const auto* number = std::get_if<double>(&value)) return held == Holding::number && !std::isnan(*number);
  return held == Holding::integer && std::holds_alternative<std::int64_t>(value);
}

bool operand_fits(const Instruction& in, const Predicate& predicate) {
  const OpcodeInfo& row = info(in.opcode);
  const std::vector<Value>& values = in.operand.fixed;
  if (in.operand.late) {
    const std::vector<Late>& all = predicate.data().late;
    if (*in.operand.late >= all.size() || !values.empty()) return false;
    const Late& late = all[*in.operand.late];
    const auto* param = std::get_if<ParamRef>(&late.source);
    const bool is_list =
        late.use == Late::Use::enum_range || (param != nullptr && predicate.schema().params()[param->index].list);
    return late.field == in.field && late.of_size == (row.field == Holding::list) &&
           (row.argument == Argument::set || (row.argument == Argument::value && !is_list));
  }
  const std::size_t count = row.argument == Argument::set                                          ? values.size()
                            : row.argument == Argument::bounds                                     ? 2
                            : row.argument == Argument::value || row.argument == Argument::written ? 1
                                                                                                   : 0;
  const Holding held = row.field == Holding::none   ? Holding::text
                       : row.field == Holding::list ? Holding::integer
                                                    : holding(predicate.schema()[in.field].kind);
  return values.size() == count &&
         std::ranges::all_of(values, [&](const Value& value) { return is_value_of(value, held); });
}

std::string_view find_fault(const Program::Data& program, std::size_t at) {
  const Instruction& in = program.code[at];
  if (static_cast<std::size_t>(in.opcode) >= opcodes.size()) return "has an unknown opcode";
  const OpcodeInfo& row = info(in.opcode);
  const auto reads = [&](Slot slot, Holding wanted) {
    return std::ranges::binary_search(program.predicate.fields(), slot) &&
           fits(program.predicate.schema()[slot], wanted);
  };
  const auto is_ahead = [&](std::uint32_t target) { return target > at && target < program.code.size(); };
  const auto relation = static_cast<unsigned>(in.relation);

  if (in.opcode > Opcode::reject && !(is_ahead(in.if_true) && is_ahead(in.if_false)))
    return "jumps backwards or out of the program";
  if (row.field == Holding::none ? in.field != 0 : !reads(in.field, row.field)) return "reads a field that it may not";
  const bool two_fields = row.argument == Argument::field || row.argument == Argument::integer_field;
  if (two_fields ? !reads(in.other, row.argument == Argument::field ? row.field : Holding::integer) : in.other != 0) {
    return "reads a second field that it may not";
  }
  if (row.has_relation ? relation == 0 || relation == 5 || relation > 6 : in.relation != Relation::equal)
    return "has a bad relation";
  if (in.fold && row.field != Holding::text && row.field != Holding::text_list)
    return "ignores the case of what is not text";
  return operand_fits(in, program.predicate) ? "" : "has a bad operand";
}

}  // namespace

Result<void> verify(const Program::Data& program) {
  if (program.code.empty()) return Error{Code::bad_program, "the program has no instructions"};
  for (std::size_t at = 0; at < program.code.size(); ++at) {
    const std::string_view fault = find_fault(program, at);
    if (!fault.empty()) return Error{Code::bad_program, fmt::format("instruction {} {}", at, fault)};
  }
  return success();
}

}  // namespace stipule
