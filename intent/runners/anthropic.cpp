// Anthropic's Messages API. No temperature is sent, since newer models refuse it.
#include "intent/prompts/structured.hpp"
#include "intent/runners/runners.hpp"

namespace stipule {
namespace {

std::vector<std::string> headers(const std::string& api_key) {
  std::vector<std::string> all{"anthropic-version: 2023-06-01"};
  if (!api_key.empty()) all.push_back("x-api-key: " + api_key);
  return all;
}

std::string body(const std::string& model, const Request& request, Extras extras) {
  JsonObject body;
  // The cap is required, and thinking counts towards it.
  body.text("model", model).raw("max_tokens", "8192");
  std::span<const Message> turns = request.messages;
  if (!turns.empty() && turns.front().role == Message::Role::system) {
    body.text("system", turns.front().text);
    turns = turns.subspan(1);
  }
  body.raw("messages", write_messages(turns));
  if (extras.structured) {
    const std::string schema = structured_schema(request.schema, Nesting::written_out);
    body.raw("output_config",
             JsonObject{}.raw("format", JsonObject{}.text("type", "json_schema").raw("schema", schema).str()).str());
  }
  return body.str();
}

std::optional<Reply> read(const Json& body) {
  const std::string& stop = body["stop_reason"].text;
  if (!body["content"].is(Json::Type::list) || stop == "model_context_window_exceeded") return std::nullopt;
  const Json& usage = body["usage"];
  Reply reply{.model = text_of(body["model"]), .cut_off = stop == "max_tokens" || stop == "pause_turn"};
  if (usage.is(Json::Type::object)) {
    reply.usage = Usage{count_of(usage["input_tokens"]) + count_of(usage["cache_creation_input_tokens"]) +
                            count_of(usage["cache_read_input_tokens"]),
                        count_of(usage["output_tokens"])};
  }
  for (const Json& block : body["content"].items) {
    if (block["type"].text == "text") reply.text += text_of(block["text"]);
  }
  if (stop == "refusal") {
    const std::string explanation = text_of(body["stop_details"]["explanation"]);
    reply.refusal = explanation.empty() ? "it gave no reason" : explanation;
  }
  return reply;
}

}  // namespace

const Provider anthropic{
    .name = "anthropic",
    .url_variable = "ANTHROPIC_BASE_URL",
    .key_variable = "ANTHROPIC_API_KEY",
    .default_url = "https://api.anthropic.com",
    .endpoint = [](const std::string& base) { return base + (base.ends_with("/v1") ? "/messages" : "/v1/messages"); },
    .headers = headers,
    .body = body,
    .read = read,
};

}  // namespace stipule
