// Reading patterns, and matching them in linear time.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/error.hpp"
#include "stipule/pattern.hpp"

namespace re2 {
class RE2;
}

namespace stipule {

inline constexpr char32_t last_character = 0x10FFFF;

struct Pattern {
  std::string source;
  PatternNode tree;
  /// An upper bound on the size of its automaton.
  std::size_t states = 0;

  /// Fails with `bad-regex`.
  static Result<Pattern> parse(std::string_view source, bool ignore_case);
};

/// Sorted and merged.
std::vector<CharRange> normalised(std::vector<CharRange> ranges);
/// Of normalised ranges.
std::vector<CharRange> complement(const std::vector<CharRange>& ranges);
/// With every letter that equals one of them when case is ignored.
std::vector<CharRange> with_other_cases(std::vector<CharRange> ranges);
/// Replaces `out` with the folding of `text`, reusing its memory.
void fold_case(std::string_view text, std::string& out);

/// RE2, given our own spelling of the tree. Threads that share one wait for each other, so each should have its own.
class Regex {
 public:
  explicit Regex(const PatternNode& tree);
  [[nodiscard]] bool search(std::string_view text) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace stipule
