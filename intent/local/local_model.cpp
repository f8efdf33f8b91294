// The `local` runners: Stipule's own model, or any GGUF file as a general chat model. Both get their weights and start
// their server on the first question, and start it again if it has died.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <mutex>
#include <thread>

#include "intent/local/adapter.hpp"
#include "intent/local/specialist.hpp"
#include "intent/local/weights.hpp"
#include "intent/runners.hpp"
#include "validator/text.hpp"

namespace stipule::local {
namespace {

namespace fs = std::filesystem;

class ServedModel : public Model {
 public:
  Result<Reply> complete(const Request& request) final {
    const std::scoped_lock one_at_a_time{mutex_};
    if (!server_.is_running()) {
      STIPULE_TRY(const fs::path program, find_llama_server());  // before a long download, not after
      STIPULE_TRY(const fs::path file, weights());
      STIPULE_TRY(server_, Server::start(program, file, server_options(), request.timeout));
    }
    STIPULE_TRY(Reply reply, ask(server_, request));
    reply.model = name();
    return reply;
  }

 private:
  [[nodiscard]] virtual Result<fs::path> weights() const = 0;
  [[nodiscard]] virtual std::vector<std::string> server_options() const = 0;
  [[nodiscard]] virtual Result<Reply> ask(const Server& server, const Request& request) const = 0;

  std::mutex mutex_;
  Server server_;
};

class OwnModel : public ServedModel {
 public:
  explicit OwnModel(ModelOptions options) : options_{std::move(options)} {}
  [[nodiscard]] std::string name() const override {
    return fmt::format("local (SmolLM2-135M-Instruct, adapter {})", adapter_version());
  }

 private:
  [[nodiscard]] Result<fs::path> weights() const override { return own_model_file(options_); }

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

class ChatModel : public ServedModel {
 public:
  ChatModel(std::string source, std::optional<HubFile> on_hub, ModelOptions options)
      : source_{std::move(source)}, on_hub_{std::move(on_hub)}, options_{std::move(options)} {}
  [[nodiscard]] std::string name() const override { return "local:" + source_; }

 private:
  [[nodiscard]] Result<fs::path> weights() const override {
    return on_hub_ ? fetch(*on_hub_, options_) : fs::path{source_};
  }

  // A model's own context can be so long that its memory would not fit.
  [[nodiscard]] std::vector<std::string> server_options() const override {
    return {"--ctx-size", "16384", "--n-predict", "4096", "--temp", "0"};
  }

  [[nodiscard]] Result<Reply> ask(const Server& server, const Request& request) const override {
    return openai_chat_model({server.url + "/v1", "local", server.key})->complete(request);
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
  if (RE2::FullMatch(source, R"(hf/(\w[\w.-]*/\w[\w.-]*)/((?:\w[\w.-]*/)*\w[\w.-]*\.gguf))", &file.repository,
                     &file.name))
    return std::optional{file};
  return Error{Code::bad_usage, fmt::format("{} does not name a file on the hub", ticked("local:" + source)),
               "write `local:hf/OWNER/REPOSITORY/FILE.gguf`"};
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
