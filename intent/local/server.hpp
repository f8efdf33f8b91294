// llama.cpp's server as a child process. It listens on loopback only, and answers only to a key that no other user can
// read, since other people's programs share loopback.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "intent/runners/process.hpp"

namespace stipule::local {

/// STIPULE_LLAMA_SERVER, else `llama-server` on PATH, else the one that `./dev` installs in the cache folder.
Result<std::filesystem::path> find_llama_server();

/// Of 127.0.0.1, at the time of asking.
Result<int> free_port();

/// Ends when this is destroyed.
struct Server {
  std::unique_ptr<Process> process;
  std::string url;
  std::string key;

  /// Returns once the model is loaded.
  static Result<Server> start(const std::filesystem::path& program, const std::filesystem::path& model,
                              const std::vector<std::string>& options, std::chrono::milliseconds timeout,
                              const Interrupt& interrupt);

  [[nodiscard]] bool is_running() const { return process && !process->wait(); }
};

}  // namespace stipule::local
