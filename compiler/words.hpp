// Short text, handled a machine word at a time. Loops over a few bytes cost mostly their mispredicted ends.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace stipule {

static_assert(std::endian::native == std::endian::little);

template <class Word = std::uint64_t>
Word word_at(const char* from) {
  Word word = 0;
  std::memcpy(&word, from, sizeof word);
  return word;
}

constexpr std::uint64_t every_byte(unsigned char byte) { return std::uint64_t{0x0101010101010101} * byte; }

/// `a == b`, without a call to `memcmp` for the short text that most values are.
[[gnu::always_inline]] inline bool equals(std::string_view a, std::string_view b) {
  const std::size_t size = a.size();
  if (size != b.size()) return false;
  const auto same_ends = [&]<class Word>(Word /*width*/) {
    const std::size_t last = size - sizeof(Word);
    return ((word_at<Word>(a.data()) ^ word_at<Word>(b.data())) |
            (word_at<Word>(&a[last]) ^ word_at<Word>(&b[last]))) == 0;
  };
  if (size < 2) return size == 0 || a[0] == b[0];
  if (size < 4) return same_ends(std::uint16_t{});
  if (size < 8) return same_ends(std::uint32_t{});
  return size <= 16 ? same_ends(std::uint64_t{}) : a == b;
}

// The two below read a whole word, so the text must be followed by padding.

inline bool has_backslash(std::string_view text) {
  if (text.size() >= 8) return text.find('\\') != std::string_view::npos;
  const std::uint64_t word = word_at(text.data()) ^ every_byte('\\');
  return ((word - every_byte(1)) & ~word & every_byte(0x80) & ((std::uint64_t{1} << (8 * text.size())) - 1)) != 0;
}

/// One to eight digits with no leading zero; empty for anything else.
inline std::optional<std::int64_t> read_short_natural(std::string_view text) {
  if (text.size() - 1 >= 8) return std::nullopt;
  std::uint64_t digits = (word_at(text.data()) ^ every_byte('0')) << (64 - 8 * text.size());
  const bool leading_zero = (text.front() == '0') & (text.size() > 1);
  if (leading_zero | (((digits | (digits + every_byte(0x76))) & every_byte(0x80)) != 0)) return std::nullopt;
  // Neighbours are joined into pairs, then fours, then all eight.
  digits = (digits * 10 + (digits >> 8U)) & 0x00FF00FF00FF00FF;
  digits = (digits * 100 + (digits >> 16U)) & 0x0000FFFF0000FFFF;
  return static_cast<std::int64_t>((digits * 10'000 + (digits >> 32U)) & 0xFFFFFFFF);
}

}  // namespace stipule
