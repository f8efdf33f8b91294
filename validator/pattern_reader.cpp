// The pattern subset, by recursive descent. What RE2 accepts beyond it is refused by name, never read as something
// else.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "validator/pattern.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

using Type = PatternNode::Type;
using Ranges = std::vector<CharRange>;

constexpr int most_repeats = 255;
constexpr int most_nested_repeats = 1000;  // RE2's own limit on the product of nested counts
constexpr std::size_t deepest_group = 32;
constexpr std::size_t most_states = 50'000;

std::optional<Ranges> named_class(char letter) {
  switch (letter | 0x20) {
    case 'd': return Ranges{{'0', '9'}};
    case 'w': return Ranges{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
    case 's': return Ranges{{'\t', '\n'}, {'\f', '\r'}, {' ', ' '}};
    default: return std::nullopt;
  }
}

int copies(const PatternNode& node) { return node.type == Type::repeat ? std::max({node.min, node.max, 1}) : 1; }

int nested_repeats(const PatternNode& node) {
  int inner = 1;
  for (const PatternNode& child : node.children) inner = std::max(inner, nested_repeats(child));
  return std::min(inner * copies(node), most_nested_repeats + 1);
}

// An upper bound on the automaton's size, once repeats are written out and ranges are split into UTF-8 bytes.
std::size_t count_states(const PatternNode& node) {
  std::size_t total = 1;
  for (const CharRange range : node.ranges) total += range.last < 0x80 ? 1 : range.first == range.last ? 4 : 12;
  for (const PatternNode& child : node.children) total += count_states(child);
  return total * static_cast<std::size_t>(copies(node));
}

class PatternReader {
 public:
  PatternReader(std::string_view source, bool ignore_case)
      : source_(source), rest_(source), ignore_case_(ignore_case) {}

  Result<PatternNode> read() {
    ignore_case_ = take("(?i)") || ignore_case_;
    STIPULE_TRY(PatternNode tree, choice(0));
    if (!rest_.empty()) return refuse("this `)` closes nothing", "write `\\)` for the character itself");
    if (nested_repeats(tree) > most_nested_repeats || count_states(tree) > most_states) {
      return Error{Code::bad_regex, "the pattern's repeats make it too large", "use smaller counts, or `*` and `+`"};
    }
    return tree;
  }

 private:
  bool take(std::string_view prefix) {
    const bool found = rest_.starts_with(prefix);
    if (found) rest_.remove_prefix(prefix.size());
    return found;
  }

  [[nodiscard]] Error refuse(std::string_view what, std::string help = {}) const {
    const std::size_t at = count_characters(source_.substr(0, source_.size() - rest_.size())) + 1;
    return Error{Code::bad_regex, fmt::format("at character {} of the pattern, {}", at, what), std::move(help)};
  }

  [[nodiscard]] Ranges cased(Ranges ranges, bool negated) const {
    ranges = ignore_case_ ? with_other_cases(std::move(ranges)) : normalised(std::move(ranges));
    return negated ? complement(ranges) : ranges;
  }

  static PatternNode unwrapped(PatternNode node) {
    if (node.children.size() == 1) return std::move(node.children.front());
    return node;
  }

  Result<PatternNode> choice(std::size_t depth) {
    PatternNode options{Type::choice};
    do {
      PatternNode sequence{Type::sequence};
      while (!rest_.empty() && rest_.front() != '|' && rest_.front() != ')') {
        STIPULE_TRY(PatternNode item, atom(depth));
        STIPULE_TRY(item, repeated(std::move(item)));
        sequence.children.push_back(std::move(item));
      }
      options.children.push_back(unwrapped(std::move(sequence)));
    } while (take("|"));
    return unwrapped(std::move(options));
  }

  // `{` is an ordinary character unless a count follows.
  [[nodiscard]] bool at_repeat() const {
    if (rest_.starts_with('{')) return rest_.size() > 1 && (is_digit(rest_[1]) || rest_[1] == ',');
    return rest_.starts_with('*') || rest_.starts_with('+') || rest_.starts_with('?');
  }

  std::optional<int> count() {
    unsigned value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc{} || value > most_repeats || (rest_.front() == '0' && end > rest_.data() + 1))
      return std::nullopt;
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return static_cast<int>(value);
  }

  Result<PatternNode> repeated(PatternNode item) {
    if (!at_repeat()) return item;
    PatternNode node{.type = Type::repeat, .max = PatternNode::unbounded};
    if (take("?")) {
      node.max = 1;
    } else if (take("+")) {
      node.min = 1;
    } else if (!take("*") && take("{")) {
      const auto min = count();
      const auto max = !take(",") ? min : rest_.starts_with('}') ? PatternNode::unbounded : count();
      if (!min || !max || (*max != PatternNode::unbounded && *max < *min) || !take("}")) {
        return refuse("a count must be `{n}`, `{m,}` or `{m,n}`, rising and at most 255",
                      "write `\\{` for the character itself");
      }
      node.min = *min;
      node.max = *max;
    }
    if (rest_.starts_with('?'))
      return refuse("lazy repeats are not supported", "remove the `?`; it cannot change whether there is a match");
    if (at_repeat()) return refuse("a repeat follows a repeat");
    node.children.push_back(std::move(item));
    return node;
  }

  Result<PatternNode> atom(std::size_t depth) {
    if (at_repeat())
      return refuse("there is nothing to repeat", "any text is `.*`; put `\\` before a character to mean itself");
    if (take("^")) return PatternNode{Type::text_start};
    if (take("$")) return PatternNode{Type::text_end};
    if (take("\\b")) return PatternNode{Type::word_boundary};
    if (take(".")) return PatternNode{Type::chars, complement({{'\n', '\n'}})};
    if (take("[")) return bracket();
    if (rest_.starts_with("(?") && !rest_.starts_with("(?:")) {
      return refuse("look-arounds, named groups and flags are not supported",
                    "only `(...)`, `(?:...)` and a leading `(?i)` are");
    }
    if (take("(?:") || take("(")) {
      if (depth == deepest_group) return refuse("groups are nested too deeply");
      STIPULE_TRY(PatternNode inner, choice(depth + 1));
      if (!take(")")) return refuse("a `)` is missing");
      return inner;
    }
    if (auto named = take_named_class()) return PatternNode{Type::chars, std::move(*named)};
    STIPULE_TRY(const char32_t c, character());
    return PatternNode{Type::chars, cased({{c, c}}, false)};
  }

  std::optional<Ranges> take_named_class() {
    auto ranges = rest_.size() > 1 && rest_.front() == '\\' ? named_class(rest_[1]) : std::nullopt;
    if (!ranges) return std::nullopt;
    const bool negated = rest_[1] < 'a';
    rest_.remove_prefix(2);
    return cased(std::move(*ranges), negated);
  }

  Result<PatternNode> bracket() {
    const bool negated = take("^");
    Ranges ranges;
    for (bool first = true; first || !take("]"); first = false) {
      if (rest_.empty()) return refuse("a `]` is missing");
      if (rest_.starts_with("[:")) return refuse("POSIX classes are not supported", "write a range such as `a-z`");
      if (const auto named = take_named_class()) {
        ranges.insert(ranges.end(), named->begin(), named->end());
        continue;
      }
      STIPULE_TRY(const char32_t low, character());
      char32_t high = low;
      if (rest_.size() > 1 && rest_[1] != ']' && take("-")) {
        STIPULE_TRY(high, character());
        if (high < low) return refuse("this range runs backwards");
      }
      ranges.push_back({low, high});
    }
    return PatternNode{Type::chars, cased(std::move(ranges), negated)};
  }

  Result<char32_t> character() {
    if (!take("\\")) return take_character(rest_);
    if (rest_.empty()) return refuse("a `\\` ends the pattern");
    if (take("x")) return hex_character();
    const char c = rest_.front();
    const std::size_t control = std::string_view{"afnrtv"}.find(c);
    const bool punctuation = c >= ' ' && c < 0x7F && !is_digit(c) && ((c | 0x20) < 'a' || (c | 0x20) > 'z');
    if (control == std::string_view::npos && !punctuation) {
      return refuse(is_digit(c) ? "back-references are not supported" : "this escape is not supported",
                    R"(there are \d \w \s \D \W \S \b \n \r \t \xHH \x{H...}, and `\` before punctuation)");
    }
    rest_.remove_prefix(1);
    return static_cast<char32_t>(punctuation ? c : "\a\f\n\r\t\v"[control]);
  }

  Result<char32_t> hex_character() {
    const bool braced = take("{");
    const std::string_view digits = rest_.substr(0, braced ? rest_.find('}') : 2);
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, 16);
    const bool whole = error == std::errc{} && end == digits.data() + digits.size() &&
                       (braced ? digits.size() < rest_.size() : digits.size() == 2);
    if (!whole || value > last_character || (value >= 0xD800 && value <= 0xDFFF))
      return refuse("`\\x` needs a character's code in hex");
    rest_.remove_prefix(digits.size() + (braced ? 1 : 0));
    return char32_t{value};
  }

  std::string_view source_;
  std::string_view rest_;
  bool ignore_case_;
};

}  // namespace

Result<Pattern> Pattern::parse(std::string_view source, bool ignore_case) {
  STIPULE_TRY(PatternNode tree, PatternReader(source, ignore_case).read());
  const std::size_t size = count_states(tree);
  return Pattern{std::string{source}, std::move(tree), size};
}

}  // namespace stipule
