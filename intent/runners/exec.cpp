#include <array>
#include <filesystem>
#include <sstream>

#include "intent/runners/process.hpp"
#include "intent/runners/runners.hpp"

namespace stipule {
namespace {

class Exec : public Model {
 public:
  explicit Exec(std::string command) : command_(std::move(command)) {}

  // Arguments and variables are left out, since a key may be among them.
  [[nodiscard]] std::string name() const override {
    if (is_file()) return "exec:" + command_;
    const std::string program = command_.substr(0, command_.find_first_of(" \t\n;|&"));
    return "exec:" + (program.find('=') == std::string::npos ? program : "sh");
  }
  // The script of `python3 model.py` is as much the model as the command is.
  [[nodiscard]] std::string identity() const override {
    std::string identity = "exec:" + command_ + stamp(command_);
    std::istringstream words{command_};
    for (std::string word; words >> word;) {
      if (word.ends_with(".py") || word.ends_with(".sh") || word.ends_with(".js") || word.ends_with(".gguf"))
        identity += stamp(word);
    }
    return identity;
  }

  Result<Reply> complete(const Request& request) override {
    constexpr std::array headings{"", "## User\n\n", "## Your reply\n\n"};
    std::string prompt;
    for (const Message& message : request.messages)
      prompt += headings[static_cast<std::size_t>(message.role)] + message.text + "\n\n";
    // Only the operator's own command reaches a shell; the sentence travels on standard input.
    const Command command{
        is_file() ? std::vector{command_} : std::vector<std::string>{"/bin/sh", "-c", command_}, {}, prompt};
    Result<Output> output = run_program(command, request.max_reply_bytes, request.timeout, request.interrupt);
    std::string& said = output ? output.value().text : output.error().diagnostics.front().message;
    for (const Provider* provider : providers) said = hide(said, environment(provider->key_variable));
    STIPULE_CHECK(output);
    return Reply{.text = said, .cut_off = output.value().too_large};
  }

 private:
  [[nodiscard]] bool is_file() const {
    std::error_code unreadable;
    return command_.find('/') != std::string::npos && std::filesystem::exists(command_, unreadable);
  }

  std::string command_;
};

}  // namespace

std::unique_ptr<Model> exec_model(std::string command) { return std::make_unique<Exec>(std::move(command)); }

}  // namespace stipule
