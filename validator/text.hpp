// Small helpers for UTF-8 text and for the wording of messages.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace stipule {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }
inline bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

std::string_view trim(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);
/// Whether a file begins as UTF-16 or UTF-32 does, which earns it a better message than "not UTF-8".
bool looks_like_utf16(std::string_view text);

/// The offset of the first byte that is not part of valid UTF-8, or npos.
std::size_t find_invalid_utf8(std::string_view text);
/// Removes and returns the first character of valid UTF-8.
char32_t take_character(std::string_view& text);
void append_character(std::string& out, char32_t character);
std::size_t count_characters(std::string_view text);

/// Between two quotes, with each quote inside it doubled.
std::string enclosed(std::string_view text, char quote);
/// Replaces whatever could move a terminal's cursor, reorder a line or break UTF-8 with visible escapes.
std::string printable(std::string_view text);
/// The user's text for a message: printable, shortened, and in backticks.
std::string ticked(std::string_view text);
/// "did you mean `color`?" for the nearest candidate, or nothing where none is near.
std::string did_you_mean(std::string_view typed, std::span<const std::string> candidates);

/// Lower-case hex.
std::string sha256(std::string_view bytes);

}  // namespace stipule
