#include "codegen/target_writer.hpp"

#include <fmt/core.h>

#include <array>

#include "codegen/operands.hpp"
#include "validator/json.hpp"
#include "validator/text.hpp"

namespace stipule::codegen {
namespace {

using namespace primitive;

struct Clause {
  std::string field;
  std::string op;
  std::string operand;
};

// A group has no clause of its own.
struct Describe {
  const Target& target;

  [[nodiscard]] Clause of(Slot slot, std::string op, const Operand& operand) const {
    const Field& field = target.schema[slot];
    const auto values = target.bound.values(operand);
    return {field.name, std::move(op),
            values.size() == 1 ? ticked(text_of(field.kind, values.front())) : fmt::format("{} values", values.size())};
  }

  Clause operator()(const All& /*group*/) const { return {}; }
  Clause operator()(const Any& /*group*/) const { return {}; }
  Clause operator()(const Not& /*group*/) const { return {}; }
  Clause operator()(const Exists& t) const { return {target.schema[t.field].name, "$exists"}; }
  Clause operator()(const Compare& t) const { return of(t.field, operator_name(t.relation), t.value); }
  Clause operator()(const OneOf& t) const { return of(t.field, "$in", t.values); }
  Clause operator()(const Substring& t) const {
    return of(t.field, std::array{"$startsWith", "$endsWith", "$contains"}[static_cast<std::size_t>(t.position)],
              t.text);
  }
  Clause operator()(const Matches& t) const { return {target.schema[t.field].name, "$matches", ticked(t.source)}; }
  Clause operator()(const Holds& t) const { return of(t.field, t.all ? "$containsAll" : "$containsAny", t.values); }
  Clause operator()(const Size& t) const { return {target.schema[t.field].name, "$size"}; }
  Clause operator()(const CompareFields& t) const {
    return {target.schema[t.field].name, operator_name(t.relation), "the field " + ticked(target.schema[t.other].name)};
  }
  Clause operator()(const Changed& t) const { return {target.schema[t.field].name, "$changed"}; }
  Clause operator()(const Ai& t) const { return {"", "$ai", ticked(t.question)}; }
};

}  // namespace

std::string operator_name(Relation relation) {
  return std::array{"", "$lt", "$eq", "$lte", "$gt", "", "$gte"}[static_cast<std::size_t>(relation)];
}

Error Target::refusal(const Condition& condition, Error reason) const {
  Clause clause = std::visit(Describe{*this}, condition.node);
  if (clause.op.empty()) return reason;
  Diagnostic& fault = reason.diagnostics.front();
  fault.message = fmt::format("{} cannot run `{}`{}{}: {}", name, clause.op,
                              clause.field.empty() ? "" : " on " + ticked(clause.field),
                              clause.operand.empty() ? "" : " with " + clause.operand, fault.message);
  fault.field = std::move(clause.field);
  fault.op = std::move(clause.op);
  return reason;
}

Result<void> Target::check_limit(std::size_t amount, std::size_t limit, std::string_view what) const {
  if (limit == 0 || amount <= limit) return success();
  return cannot(fmt::format("the rule needs {} {}, and {} takes {}", amount, what, name, limit));
}

}  // namespace stipule::codegen
