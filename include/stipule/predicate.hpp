// A rule that has passed every check. Only `check` and the combinators can make one, and back ends take nothing else.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/condition.hpp"
#include "stipule/error.hpp"
#include "stipule/limits.hpp"
#include "stipule/schema.hpp"
#include "stipule/value.hpp"

namespace stipule {

/// Immutable, cheap to copy and safe to share between threads.
class Predicate {
 public:
  [[nodiscard]] const Schema& schema() const;
  /// The fields that the rule names, in rising order.
  [[nodiscard]] std::span<const Slot> fields() const;
  /// Parts of the rule that are allowed but probably not meant.
  [[nodiscard]] std::span<const Diagnostic> warnings() const;
  /// The rule as primitive tests, for back ends.
  [[nodiscard]] const Condition& condition() const;

  /// These three keep the author's order and operators.
  [[nodiscard]] std::string to_json() const;
  [[nodiscard]] std::string to_text() const;
  [[nodiscard]] std::string to_english() const;
  /// One spelling for all ways to write the rule; itself a JSON rule.
  [[nodiscard]] const std::string& canonical() const;
  /// Lower-case hex SHA-256 of the canonical form.
  [[nodiscard]] std::string hash() const;

  struct Data;  // Defined inside the library, so no caller can make one.
  explicit Predicate(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  [[nodiscard]] const Data& data() const { return *data_; }

 private:
  std::shared_ptr<const Data> data_;
};

struct CheckOptions {
  Limits limits;
  bool allow_ai = false;
};

/// Checks a rule, JSON or text, against a schema. On failure the error holds every fault of the first failing layer.
Result<Predicate> check(const Schema& schema, std::string_view rule, const CheckOptions& options = {});

/// Rules are joined as trees, never as text, so nothing in `rule` can escape `all_of(scope, rule)`.
/// Both must have the same schema.
Result<Predicate> all_of(const Predicate& first, const Predicate& second);
Result<Predicate> any_of(const Predicate& first, const Predicate& second);
Result<Predicate> negate(const Predicate& predicate);

/// A predicate's operands with `now`, the time zone and the parameters resolved.
class Bound {
 public:
  /// Fails on a parameter that the rule uses but is unbound, on one that is undeclared or of the wrong kind, and on
  /// an unknown time zone.
  static Result<Bound> make(const Predicate& predicate, const Bindings& bindings);

  /// A list, sorted and distinct.
  [[nodiscard]] std::span<const Value> values(const Operand& operand) const {
    return operand.late ? late_[*operand.late] : operand.fixed;
  }
  [[nodiscard]] const Value& value(const Operand& operand) const { return values(operand).front(); }

  /// Whether any operand depends on `now`.
  [[nodiscard]] bool uses_now() const;
  /// Moves those operands, allocating nothing.
  Result<void> set_now(Instant now);

 private:
  struct Times;
  Bound() = default;
  std::vector<std::vector<Value>> late_;
  std::shared_ptr<const Times> times_;
};

}  // namespace stipule
