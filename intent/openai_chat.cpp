#include <fmt/core.h>

#include <array>

#include "intent/http.hpp"
#include "intent/runners.hpp"
#include "validator/json.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

class OpenAiChat : public Model {
 public:
  explicit OpenAiChat(ChatServer server) : server_(std::move(server)) {
    while (server_.base_url.ends_with('/')) server_.base_url.pop_back();
  }

  [[nodiscard]] std::string name() const override { return "openai-chat:" + server_.model; }

  Result<Reply> complete(const Request& request) override {
    // A reply's text can take six bytes a byte in JSON, and a model's reasoning comes beside it.
    HttpRequest http{server_.base_url + "/chat/completions",
                     {},
                     body(request),
                     request.timeout,
                     6 * request.max_reply_bytes + (1U << 20U)};
    if (!server_.api_key.empty()) http.headers.push_back("Authorization: Bearer " + server_.api_key);
    STIPULE_TRY(const HttpResponse response, send(http));
    if (response.too_large && response.status == 200) return Reply{.text = response.body, .cut_off = true};
    const auto parsed = parse_json(response.body);
    if (response.status != 200 || !parsed || parsed.value()["choices"].items.empty())
      return failure(http.url, response, parsed);

    const Json& choice = parsed.value()["choices"].items.front();
    const Json& message = choice["message"];
    const std::string& finish = choice["finish_reason"].text;
    Reply reply{.model = parsed.value()["model"].is(Json::Type::string) ? parsed.value()["model"].text : "",
                .cut_off = finish == "length" || finish == "content_filter"};
    if (message["content"].is(Json::Type::string)) reply.text = message["content"].text;
    for (const Json& part : message["content"].items) {
      if (part["type"].text == "text") reply.text += part["text"].text;
    }
    if (const Json& refusal = message["refusal"]; refusal.is(Json::Type::string) && !refusal.text.empty()) {
      reply.text = JsonObject{}.text("$cannot", refusal.text).str();
    }
    return reply;
  }

 private:
  // No temperature and no token cap are sent: several hosted models refuse one or the other.
  [[nodiscard]] std::string body(const Request& request) const {
    constexpr std::array roles{"system", "user", "assistant"};
    std::vector<std::string> messages;
    for (const Message& message : request.messages) {
      messages.push_back(
          JsonObject{}.text("role", roles[static_cast<std::size_t>(message.role)]).text("content", message.text).str());
    }
    return JsonObject{}.text("model", server_.model).raw("messages", json_list(messages)).raw("stream", "false").str();
  }

  [[nodiscard]] Error failure(const std::string& url, const HttpResponse& response, const Result<Json>& parsed) const {
    std::string said = parsed && parsed.value()["error"]["message"].is(Json::Type::string)
                           ? parsed.value()["error"]["message"].text
                           : response.body;
    // Some servers repeat the key that they refuse.
    for (std::size_t at = 0; !server_.api_key.empty() && (at = said.find(server_.api_key, at)) != std::string::npos;
         at += 5) {
      said.replace(at, server_.api_key.size(), "[key]");
    }
    const std::string what =
        response.status == 200 ? "something that is not a chat completion" : fmt::format("status {}", response.status);
    return Error{Code::model_unavailable,
                 fmt::format("{} answered with {}: {}", public_url(url), what, printable(trim(said).substr(0, 300))),
                 response.status == 401   ? "set OPENAI_API_KEY"
                 : response.status == 404 ? "check the model's name, and that the base URL ends in /v1"
                                          : ""};
  }

  ChatServer server_;
};

}  // namespace

std::unique_ptr<Model> openai_chat_model(ChatServer server) { return std::make_unique<OpenAiChat>(std::move(server)); }

}  // namespace stipule
