#include <fmt/core.h>

#include "intent/runners/runners.hpp"
#include "validator/text.hpp"

namespace stipule {

Result<std::unique_ptr<Model>> open_model(std::string_view name, const ModelOptions& options) {
  if (find_invalid_utf8(name) != std::string_view::npos) return Error{Code::bad_usage, "the model's name is not UTF-8"};
  const std::string_view runner = name.substr(0, name.find(':'));
  const std::string rest{name.substr(std::min(runner.size() + 1, name.size()))};
  std::vector<std::string> known{"local", "local:FILE.gguf", "local:hf/OWNER/REPOSITORY[/FILE.gguf]", "exec:PROGRAM"};
  for (const Provider* provider : providers) {
    if (runner == provider->name && !rest.empty()) return served_model(*provider, rest, options);
    known.push_back(fmt::format("{}:NAME", provider->name));
  }
  if ((runner == "local" || runner == "exec") && !options.base_url.empty()) {
    return Error{Code::bad_usage, fmt::format("{} has no base URL", ticked(runner)),
                 "name the server's model as openai-chat:NAME"};
  }
  if (runner == "exec" && !rest.empty()) return exec_model(rest);
  if (runner == "local") return local_model(rest, options);
  return Error{
      Diagnostic{.code = Code::bad_usage, .message = fmt::format("unknown model {}", ticked(name)), .allowed = known}};
}

std::string stamp(const std::filesystem::path& file) {
  std::error_code unreadable;
  return fmt::format(" {} {} {}", std::filesystem::absolute(file, unreadable).string(), file_size(file, unreadable),
                     last_write_time(file, unreadable).time_since_epoch().count());
}

Result<Reply> ScriptedModel::complete(const Request& request) {
  conversations_.emplace_back(request.messages.begin(), request.messages.end());
  if (conversations_.size() > replies_.size()) return Error{Code::model_unavailable, "the script has no more replies"};
  return replies_[conversations_.size() - 1];
}

}  // namespace stipule
