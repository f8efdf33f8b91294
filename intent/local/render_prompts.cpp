// stipule-render-prompts: gives the training recipe the library's own prompts and replies, a JSON line for each line.
//
//   in:  {"schema": {...}, "examples": [{"sentence": "...", "pieces": [{"field": "a", "op": ">", "operands": ["5"]}]}]}
//   out: {"head": "...", "turns": [{"question": "...", "reply": "..."}]}
#include <iostream>
#include <string>

#include "intent/local/prompt.hpp"
#include "validator/json.hpp"

namespace stipule::local {
namespace {

std::string render_turn(const Schema& schema, const Json& example) {
  std::vector<Piece> rule;
  for (const Json& piece : example["pieces"].items) {
    rule.push_back({piece.find("field") != nullptr ? piece["field"].text : "", piece["op"].text, {}});
    for (const Json& operand : piece["operands"].items) rule.back().operands.push_back(operand.text);
  }
  const Vocabulary vocabulary{schema, example["sentence"].text};
  JsonObject turn;
  turn.text("question", prompt_question(vocabulary));
  if (const std::optional<std::string> reply = write_reply(vocabulary, rule)) turn.text("reply", *reply);
  return turn.str();
}

Result<std::string> render(const std::string& line) {
  STIPULE_TRY(const Json request, parse_json(line));
  STIPULE_TRY(const Schema schema, Schema::parse(to_json(request["schema"])));
  std::vector<std::string> turns;
  for (const Json& example : request["examples"].items) turns.push_back(render_turn(schema, example));
  return JsonObject{}.text("head", prompt_head(schema, Vocabulary{schema, ""})).raw("turns", json_list(turns)).str();
}

}  // namespace
}  // namespace stipule::local

int main() {  // NOLINT(bugprone-exception-escape): only running out of memory throws
  for (std::string line; std::getline(std::cin, line);) {
    const stipule::Result<std::string> rendered = stipule::local::render(line);
    if (!rendered) {
      std::cerr << to_string(rendered.error());
      return 2;
    }
    std::cout << rendered.value() << std::endl;
  }
}
