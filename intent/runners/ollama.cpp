// Ollama's own API. By default it cuts a prompt to a short context and says nothing, which can lose the schema or the
// sentence. So the context is sized to the prompt, and cutting is switched off.
#include <re2/re2.h>

#include <algorithm>
#include <bit>

#include "intent/prompts/structured.hpp"
#include "intent/runners/runners.hpp"

namespace stipule {
namespace {

constexpr std::size_t most_reply_tokens = 2048;

// OLLAMA_HOST is usually just a host, or a host and a port.
std::string endpoint(const std::string& base) {
  std::string url = base;
  RE2::Replace(&url, "/(?:api|v1)$", "");
  if (RE2::FullMatch(url, R"([^:/]+|\[.*\])")) url += ":11434";
  return (url.find("://") == std::string::npos ? "http://" : "") + url + "/api/chat";
}

std::string body(const std::string& model, const Request& request, Extras extras) {
  const std::string messages = write_messages(request.messages);
  // A token of such text is three or four bytes. A new size reloads the model, so sizes come in few steps.
  const std::size_t context = std::max<std::size_t>(std::bit_ceil(messages.size() / 2 + most_reply_tokens), 8192);
  JsonObject options;
  options.raw("temperature", "0")
      .raw("num_ctx", std::to_string(context))
      .raw("num_predict", std::to_string(most_reply_tokens));
  JsonObject body;
  body.text("model", model).raw("messages", messages).raw("options", options.str());
  for (const char* feature : {"stream", "truncate", "shift"}) body.raw(feature, "false");
  // gpt-oss cannot stop thinking, and takes only a level.
  body.raw("think", model.find("gpt-oss") == std::string::npos ? "false" : R"("low")");
  if (extras.structured) body.raw("format", structured_schema(request.schema, Nesting::recursive));
  return body.str();
}

std::optional<Reply> read(const Json& body) {
  if (!body["message"].is(Json::Type::object) || body.find("error") != nullptr) return std::nullopt;
  // A model that repeats itself is stopped without an error, and is then not done.
  return Reply{.text = text_of(body["message"]["content"]),
               .model = text_of(body["model"]),
               .cut_off = !body["done"].is_true() || body["done_reason"].text == "length",
               .usage = Usage{count_of(body["prompt_eval_count"]), count_of(body["eval_count"])}};
}

}  // namespace

const Provider ollama{
    .name = "ollama",
    .url_variable = "OLLAMA_HOST",
    .key_variable = "OLLAMA_API_KEY",
    .default_url = "http://127.0.0.1:11434",
    .endpoint = endpoint,
    .headers = bearer_header,
    .body = body,
    .read = read,
};

}  // namespace stipule
