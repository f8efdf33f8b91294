#include "stipule/tool.hpp"

#include <fmt/core.h>

#include "intent/meaning/meaning.hpp"
#include "intent/prompts/instructions.hpp"
#include "intent/prompts/structured.hpp"
#include "intent/prompts/worked_examples.hpp"
#include "intent/reply.hpp"

namespace stipule {

std::string tool_spec(const Schema& schema, ToolApi api, std::string_view name) {
  const bool anthropic = api == ToolApi::anthropic;
  // Some servers hold a tool's own description to 1,024 characters, so the instructions describe its arguments.
  const std::string instructions =
      fmt::format("{}\n{}\n{}", write_language(Prompt::structured), write_schema(schema, schema),
                  write_worked_examples(schema, Prompt::structured));
  std::string arguments = structured_schema(schema, anthropic ? Nesting::written_out : Nesting::recursive);
  arguments.insert(1, fmt::format(R"("description":{},)", json_string(instructions)));

  JsonObject tool;
  if (api == ToolApi::openai_responses) tool.text("type", "function");
  tool.text("name", name)
      .text("description",
            "Writes the user's sentence as a rule that selects records, or says why no rule can express it. The rule "
            "is checked, and any faults come back for another try.")
      .raw(anthropic ? "input_schema" : "parameters", arguments)
      .raw("strict", "true");
  return api == ToolApi::openai_chat ? JsonObject{}.text("type", "function").raw("function", tool.str()).str()
                                     : tool.str();
}

Result<Predicate> read_tool_call(const Schema& schema, std::string_view arguments, const ToolCallOptions& options) {
  STIPULE_TRY(Predicate rule, read_reply(schema, {.text = std::string{arguments}}, options.limits));
  STIPULE_CHECK(check_not_constant(rule));
  if (options.sentence) {
    STIPULE_CHECK(check_sentence(*options.sentence));
    STIPULE_CHECK(check_meaning(rule, *options.sentence, {}));
  }
  return rule;
}

}  // namespace stipule
