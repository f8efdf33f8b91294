#include "intent/local/cache.hpp"

#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <memory>

#include "intent/runners/process.hpp"
#include "validator/text.hpp"

namespace stipule::local {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

Error cannot_write(const fs::path& file, std::error_code cause = {errno, std::generic_category()}) {
  return {Code::model_unavailable, fmt::format("cannot write `{}`: {}", printable(file.string()), cause.message()),
          "set STIPULE_CACHE to a folder with about 1.2 GB free"};
}

// Without this, a power cut could leave the name in place but not the bytes.
bool reaches_disk(const fs::path& file) {
  const File handle{std::fopen(file.c_str(), "re")};
  return handle && fsync(fileno(handle.get())) == 0;
}

Result<void> write_whole(const fs::path& file, const std::function<Result<void>(std::ostream&)>& write) {
  std::ofstream out{file, std::ios::binary};
  if (!out) return cannot_write(file);
  Result<void> written = write(out);
  out.close();
  if (!out || (written && !reaches_disk(file))) return cannot_write(file);
  return written;
}

}  // namespace

Result<fs::path> cache_folder() {
  if (const fs::path own = environment("STIPULE_CACHE"); !own.empty()) return own;
  if (const fs::path shared = environment("XDG_CACHE_HOME"); !shared.empty()) return shared / "stipule";
  if (const fs::path home = environment("HOME"); !home.empty()) return home / ".cache" / "stipule";
  return Error{Code::model_unavailable, "there is no folder to keep the local model in", "set STIPULE_CACHE or HOME"};
}

Result<void> make_once(const fs::path& file, const Interrupt& interrupt,
                       const std::function<Result<void>(std::ostream&)>& write) {
  std::error_code failure;
  if (fs::exists(file, failure)) return success();
  fs::create_directories(file.parent_path(), failure);
  if (failure) return cannot_write(file.parent_path(), failure);

  // The kernel releases the lock however this process ends, and the next one overwrites what was left.
  const fs::path lock_file = file.string() + ".lock";
  const File lock{std::fopen(lock_file.c_str(), "we")};
  while (!lock || flock(fileno(lock.get()), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return cannot_write(lock_file);
    STIPULE_CHECK(interrupt.sleep(Interrupt::pulse));
  }
  if (fs::exists(file, failure)) return success();

  const fs::path partial = file.string() + ".partial";
  if (Result<void> written = write_whole(partial, write); !written) {
    fs::remove(partial, failure);
    return written;
  }
  fs::rename(partial, file, failure);
  if (failure) return cannot_write(file, failure);
  return success();
}

}  // namespace stipule::local
