// What back ends see of a rule: a handful of primitive tests under and, or and not. `$between`, `$ne`, null operands,
// time periods, fractional bounds and the order of enums are gone. To write a back end, call `std::visit` on
// `Condition::node` with one overload a primitive.
//
// Every test is false on a missing value, and a missing list is empty. The shape never depends on the bindings.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "stipule/pattern.hpp"
#include "stipule/schema.hpp"
#include "stipule/value.hpp"

namespace stipule {

/// Values of the tested field's kind. Read them through `Bound`, which knows the late ones too.
struct Operand {
  /// Exactly one where a test takes a value; one or more, sorted and distinct, where it takes a list.
  std::vector<Value> fixed;
  /// Set in place of `fixed` for what depends on `now`, the time zone or a parameter. A late list may be empty.
  std::optional<std::uint32_t> late;
};

/// The bits say which outcomes of a comparison pass: less, equal, greater.
enum class Relation : std::uint8_t { less = 1, equal = 2, at_most = 3, greater = 4, at_least = 6 };
/// "<", "=", "<=", ">" or ">=".
constexpr std::string_view symbol(Relation relation) {
  return std::array{"", "<", "=", "<=", ">", "", ">="}[static_cast<std::size_t>(relation)];
}

enum class Position : std::uint8_t { start, end, anywhere };

struct Condition;

namespace primitive {

/// With no members, true.
struct All {
  std::vector<Condition> members;
};
/// With no members, false.
struct Any {
  std::vector<Condition> members;
};
/// The exact complement of one test, never of a group.
struct Not {
  std::shared_ptr<const Condition> test;
};
/// A field that is no list is not missing.
struct Exists {
  Slot field;
};
/// Booleans and enums take only `equal`, and `ignore_case` comes only with `equal` on a string.
struct Compare {
  Slot field;
  Relation relation;
  Operand value;
  bool ignore_case = false;
};
struct OneOf {
  Slot field;
  Operand values;
  bool ignore_case = false;
};
struct Substring {
  Slot field;
  Position position;
  Operand text;
  bool ignore_case = false;
};
/// Found anywhere in the text unless the tree anchors it.
struct Matches {
  Slot field;
  std::shared_ptr<const PatternNode> pattern;
  std::string source;  ///< as written, for messages
};
/// The list holds at least one of the values, or `all` of them. A null element equals nothing.
struct Holds {
  Slot field;
  bool all;
  Operand values;
  bool ignore_case = false;
};
/// The number of elements, nulls included, against an integer.
struct Size {
  Slot field;
  Relation relation;
  Operand count;
};
/// Two fields of one kind, or an integer and a number, which are compared as doubles.
struct CompareFields {
  Slot field;
  Relation relation;
  Slot other;
};
/// The value differs from that in the previous record.
struct Changed {
  Slot field;
};
/// A question for a model.
struct Ai {
  std::string question;
};

}  // namespace primitive

/// Groups are flat and hold no constants, so an empty group can only be the whole condition.
struct Condition {
  std::variant<primitive::All, primitive::Any, primitive::Not, primitive::Exists, primitive::Compare, primitive::OneOf,
               primitive::Substring, primitive::Matches, primitive::Holds, primitive::Size, primitive::CompareFields,
               primitive::Changed, primitive::Ai>
      node;
};

}  // namespace stipule
