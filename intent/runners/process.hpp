// Child processes that never outlive their owner.
#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/control.hpp"
#include "stipule/error.hpp"

namespace stipule {

/// The variable's value without spaces around it, or `otherwise` where it is unset or empty.
std::string environment(const char* name, std::string_view otherwise = {});

struct Command {
  /// The program, looked up on PATH unless it has a slash, and its arguments. No shell reads them.
  std::vector<std::string> arguments;
  /// "NAME=value", over the inherited environment.
  std::vector<std::string> environment;
  std::string_view input;
};

/// Killed, with all that it started, when this is destroyed. It also dies if this process is killed.
class Process {
 public:
  /// Fails with `model-unavailable`. Standard output goes to `output` if given, and otherwise to the log.
  static Result<std::unique_ptr<Process>> start(const Command& command, int output = -1);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// The exit status (128 plus a signal's number), or nothing if it is still running after this long.
  std::optional<int> wait(std::chrono::milliseconds patience = {}) const;
  /// The end of what it wrote to standard error.
  [[nodiscard]] std::string log() const;

 private:
  Process() = default;
  int id_ = -1;
  int log_ = -1;
  std::shared_future<int> status_;
};

struct Output {
  std::string text;
  bool too_large = false;
};

/// Runs a program to its end, or until it has written more than `max_bytes`. A status other than 0 is a failure.
Result<Output> run_program(const Command& command, std::size_t max_bytes, std::chrono::milliseconds timeout,
                           const Interrupt& interrupt = {});

}  // namespace stipule
