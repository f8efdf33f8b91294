// The untyped tree that every front end makes. It knows operators but no schema.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "stipule/limits.hpp"
#include "validator/faults.hpp"
#include "validator/json.hpp"
#include "validator/operators.hpp"
#include "validator/tree.hpp"

namespace stipule {

struct SyntaxTest {
  std::string field;
  Op op = Op::eq;
  bool of_size = false;  ///< `op` compares the length of the list
  Json operand;          ///< as the JSON form spells it; the question of `$ai`
  std::optional<bool> ignore_case;
  Span field_span;
  Span op_span;
  Span case_span;
};

using Syntax = Tree<SyntaxTest>;

/// The key on a string operand that the text syntax read from an unquoted time, such as `now-7d`.
inline constexpr std::string_view bare_time = "time";

/// Layer 3 for JSON rules.
Syntax read_json_rule(const Json& rule, Faults& faults);
/// Layers 2 and 3 for text rules.
Syntax read_text_rule(std::string_view source, const Limits& limits, Faults& faults);
/// Whether the text syntax reads this name as a field without backticks.
bool is_bare_name(std::string_view name);
/// A name for the text syntax, in backticks where it needs them.
std::string write_name(std::string_view name);

}  // namespace stipule
