// What the writers of SQL, MongoDB and PostgREST share: the walk over a condition, and how a test is refused.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stipule/predicate.hpp"

namespace stipule::codegen {

/// Why a test cannot run. The walk adds the target and the clause.
inline Error cannot(std::string reason, std::string help = {}) {
  return {Code::unsupported_by_target, std::move(reason), std::move(help)};
}

/// "$lt", "$eq" and so on.
std::string operator_name(Relation relation);

struct Target {
  std::string_view name;
  const Schema& schema;
  const Bound& bound;

  /// Names the clause in an error that is about `condition`, unless that is a group.
  [[nodiscard]] Error refusal(const Condition& condition, Error reason) const;
  /// Fails where the whole rule needs more of something than the engine takes; 0 is no limit.
  [[nodiscard]] Result<void> check_limit(std::size_t amount, std::size_t limit, std::string_view what) const;
};

/// `Writer` has one `operator()` for each other primitive.
template <class Writer, class Out>
class TargetWriter {
 public:
  explicit TargetWriter(const Target& target) : target_(target) {}

  Result<Out> write(const Condition& condition) {
    Result<Out> written = std::visit(static_cast<Writer&>(*this), condition.node);
    if (!written) return target_.refusal(condition, std::move(written).error());
    return written;
  }

  Result<Out> operator()(const primitive::Changed& /*test*/) { return cannot("it keeps no previous record"); }
  Result<Out> operator()(const primitive::Ai& /*test*/) { return cannot("only a model can judge it"); }

 protected:
  Result<std::vector<Out>> write_each(const std::vector<Condition>& members) {
    std::vector<Out> written;
    for (const Condition& member : members) {
      STIPULE_TRY(written.emplace_back(), write(member));
    }
    return written;
  }

  [[nodiscard]] const Field& field(Slot slot) const { return target_.schema[slot]; }
  [[nodiscard]] std::span<const Value> values(const Operand& operand) const { return target_.bound.values(operand); }

 private:
  Target target_;
};

}  // namespace stipule::codegen
