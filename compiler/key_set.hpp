// A hashed set of byte strings that gives each member a number. It serves `$in`, list tests and a record's keys.
#pragma once

#include <xxhash.h>

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/words.hpp"

namespace stipule {

class KeySet {
 public:
  static constexpr std::uint32_t absent = UINT32_MAX;

  KeySet() : KeySet(std::vector<std::string>{}) {}

  /// Distinct keys are numbered in the order of their first appearance.
  explicit KeySet(std::vector<std::string> keys) : table_(std::bit_ceil(4 * keys.size() + 1), absent) {
    // With a fixed seed, a hostile rule could bring 100,000 members that all collide.
    for (const std::string& key : keys) seed_ = XXH3_64bits_withSeed(key.data(), key.size(), seed_);
    for (std::string& key : keys) {
      std::uint32_t& entry = table_[probe(key)];
      if (entry != absent) continue;
      entry = static_cast<std::uint32_t>(keys_.size());
      keys_.push_back(std::move(key));
    }
  }

  [[nodiscard]] std::uint32_t find(std::string_view key) const { return table_[probe(key)]; }
  [[nodiscard]] std::size_t size() const { return keys_.size(); }

 private:
  // The entry that holds the key, or the empty one where it would go.
  [[nodiscard]] std::size_t probe(std::string_view key) const {
    const std::size_t mask = table_.size() - 1;
    std::size_t at = XXH3_64bits_withSeed(key.data(), key.size(), seed_) & mask;
    while (table_[at] != absent && !equals(keys_[table_[at]], key)) at = (at + 1) & mask;
    return at;
  }

  std::vector<std::uint32_t> table_;
  std::vector<std::string> keys_;
  std::uint64_t seed_ = 0;
};

}  // namespace stipule
