// For a program that runs its own conversation with a model, and lets the model write a rule by calling a function.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "stipule/limits.hpp"
#include "stipule/predicate.hpp"

namespace stipule {

enum class ToolApi : std::uint8_t { openai_chat, openai_responses, anthropic };

/// One member of a request's `tools`, as JSON, in the subset that the API's strict mode accepts.
std::string tool_spec(const Schema& schema, ToolApi api, std::string_view name = "write_rule");

struct ToolCallOptions {
  /// What the user asked for. With it, the rule's meaning is checked as in `ask`.
  std::optional<std::string> sentence;
  Limits limits = Limits::untrusted();
};

/// Checks a call's arguments, given as JSON. `to_string` of the error makes a fit tool result for another try.
Result<Predicate> read_tool_call(const Schema& schema, std::string_view arguments, const ToolCallOptions& options = {});

}  // namespace stipule
