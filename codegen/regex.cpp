#include "codegen/regex.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "codegen/backtracking.hpp"
#include "codegen/target_writer.hpp"
#include "validator/pattern.hpp"
#include "validator/text.hpp"

namespace stipule::codegen {
namespace {

using Type = PatternNode::Type;

PatternNode sequence(std::vector<PatternNode> items) { return {.children = std::move(items)}; }

PatternNode literal(std::string_view text, bool ignore_case) {
  PatternNode letters;
  while (!text.empty()) {
    const char32_t c = take_character(text);
    letters.children.push_back(
        {Type::chars, ignore_case ? with_other_cases({{c, c}}) : std::vector<CharRange>{{c, c}}});
  }
  return letters;
}

// A repeated group is compiled once for each count, and a repeated class only once.
std::size_t count_classes(const PatternNode& node) {
  std::size_t total = node.type == Type::chars ? 1 + node.ranges.size() / 4 : node.type == Type::word_boundary ? 4 : 0;
  for (const PatternNode& child : node.children) total += count_classes(child);
  const bool copied = node.type == Type::repeat && node.children.front().type != Type::chars;
  return total * static_cast<std::size_t>(copied ? std::max({node.min, node.max, 1}) : 1);
}

Result<void> check_size(const RegexEngine& engine, const PatternNode& pattern) {
  if (engine.most_classes == 0 || count_classes(pattern) <= engine.most_classes) return success();
  return cannot(fmt::format("it needs a pattern of {} characters, and compiles at most {}", count_classes(pattern),
                            engine.most_classes));
}

// For a pattern with no repeat, which cannot blow up.
Result<std::string> write_plain(const RegexEngine& engine, const PatternNode& pattern) {
  STIPULE_CHECK(check_size(engine, pattern));
  return std::string{engine.flags} + write_pattern(pattern, engine.syntax);
}

}  // namespace

std::string postgres_escape(char32_t character) {
  return character > 0xFFFF ? fmt::format("\\U{:08X}", unsigned{character})
                            : fmt::format("\\u{:04X}", unsigned{character});
}

Result<std::string> write_regex(const RegexEngine& engine, const PatternNode& pattern) {
  if (!engine.backtracks) return write_plain(engine, pattern);
  STIPULE_CHECK(check_size(engine, pattern));
  STIPULE_TRY(const std::string written, write_for_backtracking(pattern, engine.syntax));
  return std::string{engine.flags} + written;
}

Result<std::string> substring_regex(const RegexEngine& engine, std::string_view text, Position position,
                                    bool ignore_case) {
  PatternNode pattern = literal(text, ignore_case);
  if (position == Position::start) pattern.children.insert(pattern.children.begin(), {Type::text_start});
  if (position == Position::end) pattern.children.push_back({Type::text_end});
  return write_plain(engine, pattern);
}

Result<std::string> equality_regex(const RegexEngine& engine, std::span<const Value> texts, bool ignore_case) {
  PatternNode options{texts.empty() ? Type::chars : texts.size() == 1 ? Type::sequence : Type::choice};
  for (const Value& text : texts) options.children.push_back(literal(std::get<std::string>(text), ignore_case));
  return write_plain(engine, sequence({{Type::text_start}, std::move(options), {Type::text_end}}));
}

Result<std::vector<std::string>> equality_regexes(const RegexEngine& engine, std::span<const Value> texts,
                                                  bool ignore_case) {
  std::vector<std::string> patterns;
  do {
    std::size_t taken = 0;
    for (std::size_t classes = 0; taken < texts.size(); ++taken) {
      classes += count_classes(literal(std::get<std::string>(texts[taken]), ignore_case));
      if (taken > 0 && classes > engine.most_classes) break;
    }
    STIPULE_TRY(patterns.emplace_back(), equality_regex(engine, texts.first(taken), ignore_case));
    texts = texts.subspan(taken);
  } while (!texts.empty());
  return patterns;
}

// At each letter, the other text ends, or has a lower letter, or has the same and goes on.
Result<std::string> below_regex(const RegexEngine& engine, std::string_view text, bool or_equal) {
  constexpr std::size_t longest = 200;
  std::vector<PatternNode> letters = literal(text, false).children;
  if (letters.size() > longest) return cannot(fmt::format("it orders text of at most {} characters by bytes", longest));
  PatternNode rest{or_equal ? Type::text_end : Type::chars};
  for (; !letters.empty(); letters.pop_back()) {
    const PatternNode lower{Type::chars, {{0, letters.back().ranges.front().first - 1}}};
    rest = {Type::choice, {}, {{Type::text_end}, lower, sequence({letters.back(), rest})}};
  }
  return write_plain(engine, sequence({{Type::text_start}, std::move(rest)}));
}

}  // namespace stipule::codegen
