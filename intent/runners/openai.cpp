// OpenAI's two APIs. No temperature and no token cap are sent: several models refuse one or the other.
#include "intent/prompts/structured.hpp"
#include "intent/runners/runners.hpp"

namespace stipule {
namespace {

JsonObject named_schema(const Request& request) {
  JsonObject format;
  format.text("name", "rule")
      .raw("strict", "true")
      .raw("schema", structured_schema(request.schema, Nesting::recursive));
  return format;
}

std::optional<Usage> read_usage(const Json& usage, std::string_view input, std::string_view output) {
  if (!usage.is(Json::Type::object)) return std::nullopt;
  return Usage{count_of(usage[input]), count_of(usage[output])};
}

std::string responses_body(const std::string& model, const Request& request, Extras extras) {
  JsonObject body;
  // This API stores by default, so the flag is never dropped.
  body.text("model", model).raw("input", write_messages(request.messages)).raw("store", "false");
  if (extras.structured)
    body.raw("text", JsonObject{}.raw("format", named_schema(request).text("type", "json_schema").str()).str());
  return body.str();
}

std::optional<Reply> read_response(const Json& body) {
  const std::string& status = body["status"].text;
  if (!body["output"].is(Json::Type::list) || body["error"].is(Json::Type::object) || status == "failed")
    return std::nullopt;
  Reply reply{.model = text_of(body["model"]),
              .cut_off = body["status"].is(Json::Type::string) && status != "completed",
              .usage = read_usage(body["usage"], "input_tokens", "output_tokens")};
  for (const Json& item : body["output"].items) {
    if (item["type"].text != "message" || item["phase"].text == "commentary") continue;
    for (const Json& part : item["content"].items) {
      if (part["type"].text == "output_text") reply.text += text_of(part["text"]);
      if (part["type"].text == "refusal") reply.refusal = text_of(part["refusal"]);
    }
  }
  if (body["incomplete_details"]["reason"].text == "content_filter") reply.refusal = "its content filter stopped it";
  return reply;
}

std::string chat_body(const std::string& model, const Request& request, Extras extras) {
  JsonObject body;
  body.text("model", model).raw("messages", write_messages(request.messages)).raw("stream", "false");
  if (extras.store_flag) body.raw("store", "false");
  if (extras.structured) {
    body.raw("response_format",
             JsonObject{}.text("type", "json_schema").raw("json_schema", named_schema(request).str()).str());
  }
  return body.str();
}

std::optional<Reply> read_completion(const Json& body) {
  if (body["choices"].items.empty()) return std::nullopt;
  const Json& choice = body["choices"].items.front();
  const Json& message = choice["message"];
  const std::string& finish = choice["finish_reason"].text;
  Reply reply{.text = text_of(message["content"]),
              .model = text_of(body["model"]),
              .cut_off = finish == "length" || finish == "error",
              .usage = read_usage(body["usage"], "prompt_tokens", "completion_tokens")};
  for (const Json& part : message["content"].items) {
    if (part["type"].text == "text") reply.text += text_of(part["text"]);
  }
  if (finish == "content_filter") reply.refusal = "its content filter stopped it";
  if (!text_of(message["refusal"]).empty()) reply.refusal = message["refusal"].text;
  return reply;
}

}  // namespace

const Provider openai_responses{
    .name = "openai",
    .url_variable = "OPENAI_BASE_URL",
    .key_variable = "OPENAI_API_KEY",
    .default_url = "https://api.openai.com/v1",
    .endpoint = [](const std::string& base) { return base + "/responses"; },
    .headers = bearer_header,
    .body = responses_body,
    .read = read_response,
};

const Provider openai_chat{
    .name = "openai-chat",
    .url_variable = "OPENAI_BASE_URL",
    .key_variable = "OPENAI_API_KEY",
    .default_url = "https://api.openai.com/v1",
    .endpoint = [](const std::string& base) { return base + "/chat/completions"; },
    .headers = bearer_header,
    .body = chat_body,
    .read = read_completion,
};

}  // namespace stipule
