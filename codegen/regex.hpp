// Patterns for an engine: the user's own, and those that stand in for tests that the engine cannot run otherwise.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/condition.hpp"

namespace stipule::codegen {

/// For engines whose `\b` knows letters beyond ASCII.
inline constexpr std::string_view ascii_boundary =
    "(?:(?<=[0-9A-Z_a-z])(?![0-9A-Z_a-z])|(?<![0-9A-Z_a-z])(?=[0-9A-Z_a-z]))";

struct RegexEngine {
  PatternSyntax syntax;
  /// Goes first, to switch off what a collation or a setting switches on.
  std::string_view flags;
  bool backtracks = false;
  /// Characters and classes in one pattern; 0 is no limit.
  std::size_t most_classes = 0;
};

/// PCRE compiles a pattern into at most 64 KiB, of which a class takes about 50 bytes.
inline constexpr std::size_t pcre_classes = 1'200;

std::string postgres_escape(char32_t character);
inline constexpr std::string_view postgres_nothing = R"([^\u0000-\U0010FFFF])";

/// A user's pattern. Fails where it is too large for the engine, or can blow up there.
Result<std::string> write_regex(const RegexEngine& engine, const PatternNode& pattern);
Result<std::string> substring_regex(const RegexEngine& engine, std::string_view text, Position position,
                                    bool ignore_case);
/// A whole text that equals one of these.
Result<std::string> equality_regex(const RegexEngine& engine, std::span<const Value> texts, bool ignore_case);
/// The same in as many patterns as the engine needs, one of which must match.
Result<std::vector<std::string>> equality_regexes(const RegexEngine& engine, std::span<const Value> texts,
                                                  bool ignore_case);
/// A text that sorts below this one by its bytes.
Result<std::string> below_regex(const RegexEngine& engine, std::string_view text, bool or_equal);

}  // namespace stipule::codegen
