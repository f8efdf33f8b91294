#include "intent/local/server.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <random>
#include <sstream>

#include "intent/local/cache.hpp"
#include "intent/runners/http.hpp"
#include "validator/text.hpp"

namespace stipule::local {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr int port_attempts = 3;

bool is_program(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

std::string random_key() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

// Asks for a page that needs the key, so another Stipule's server on this port would not pass for ours.
bool is_ready(const Server& server, const Interrupt& interrupt) {
  const auto response = send({.url = server.url + "/props",
                              .headers = {"Authorization: Bearer " + server.key},
                              .timeout = 1s,
                              .interrupt = interrupt});
  return response && response.value().status == 200;
}

}  // namespace

Result<int> free_port() {
  const int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  const bool found = bind(probe, generic, size) == 0 && getsockname(probe, generic, &size) == 0;
  close(probe);
  if (!found) return Error{Code::model_unavailable, "there is no free port on 127.0.0.1 for the local model"};
  return ntohs(address.sin_port);
}

Result<fs::path> find_llama_server() {
  if (const fs::path named = environment("STIPULE_LLAMA_SERVER"); !named.empty()) {
    if (is_program(named)) return fs::absolute(named);
    return Error{Code::model_unavailable,
                 fmt::format("STIPULE_LLAMA_SERVER is `{}`, which is not a program", printable(named.string()))};
  }
  std::istringstream folders{environment("PATH")};
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (const fs::path path = fs::path{folder} / "llama-server"; !folder.empty() && is_program(path)) return path;
  }
  STIPULE_TRY(const fs::path cache, cache_folder());
  if (const fs::path path = cache / "llama.cpp" / "bin" / "llama-server"; is_program(path)) return path;
  return Error{Code::model_unavailable, "the local model needs llama.cpp's `llama-server`, which is not on PATH",
               "run `./dev demo` in Stipule's source folder, or `conda install -c conda-forge llama.cpp`, or set "
               "STIPULE_LLAMA_SERVER"};
}

Result<Server> Server::start(const fs::path& program, const fs::path& model, const std::vector<std::string>& options,
                             std::chrono::milliseconds timeout, const Interrupt& interrupt) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  for (int attempt = 1;; ++attempt) {
    STIPULE_TRY(const int port, free_port());
    Server server{nullptr, fmt::format("http://127.0.0.1:{}", port), random_key()};
    Command command{{program, "--model", model, "--host", "127.0.0.1", "--port", std::to_string(port), "--cache-ram",
                     "0", "--parallel", "1", "--no-context-shift", "--no-webui"},
                    {"LLAMA_API_KEY=" + server.key}};
    command.arguments.insert(command.arguments.end(), options.begin(), options.end());
    STIPULE_TRY(server.process, Process::start(command));
    while (!server.process->wait(Interrupt::pulse)) {
      if (is_ready(server, interrupt)) return server;
      STIPULE_CHECK(interrupt.check());
      if (timeout > 0ms && std::chrono::steady_clock::now() > deadline) {
        return Error{Code::model_unavailable,
                     fmt::format("llama-server was not ready within {:g} seconds",
                                 std::chrono::duration<double>{timeout}.count()),
                     "allow longer with `--timeout`"};
      }
    }
    // Something else can take the port between our probe and the server's start.
    const std::string log = server.process->log();
    if (attempt == port_attempts || log.find("bind") == std::string::npos) {
      return Error{Code::model_unavailable,
                   fmt::format("llama-server could not run `{}`: {}", printable(model.string()), printable(log)),
                   "if the file is in Stipule's cache, delete it and it will be made again"};
    }
  }
}

}  // namespace stipule::local
