// Small helpers for the text that the local model reads and writes. Bytes outside ASCII count as
// letters, so no character is ever split.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "validator/text.hpp"

namespace stipule::local {

/// A stretch of the sentence, in bytes.
struct Stretch {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool holds(Stretch other) const { return begin <= other.begin && other.end <= end; }
  [[nodiscard]] std::string_view of(std::string_view text) const { return text.substr(begin, end - begin); }
};

bool is_word_byte(char c);
std::string lower_case(std::string_view text);

/// The text on one line, with single spaces and no control characters.
std::string one_line(std::string_view text);

/// A field's name as it would stand in a sentence: `user.cartTotal` is "user cart total".
std::string plain_words(std::string_view name);

/// Each word, and each other character that is not a space.
std::vector<Stretch> atoms(std::string_view text);

/// Where `phrase` stands in `text` as whole words.
std::vector<Stretch> find_phrase(std::string_view text, std::string_view phrase);

}  // namespace stipule::local
