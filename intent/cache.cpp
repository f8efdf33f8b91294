#include "stipule/cache.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <deque>
#include <fstream>
#include <mutex>
#include <unordered_map>

#include "compiler/descriptor.hpp"
#include "stipule/limits.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

namespace fs = std::filesystem;

class MemoryCache : public AnswerCache {
 public:
  explicit MemoryCache(std::size_t most) : most_{most} {}

  std::optional<std::string> get(const std::string& key) override {
    const std::scoped_lock lock{mutex_};
    const auto found = values_.find(key);
    return found == values_.end() ? std::nullopt : std::optional{found->second};
  }

  void put(const std::string& key, const std::string& value) override {
    const std::scoped_lock lock{mutex_};
    if (values_.insert_or_assign(key, value).second) by_age_.push_back(key);
    for (; by_age_.size() > most_; by_age_.pop_front()) values_.erase(by_age_.front());
  }

 private:
  std::size_t most_;
  std::mutex mutex_;
  std::unordered_map<std::string, std::string> values_;
  std::deque<std::string> by_age_;
};

class FolderCache : public AnswerCache {
 public:
  explicit FolderCache(fs::path folder) : folder_{std::move(folder)} {}

  std::optional<std::string> get(const std::string& key) override {
    std::error_code absent;
    const std::uintmax_t size = fs::file_size(folder_ / key, absent);
    if (absent || size > Limits{}.rule_bytes) return std::nullopt;
    std::string value(size, '\0');
    std::ifstream{folder_ / key, std::ios::binary}.read(value.data(), std::ssize(value));
    return value;
  }

  // Renamed into place, so a reader sees a whole answer or none.
  void put(const std::string& key, const std::string& value) override {
    std::string draft = folder_ / (key + ".XXXXXX");
    const Descriptor file{mkstemp(draft.data())};
    if (file.number < 0) return;
    const bool whole = write(file.number, value.data(), value.size()) == std::ssize(value);
    if (!whole || std::rename(draft.c_str(), (folder_ / key).c_str()) != 0) unlink(draft.c_str());
  }

 private:
  fs::path folder_;
};

}  // namespace

std::unique_ptr<AnswerCache> memory_cache(std::size_t most) { return std::make_unique<MemoryCache>(most); }

Result<std::unique_ptr<AnswerCache>> folder_cache(const fs::path& folder) {
  std::error_code failure;
  if (fs::create_directories(folder, failure)) fs::permissions(folder, fs::perms::owner_all, failure);
  if (!failure && access(folder.c_str(), W_OK) != 0) failure = {errno, std::generic_category()};
  if (failure) {
    return Error{Code::bad_file,
                 fmt::format("cannot keep answers in `{}`: {}", printable(folder.string()), failure.message())};
  }
  return std::unique_ptr<AnswerCache>{std::make_unique<FolderCache>(folder)};
}

}  // namespace stipule
