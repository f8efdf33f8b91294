#include "compiler/scanner.hpp"

#include <algorithm>

#include "validator/text.hpp"

namespace stipule {
namespace {

// Also bounds how often a run of cut-off lines is scanned again.
constexpr std::size_t deepest_record = 1024;

}  // namespace

void Scanner::scan_value(std::string_view text) {
  while (at_ < text.size() && state_ == State::inside) {
    if (in_string_) {
      while (at_ < text.size() && text[at_] != '"' && text[at_] != '\\' && text[at_] != '\n') ++at_;
      if (at_ == text.size() || (text[at_] == '\\' && at_ + 1 == text.size())) return;
      if (text[at_] == '\n') state_ = State::broken;
      in_string_ = text[at_] != '"';
      at_ += text[at_] == '\\' && text[at_ + 1] != '\n' ? 2 : 1;
      continue;
    }
    const char c = text[at_];
    if (depth_ == 0 && (c == ',' || c == ']' || c == '}' || is_space(c))) {
      state_ = State::closed;
      return;
    }
    ++at_;
    at_line_start_ = at_line_start_ || c == '\n';
    if (is_space(c)) continue;
    const bool starts_another = c == '{' && at_line_start_ && last_ != ':' && last_ != '[' && last_ != ',';
    at_line_start_ = false;
    last_ = c;
    in_string_ = c == '"';
    if ((c == '{' || c == '[') && (++depth_ > deepest_record || starts_another)) state_ = State::broken;
    if ((c == '}' || c == ']') && --depth_ == 0) state_ = State::closed;
  }
}

std::optional<Extent> Scanner::find_restart(std::string_view text, bool complete) {
  for (at_ = text.find('\n', at_); at_ != std::string_view::npos; at_ = text.find('\n', at_ + 1)) {
    const std::string_view start = text.substr(at_ + 1, *indent_ + 1);
    const std::size_t first = start.find_first_not_of(" \t");
    if (first == std::string_view::npos && start.size() <= *indent_ && !complete) return std::nullopt;
    if (text.front() != '{' || (first != std::string_view::npos && start[first] == '{'))
      return Extent{at_, at_ + 1, false};
  }
  at_ = text.size();
  return complete ? std::optional{Extent{text.size(), text.size(), false}} : std::nullopt;
}

std::optional<Extent> Scanner::scan(std::string_view text, bool complete) {
  if (state_ == State::inside) {
    if (indent_ && text.front() != '{') state_ = State::broken;
    scan_value(text);
    if (state_ == State::inside && !complete) return std::nullopt;
    if (!indent_) return Extent{at_, at_, state_ == State::closed};
    if (state_ == State::inside) state_ = State::broken;
    end_ = at_;
    if (state_ == State::broken) at_ = 0;
  }
  if (state_ == State::closed) {
    // Anything but another record after it on its line shows that the brackets only seemed to close.
    at_ = std::min(text.find_first_not_of(" \t\r", at_), text.size());
    if (at_ == text.size()) return complete ? std::optional{Extent{end_, at_, true}} : std::nullopt;
    if (text[at_] == '\n' || text[at_] == '{' || text[at_] == byte_order_mark.front())
      return Extent{end_, at_ + (text[at_] == '\n' ? 1 : 0), true};
    state_ = State::broken;
    at_ = 0;
  }
  return find_restart(text, complete);
}

}  // namespace stipule
