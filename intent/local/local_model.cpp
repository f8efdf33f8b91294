// The `local` runners: Stipule's own model, or any GGUF file as a general chat model. Both get their weights and start
// their server on the first question, and start it again if it has died.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <thread>

#include "intent/local/adapter.hpp"
#include "intent/local/search.hpp"
#include "intent/local/specialist.hpp"
#include "intent/local/weights.hpp"
#include "intent/runners/runners.hpp"
#include "validator/text.hpp"

namespace stipule::local {
namespace {

namespace fs = std::filesystem;

class LocalModel : public Model {
 public:
  Result<Reply> complete(const Request& request) final {
    STIPULE_TRY(const CallCap::Place turn, one_at_a_time_.enter(request.interrupt));
    if (!server_.is_running()) {
      STIPULE_TRY(const fs::path program, find_llama_server());  // before a long download, not after
      STIPULE_TRY(const fs::path file, weights(request.interrupt));
      STIPULE_TRY(server_, Server::start(program, file, server_options(), request.timeout, request.interrupt));
    }
    STIPULE_TRY(Reply reply, ask(server_, request));
    reply.model = name();
    return reply;
  }

 private:
  [[nodiscard]] virtual Result<fs::path> weights(const Interrupt& interrupt) const = 0;
  [[nodiscard]] virtual std::vector<std::string> server_options() const = 0;
  [[nodiscard]] virtual Result<Reply> ask(const Server& server, const Request& request) const = 0;

  CallCap one_at_a_time_{1};
  Server server_;
};

class OwnModel : public LocalModel {
 public:
  explicit OwnModel(ModelOptions options) : options_{std::move(options)} {}
  [[nodiscard]] std::string name() const override {
    return fmt::format("local (SmolLM2-360M-Instruct, adapter {})", adapter_version());
  }
  [[nodiscard]] Prompt prompt() const override { return Prompt::own; }

 private:
  [[nodiscard]] Result<fs::path> weights(const Interrupt& interrupt) const override {
    return own_model_file(options_, interrupt);
  }

  // The server's threads spin while they wait for each other, so on a busy machine more of them are far slower.
  [[nodiscard]] std::vector<std::string> server_options() const override {
    const unsigned threads = std::clamp(std::thread::hardware_concurrency() / 2, 1U, 4U);
    return {"--ctx-size", std::to_string(context_tokens), "--threads", std::to_string(threads), "--no-warmup"};
  }

  [[nodiscard]] Result<Reply> ask(const Server& server, const Request& request) const override {
    return ask_specialist(server, request);
  }

  ModelOptions options_;
};

class ChatModel : public LocalModel {
 public:
  ChatModel(std::string source, std::optional<HubFile> on_hub, ModelOptions options)
      : source_{std::move(source)}, on_hub_{std::move(on_hub)}, options_{std::move(options)} {}
  [[nodiscard]] std::string name() const override { return "local:" + source_; }
  [[nodiscard]] std::string identity() const override { return name() + (on_hub_ ? "" : stamp(source_)); }
  [[nodiscard]] Prompt prompt() const override {
    return options_.structured_output ? Prompt::structured : Prompt::language;
  }

 private:
  [[nodiscard]] Result<fs::path> weights(const Interrupt& interrupt) const override {
    if (!on_hub_) return fs::path{source_};
    HubFile file = *on_hub_;
    if (file.name.empty()) {
      STIPULE_TRY(file.name, choose_gguf(file.repository, interrupt));
    }
    return fetch(file, options_, interrupt);
  }

  // A model's own context can be so long that its memory would not fit.
  [[nodiscard]] std::vector<std::string> server_options() const override {
    return {"--ctx-size", "16384", "--n-predict", "4096", "--temp", "0"};
  }

  [[nodiscard]] Result<Reply> ask(const Server& server, const Request& request) const override {
    return served_model(openai_chat, "local", {server.url + "/v1", server.key, options_.structured_output})
        ->complete(request);
  }

  std::string source_;
  std::optional<HubFile> on_hub_;
  ModelOptions options_;
};

Result<std::optional<HubFile>> locate(const std::string& source) {
  if (!source.starts_with("hf/")) {
    std::error_code ignored;
    if (fs::is_regular_file(source, ignored)) return std::optional<HubFile>{};
    return Error{Code::model_unavailable, fmt::format("there is no model file `{}`", printable(source))};
  }
  // No part may begin with a dot, because the name becomes a path in the cache.
  HubFile file{.revision = "main"};
  if (RE2::FullMatch(source, R"(hf/(\w[\w.-]*/\w[\w.-]*)(?:/((?:\w[\w.-]*/)*\w[\w.-]*\.gguf))?)", &file.repository,
                     &file.name))
    return std::optional{file};
  return Error{Code::bad_usage, fmt::format("{} does not name a file on the hub", ticked("local:" + source)),
               "write `local:hf/OWNER/REPOSITORY`, with `/FILE.gguf` to choose among its files"};
}

}  // namespace
}  // namespace stipule::local

namespace stipule {

Result<std::unique_ptr<Model>> local_model(std::string_view source, const ModelOptions& options) {
  if (source.empty()) return std::unique_ptr<Model>{std::make_unique<local::OwnModel>(options)};
  STIPULE_TRY(auto on_hub, local::locate(std::string{source}));
  return std::unique_ptr<Model>{std::make_unique<local::ChatModel>(std::string{source}, std::move(on_hub), options)};
}

}  // namespace stipule
