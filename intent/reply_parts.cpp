#include "intent/reply_parts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "stipule/pattern.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view fence = "```";

// The length of the bracketed text at the start, or npos if it never closes.
std::size_t bracketed_size(std::string_view text) {
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (in_string && c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (!in_string && (c == '{' || c == '[')) ++depth;
    if (!in_string && (c == '}' || c == ']') && --depth == 0) return at + 1;
  }
  return npos;
}

// The length of a tag such as `<think>` or `[/THINK]` at the start, or 0.
std::size_t tag_size(std::string_view text, std::string_view slash) {
  if (!text.starts_with('<') && !text.starts_with('[')) return 0;
  const std::string start = fold_case(printable(text.substr(0, 16)));
  for (const char* name : {"think", "thinking", "thought", "reasoning"}) {
    const std::string tag = fmt::format("{}{}{}{}", text.front(), slash, name, text.front() == '<' ? '>' : ']');
    if (start.starts_with(tag)) return tag.size();
  }
  return 0;
}

class Splitter {
 public:
  explicit Splitter(std::string_view reply) : rest_(reply) { parts_.after_thinking = reply; }

  ReplyParts split() && {
    while (!rest_.empty()) {
      if (tag_size(rest_, "") != 0) {
        while (!rest_.empty() && tag_size(rest_, "/") == 0) rest_.remove_prefix(1);
        parts_.unclosed = rest_.empty();
        end_thinking();
      } else if (tag_size(rest_, "/") != 0) {
        // Some chat templates open the tag themselves, so all up to here was thinking.
        parts_ = {};
        end_thinking();
      } else if (rest_.starts_with(fence)) {
        take_fenced();
      } else if (rest_.starts_with('{') || (rest_.starts_with('[') && trim(rest_.substr(1, 200)).starts_with('{'))) {
        take_bracketed();
      } else {
        parts_.prose.back() += rest_.front();
        rest_.remove_prefix(1);
      }
    }
    return std::move(parts_);
  }

 private:
  void end_thinking() {
    rest_.remove_prefix(tag_size(rest_, "/"));
    parts_.after_thinking = rest_;
    parts_.has_rule_before_thinking = !parts_.rules.empty();
  }

  void take(std::size_t size, std::size_t closing_size, bool is_rule) {
    if (is_rule) {
      parts_.rules.push_back(trim(rest_.substr(0, size)));
      parts_.prose.emplace_back();
    }
    parts_.unclosed = size == npos;
    rest_.remove_prefix(size == npos ? rest_.size() : size + closing_size);
  }

  void take_fenced() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of('`'), rest_.size()));
    std::string_view label = rest_.substr(0, rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyzJSON5"));
    const std::string_view after = rest_.substr(label.size());
    const bool is_label = trim(after.substr(0, after.find_first_of("\n{["))).empty() && fold_case(label) != "not";
    if (!is_label) label = {};
    rest_.remove_prefix(label.size());
    // A fence inside a JSON string does not end the block.
    const std::size_t start = std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size());
    const std::size_t json = rest_.substr(start).starts_with('{') ? bracketed_size(rest_.substr(start)) : 0;
    take(json == npos ? npos : rest_.find(fence, start + json), fence.size(), label != "sql");
  }

  void take_bracketed() {
    const std::size_t size = bracketed_size(rest_);
    const std::string_view text = rest_.substr(0, size);
    take(size, 0, text.find(':') != npos || text == "{}");
  }

  std::string_view rest_;
  ReplyParts parts_;
};

}  // namespace

ReplyParts split_reply(std::string_view reply) { return Splitter(reply).split(); }

}  // namespace stipule
