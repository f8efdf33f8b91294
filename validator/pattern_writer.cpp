// From the pattern tree to a regex dialect, and to RE2.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "validator/pattern.hpp"

namespace stipule {
namespace {

using Type = PatternNode::Type;

void write_character(char32_t c, bool in_class, const PatternSyntax& syntax, std::string& out) {
  if (c < ' ' || c > '~') {
    out += syntax.escape != nullptr ? syntax.escape(c) : fmt::format("\\x{{{:X}}}", static_cast<unsigned>(c));
    return;
  }
  const std::string_view special = in_class ? "\\[]^-&" : "\\.^$|?*+()[]{}";
  if (special.find(static_cast<char>(c)) != std::string_view::npos) out += '\\';
  out += static_cast<char>(c);
}

void write_class(const std::vector<CharRange>& ranges, const PatternSyntax& syntax, std::string& out) {
  if (ranges.empty()) {
    out += syntax.nothing;
    return;
  }
  if (ranges.size() == 1 && ranges[0].first == ranges[0].last)
    return write_character(ranges[0].first, false, syntax, out);
  const std::vector<CharRange> others = complement(ranges);
  const bool negated = ranges.back().last == last_character && !others.empty();
  out += negated ? "[^" : "[";
  for (const CharRange range : negated ? others : ranges) {
    write_character(range.first, true, syntax, out);
    if (range.last > range.first + 1) out += '-';
    if (range.last > range.first) write_character(range.last, true, syntax, out);
  }
  out += ']';
}

std::string quantifier(int min, int max) {
  if (max == PatternNode::unbounded) return min == 0 ? "*" : min == 1 ? "+" : fmt::format("{{{},}}", min);
  if (min == 0 && max == 1) return "?";
  return min == max ? fmt::format("{{{}}}", min) : fmt::format("{{{},{}}}", min, max);
}

void write(const PatternNode& node, const PatternSyntax& syntax, std::string& out) {
  if (node.type == Type::chars) write_class(node.ranges, syntax, out);
  if (node.type == Type::text_start) out += syntax.text_start;
  if (node.type == Type::text_end) out += syntax.text_end;
  if (node.type == Type::word_boundary) out += syntax.word_boundary;
  for (const PatternNode& child : node.children) {
    const bool grouped = node.type == Type::repeat ? child.type != Type::chars : child.type == Type::choice;
    if (node.type == Type::choice && &child != node.children.data()) out += '|';
    if (grouped) out += "(?:";
    write(child, syntax, out);
    if (grouped) out += ')';
  }
  if (node.type == Type::repeat) out += quantifier(node.min, node.max);
}

}  // namespace

std::vector<CharRange> normalised(std::vector<CharRange> ranges) {
  std::ranges::sort(ranges, {}, &CharRange::first);
  std::vector<CharRange> merged;
  for (const CharRange range : ranges) {
    if (merged.empty() || range.first > merged.back().last + 1) merged.push_back(range);
    merged.back().last = std::max(merged.back().last, range.last);
  }
  return merged;
}

std::vector<CharRange> complement(const std::vector<CharRange>& ranges) {
  std::vector<CharRange> others;
  char32_t next = 0;
  for (const CharRange range : ranges) {
    if (range.first > next) others.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  if (next <= last_character) others.push_back({next, last_character});
  return others;
}

std::string write_pattern(const PatternNode& tree, const PatternSyntax& syntax) {
  std::string out;
  write(tree, syntax, out);
  return out;
}

Regex::Regex(const PatternNode& tree) {
  re2::RE2::Options options;
  options.set_log_errors(false);
  compiled_ = std::make_shared<const re2::RE2>(write_pattern(tree), options);
  // The reader's limits are inside RE2's. Were that ever untrue, RE2 would quietly match nothing.
  if (!compiled_->ok()) throw std::logic_error("RE2 refused a checked pattern: " + compiled_->error());
}

bool Regex::search(std::string_view text) const {
  return compiled_->Match({text.data(), text.size()}, 0, text.size(), re2::RE2::UNANCHORED, nullptr, 0);
}

}  // namespace stipule
