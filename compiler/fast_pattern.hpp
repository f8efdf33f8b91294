// A pattern for one thread. RE2 spends more on setting up a search than on short text, so short ASCII text goes through
// a small table instead: one step a byte. Both take linear time.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "validator/pattern.hpp"

namespace stipule {

class FastPattern {
 public:
  explicit FastPattern(const PatternNode& tree);

  [[nodiscard]] bool search(std::string_view text) const {
    if (table_.empty() || text.empty() || text.size() > longest_text) return regex_.search(text);
    std::uint32_t state = start_;
    for (const char c : text) {
      if (state < first_open * width) break;
      state = table_[state + static_cast<unsigned char>(c)];
    }
    return state == not_ascii * width ? regex_.search(text) : matches_at_end_[state / width];
  }

 private:
  static constexpr std::size_t longest_text = 64;
  static constexpr std::uint32_t width = 256;
  /// The states that settle a search come first.
  enum : std::uint32_t { failed, found, not_ascii, first_open };

  Regex regex_;
  /// A row a state, holding the offset of the next row. Empty where the pattern is too large, or has `\b`.
  std::vector<std::uint16_t> table_;
  std::vector<bool> matches_at_end_;
  std::uint32_t start_ = 0;
};

}  // namespace stipule
