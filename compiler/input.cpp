#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <system_error>

#include "compiler/descriptor.hpp"
#include "stipule/filter.hpp"

namespace stipule {
namespace {

Error failure(std::string_view name) {
  return Error{Code::bad_file, fmt::format("cannot read `{}`: {}", name, std::generic_category().message(errno))};
}

// A quiet pipe is polled, so that a run that has failed elsewhere need not wait for more input.
Result<std::size_t> read_some(int descriptor, std::string_view name, std::span<char> buffer,
                              const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    pollfd waiting{descriptor, POLLIN, 0};
    if (poll(&waiting, 1, 50) == 0) continue;
    const ssize_t got = read(descriptor, buffer.data(), buffer.size());
    if (got >= 0) return static_cast<std::size_t>(got);
    if (errno != EINTR && errno != EAGAIN) return failure(name);
  }
  return std::size_t{0};
}

}  // namespace

Input Input::file(const std::string& path) {
  return {path,
          [path, file = std::make_shared<Descriptor>()](std::span<char> buffer,
                                                        const std::stop_token& stop) -> Result<std::size_t> {
            if (file->number < 0) file->number = open(path.c_str(), O_RDONLY | O_CLOEXEC);
            if (file->number < 0) return failure(path);
            auto got = read_some(file->number, path, buffer, stop);
            if (!got || got.value() == 0) file->reset();
            return got;
          }};
}

Input Input::standard_input() {
#ifdef F_SETPIPE_SZ
  fcntl(STDIN_FILENO, F_SETPIPE_SZ, 1 << 20);  // Fewer wake-ups; harmless where it is no pipe.
#endif
  return {"standard input", [](std::span<char> buffer, const std::stop_token& stop) {
            return read_some(STDIN_FILENO, "standard input", buffer, stop);
          }};
}

Input Input::text(std::string_view text) {
  return {"", [text](std::span<char> buffer, const std::stop_token& /*stop*/) mutable -> Result<std::size_t> {
            const std::size_t size = text.copy(buffer.data(), buffer.size());
            text.remove_prefix(size);
            return size;
          }};
}

}  // namespace stipule
