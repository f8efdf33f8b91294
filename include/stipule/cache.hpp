// Keeps answers, so that the same question is not paid for twice. `ask` checks every hit as it would a reply.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "stipule/error.hpp"

namespace stipule {

/// Keys are 64 hex digits. A value holds a rule, never its sentence. Must be safe to call from several threads.
class AnswerCache {
 public:
  virtual ~AnswerCache() = default;
  virtual std::optional<std::string> get(const std::string& key) = 0;
  /// May drop the value: a cache that cannot write costs time, not answers.
  virtual void put(const std::string& key, const std::string& value) = 0;
};

/// Drops the oldest answer once it has `most`.
std::unique_ptr<AnswerCache> memory_cache(std::size_t most = 10'000);
/// One file an answer, which several processes can share. Makes the folder, for its owner alone, if need be.
Result<std::unique_ptr<AnswerCache>> folder_cache(const std::filesystem::path& folder);

}  // namespace stipule
