#include "cli/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "stipule/filter.hpp"

namespace stipule::cli {
namespace {

bool on_terminal() { return isatty(STDERR_FILENO) != 0; }
bool in_colour() { return on_terminal() && std::getenv("NO_COLOR") == nullptr; }

bool put(std::FILE* file, std::string_view bytes) {
  return std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && std::fflush(file) == 0;
}

Error cannot_write(std::string_view where) {
  return Error{Code::bad_file, fmt::format("cannot write {}: {}", where, std::generic_category().message(errno))};
}

}  // namespace

Result<std::string> read_file(const std::string& path, std::size_t most) {
  const Input input = path == "-" ? Input::standard_input() : Input::file(path);
  std::string bytes;
  for (std::array<char, 65536> buffer{}; bytes.size() <= most;) {
    STIPULE_TRY(const std::size_t size, input.read(buffer, {}));
    if (size == 0) break;
    bytes.append(buffer.data(), size);
  }
  return bytes;
}

Result<void> write_file(const std::string& path, std::string_view bytes) {
  // Renaming over a device or a link would replace it, so those are written through.
  std::error_code unreadable;
  const auto status = std::filesystem::symlink_status(path, unreadable);
  const bool in_place = std::filesystem::exists(status) && !std::filesystem::is_regular_file(status);
  const std::string draft = in_place ? path : fmt::format("{}.{}.part", path, getpid());
  std::FILE* file = std::fopen(draft.c_str(), in_place ? "wb" : "wbx");
  if (file == nullptr) return cannot_write("`" + path + "`");
  const bool written = put(file, bytes);
  if (std::fclose(file) == 0 && written && (in_place || std::rename(draft.c_str(), path.c_str()) == 0))
    return success();
  Error error = cannot_write("`" + path + "`");
  if (!in_place) std::filesystem::remove(draft, unreadable);
  return error;
}

Result<void> print(std::string_view text) {
  if (put(stdout, text)) return success();
  return cannot_write("to standard output");
}

void tell(std::string_view text) { put(stderr, text); }
void tell(const Error& error) { tell(to_string(error, in_colour())); }

void tell(std::span<const Diagnostic> diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) tell(to_string(diagnostic, in_colour()));
}

void ProgressBar::operator()(std::string_view what, std::uint64_t done, std::uint64_t total) {
  constexpr std::uint64_t megabyte = 1'000'000;
  constexpr std::uint64_t width = 30;
  if (total != 0 && total < 10 * megabyte) return;
  const std::uint64_t percent = total == 0 ? 0 : std::min<std::uint64_t>(100 * done / total, 100);
  const std::uint64_t step = total == 0 ? done / (50 * megabyte) : on_terminal() ? percent : percent / 10;
  if (std::exchange(shown_, step) == step) return;
  const std::string bar(percent * width / 100, '#');
  tell(fmt::format("{}{} [{:<{}}] {} of {} MB{}", on_terminal() ? "\r" : "", what, bar, width, done / megabyte,
                   total == 0 ? "?" : std::to_string(total / megabyte), on_terminal() && percent < 100 ? "" : "\n"));
}

}  // namespace stipule::cli
