#include "intent/runners/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "compiler/descriptor.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

struct Pipe {
  Descriptor reading;
  Descriptor writing;
  Pipe() {
    std::array ends{-1, -1};
    if (pipe2(ends.data(), O_CLOEXEC) == 0) std::tie(reading.number, writing.number) = std::pair{ends[0], ends[1]};
  }
};

std::vector<char*> pointers(const std::vector<std::string>& texts) {
  std::vector<char*> all;
  all.reserve(texts.size() + 1);
  for (const std::string& text : texts) all.push_back(const_cast<char*>(text.c_str()));
  return all;
}

Error cannot_start(const Command& command, int error) {
  return Error{Code::model_unavailable, fmt::format("cannot start {}: {}", ticked(command.arguments.front()),
                                                    std::generic_category().message(error))};
}

// Between `fork` and `exec`, so it allocates nothing.
[[noreturn]] void become(char* const* arguments, char* const* variables, std::array<int, 3> streams, pid_t parent,
                         int report) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int i = 0; i < 3; ++i) dup2(streams[static_cast<std::size_t>(i)], i);
  if (getppid() == parent) execvpe(arguments[0], arguments, variables);
  const int error = errno;
  _exit(write(report, &error, sizeof error) > 0 ? 127 : 126);
}

// The child is left as a zombie, so its number cannot go to another process before we have signalled its group.
int wait_for_exit(pid_t id) {
  siginfo_t ended{};
  while (waitid(P_PID, static_cast<id_t>(id), &ended, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
  }
  return ended.si_code == CLD_EXITED ? ended.si_status : 128 + ended.si_status;
}

}  // namespace

std::string environment(const char* name, std::string_view otherwise) {
  const char* value = std::getenv(name);
  return std::string{value != nullptr && !trim(value).empty() ? trim(value) : otherwise};
}

Result<std::unique_ptr<Process>> Process::start(const Command& command, int output) {
  std::vector<char*> arguments = pointers(command.arguments);
  arguments.push_back(nullptr);
  std::vector<char*> variables = pointers(command.environment);
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view name{*variable, std::string_view{*variable}.find('=') + 1};
    if (std::ranges::none_of(command.environment, [&](const std::string& own) { return own.starts_with(name); }))
      variables.push_back(*variable);
  }
  variables.push_back(nullptr);

  // Input and log are files in memory, so the child can never block on either.
  std::unique_ptr<Process> process(new Process);
  process->log_ = memfd_create("log", MFD_CLOEXEC);
  const Descriptor input{memfd_create("input", MFD_CLOEXEC)};
  Pipe report;
  if (process->log_ < 0 || report.reading.number < 0 ||
      pwrite(input.number, command.input.data(), command.input.size(), 0) != std::ssize(command.input)) {
    return cannot_start(command, errno);
  }
  const std::array streams{input.number, output >= 0 ? output : process->log_, process->log_};

  // The kernel kills the child when the thread that forked it ends, so that thread is ours and waits for it.
  std::promise<pid_t> forked;
  std::future<pid_t> id = forked.get_future();
  process->status_ = std::async(std::launch::async, [&, forked = std::move(forked)]() mutable {
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child == 0) become(arguments.data(), variables.data(), streams, parent, report.writing.number);
    forked.set_value(child < 0 ? -errno : child);
    return child < 0 ? -1 : wait_for_exit(child);
  });
  process->id_ = id.get();
  report.writing.reset();
  int error = -process->id_;
  if (process->id_ < 0 || read(report.reading.number, &error, sizeof error) > 0) return cannot_start(command, error);
  return process;
}

Process::~Process() {
  if (id_ > 0) {
    kill(-id_, SIGKILL);
    status_.wait();
    waitpid(id_, nullptr, 0);
  }
  if (log_ >= 0) close(log_);
}

std::optional<int> Process::wait(std::chrono::milliseconds patience) const {
  return status_.wait_for(patience) == std::future_status::ready ? std::optional{status_.get()} : std::nullopt;
}

std::string Process::log() const {
  std::array<char, 600> tail{};
  const off_t from = std::max<off_t>(lseek(log_, 0, SEEK_END) - std::ssize(tail), 0);
  const ssize_t size = pread(log_, tail.data(), tail.size(), from);
  return std::string{trim({tail.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))})};
}

Result<Output> run_program(const Command& command, std::size_t max_bytes, std::chrono::milliseconds timeout,
                           const Interrupt& interrupt) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  Pipe pipe;
  if (pipe.reading.number < 0) return cannot_start(command, errno);
  STIPULE_TRY(const auto process, Process::start(command, pipe.writing.number));
  pipe.writing.reset();

  // The program's exit ends the reply, even if something that it started still holds the pipe.
  Output output;
  std::array<char, 16384> buffer{};
  for (bool open = true; std::chrono::steady_clock::now() < deadline;) {
    STIPULE_CHECK(interrupt.check());
    const std::optional<int> status = process->wait(Interrupt::pulse * (open ? 0 : 1));
    pollfd waiting{pipe.reading.number, POLLIN, 0};
    if (open && poll(&waiting, 1, status ? 0 : Interrupt::pulse.count()) > 0) {
      const ssize_t size = read(pipe.reading.number, buffer.data(), buffer.size());
      open = size != 0;
      output.text.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
      output.too_large = output.text.size() > max_bytes;
      if (output.too_large) return output;
    } else if (status == 0) {
      return output;
    } else if (status) {
      const std::string log = process->log();
      return Error{Code::model_unavailable,
                   fmt::format("the model's program ended with status {}{}{}", *status, log.empty() ? "" : ": ", log)};
    }
  }
  return Error{Code::model_unavailable, fmt::format("the model's program gave no reply within {:g} seconds",
                                                    static_cast<double>(timeout.count()) / 1000)};
}

}  // namespace stipule
