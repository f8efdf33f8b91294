#include <array>
#include <filesystem>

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
  [[nodiscard]] std::string identity() const override {
    return "exec:" + command_ + (is_file() ? stamp(command_) : "");
  }

  Result<Reply> complete(const Request& request) override {
    constexpr std::array headings{"", "## User\n\n", "## Your reply\n\n"};
    std::string prompt;
    for (const Message& message : request.messages)
      prompt += headings[static_cast<std::size_t>(message.role)] + message.text + "\n\n";
    // Only the operator's own command reaches a shell; the sentence travels on standard input.
    const Command command{
        is_file() ? std::vector{command_} : std::vector<std::string>{"/bin/sh", "-c", command_}, {}, prompt};
    STIPULE_TRY(Output output, run_program(command, request.max_reply_bytes, request.timeout, request.interrupt));
    return Reply{.text = std::move(output.text), .cut_off = output.too_large};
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
