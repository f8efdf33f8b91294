// Small helpers for the words of a sentence. Bytes outside ASCII count as
// letters, so no character is ever split.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "validator/text.hpp"

namespace stipule::reading {

/// A stretch of the sentence, in bytes.
struct Stretch {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool holds(Stretch other) const { return begin <= other.begin && other.end <= end; }
  [[nodiscard]] bool is_within(const std::vector<Stretch>& others) const {
    return std::ranges::any_of(others, [&](Stretch other) { return other.holds(*this); });
  }
  [[nodiscard]] std::string_view of(std::string_view text) const { return text.substr(begin, end - begin); }
};

bool is_word_byte(char c);
std::string lower_case(std::string_view text);

/// In lower case, with nothing between them.
std::string letters_and_digits(std::string_view text);

/// The text on one line, with single spaces and no control characters.
std::string one_line(std::string_view text);

/// A field's name as it would stand in a sentence: `user.cartTotal` is "user cart total".
std::string plain_words(std::string_view name);

/// Each word, and each other character that is not a space.
std::vector<Stretch> atoms(std::string_view text);

/// The atoms that are words.
std::vector<Stretch> words_of(std::string_view text);
/// Each word in lower case and without its ending: enough to see that "invoices" names `invoice`.
std::vector<std::string> stems_of(std::string_view text);

/// Whether a word in lower case only joins, compares or asks: "with", "than", "show".
bool is_function_word(std::string_view word);
/// Whether it is a usual name for the things that a rule selects: "orders", "users".
bool is_word_for_records(std::string_view word);

/// Where `phrase` stands in `text` as whole words.
std::vector<Stretch> find_phrase(std::string_view text, std::string_view phrase);

}  // namespace stipule::reading
