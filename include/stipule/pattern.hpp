// A `$matches` pattern as a tree. Every back end writes its own regex dialect from the tree and never sees the user's
// text, so no engine's reading of `.`, `\d`, `$` or a case flag can change the answer.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace stipule {

/// Code points from `first` to `last`, both included.
struct CharRange {
  char32_t first = 0;
  char32_t last = 0;
  bool operator==(const CharRange&) const = default;
};

struct PatternNode {
  enum class Type : std::uint8_t { chars, sequence, choice, repeat, text_start, text_end, word_boundary };
  static constexpr int unbounded = -1;

  Type type = Type::sequence;
  /// For `chars`: sorted and apart, with case folding and negation already applied. None matches nothing.
  std::vector<CharRange> ranges;
  /// Any number for `sequence`, two or more for `choice`, one for `repeat`.
  std::vector<PatternNode> children;
  int min = 0;
  int max = 0;
};

/// What differs between regex dialects. The defaults are RE2's.
struct PatternSyntax {
  std::string_view text_start = R"(\A)";
  std::string_view text_end = R"(\z)";
  std::string_view word_boundary = R"(\b)";  ///< between an ASCII word character and anything else
  std::string_view nothing = R"([^\x{0}-\x{10FFFF}])";
  /// Spells a control or non-ASCII character; `\x{E9}` when null.
  std::string (*escape)(char32_t) = nullptr;
};

std::string write_pattern(const PatternNode& tree, const PatternSyntax& syntax = {});

/// The letters that equal `letter` when case is ignored, itself included, in rising order.
std::vector<char32_t> fold_set(char32_t letter);
/// Unicode simple case folding of valid UTF-8: two texts are equal ignoring case when their foldings are equal.
std::string fold_case(std::string_view text);

}  // namespace stipule
