#include <fmt/core.h>

#include <cstdlib>

#include "intent/runners.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

std::string variable(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return std::string{trim(value != nullptr && *value != 0 ? value : otherwise)};
}

}  // namespace

Result<std::unique_ptr<Model>> open_model(std::string_view name, const ModelOptions& options) {
  const std::string_view runner = name.substr(0, name.find(':'));
  const std::string rest{name.substr(std::min(runner.size() + 1, name.size()))};
  if (runner == "openai-chat" && !rest.empty()) {
    const std::string url =
        options.base_url.empty() ? variable("OPENAI_BASE_URL", "https://api.openai.com/v1") : options.base_url;
    return openai_chat_model({url, rest, variable("OPENAI_API_KEY", "")});
  }
  if (runner == "exec" && !rest.empty()) return exec_model(rest);
  if (runner == "local" && !options.base_url.empty()) {
    return Error{Code::bad_usage, "a local model has no base URL", "name the server's model as openai-chat:NAME"};
  }
  if (runner == "local") return local_model(rest, options);
  return Error{
      Diagnostic{.code = Code::bad_usage,
                 .message = fmt::format("unknown model {}", ticked(name)),
                 .help = "OpenAI, Ollama and other compatible servers are reached with openai-chat:NAME and a base URL",
                 .allowed = {"local", "local:FILE.gguf", "local:hf/OWNER/REPOSITORY/FILE.gguf", "openai-chat:NAME",
                             "exec:PROGRAM"}}};
}

Result<Reply> ScriptedModel::complete(const Request& request) {
  conversations_.emplace_back(request.messages.begin(), request.messages.end());
  if (conversations_.size() > replies_.size()) return Error{Code::model_unavailable, "the script has no more replies"};
  return replies_[conversations_.size() - 1];
}

}  // namespace stipule
