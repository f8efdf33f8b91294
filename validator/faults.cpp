#include "validator/faults.hpp"

#include <algorithm>

#include "validator/text.hpp"

namespace stipule {
namespace {

std::string pointer_to(const Json& root, std::size_t offset) {
  std::string pointer;
  for (const Json* node = &root;;) {
    const bool object = node->is(Json::Type::object);
    const auto inside = std::ranges::find_if(node->items, [&](const Json& item) {
      return offset >= (object ? item.key_span : item.span).begin && offset < item.span.end;
    });
    if (inside == node->items.end()) return pointer;
    pointer += '/';
    for (const char c : object ? inside->key : std::to_string(inside - node->items.begin())) {
      pointer += c == '~' ? "~0" : c == '/' ? "~1" : std::string(1, c);
    }
    node = &*inside;
  }
}

std::string shown(std::string_view text) {
  std::string spaced{text};
  std::ranges::replace(spaced, '\t', ' ');
  return printable(spaced);
}

// East Asian scripts and emoji take two cells of a terminal, and combining accents none.
std::size_t width(std::string_view text) {
  std::size_t cells = 0;
  while (!text.empty()) {
    const char32_t c = take_character(text);
    const bool wide = (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60) || c >= 0x1F300;
    cells += wide ? 2 : (c >= 0x300 && c <= 0x36F) ? 0 : 1;
  }
  return cells;
}

}  // namespace

void Faults::add(Span span, Diagnostic diagnostic) {
  if (full()) return;
  diagnostic.place = place(span);
  found_.push_back(std::move(diagnostic));
}

Place Faults::place(Span span) const {
  constexpr std::size_t context = 48;
  const std::size_t begin = std::min(span.begin, source_.size());
  const std::string_view before = source_.substr(0, begin);
  const std::size_t line_begin = before.rfind('\n') + 1;
  const std::size_t line_end = std::min(source_.find_first_of("\r\n", begin), source_.size());
  const auto whole_character = [&](std::size_t at) {
    while (at < line_end && is_continuation(source_[at])) ++at;
    return at;
  };
  const std::size_t end = whole_character(std::clamp(span.end, begin, std::min(line_end, begin + context)));
  const std::size_t from = std::min(begin, whole_character(begin - std::min(context, begin - line_begin)));
  const std::size_t to = whole_character(std::min(line_end, end + context));

  const std::string left = (from > line_begin ? "…" : "") + shown(text({from, begin}));
  const std::string marked = shown(text({begin, end}));
  return {.pointer = root_ != nullptr ? pointer_to(*root_, begin) : "",
          .line = static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1,
          .column = count_characters(before.substr(line_begin)) + 1,
          .excerpt = left + marked + shown(text({end, to})) + (to < line_end ? "…" : ""),
          .underline = std::string(width(left), ' ') + std::string(std::max<std::size_t>(width(marked), 1), '^')};
}

}  // namespace stipule
