// Keeps track of which parts of a sentence a rule accounts for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "intent/reading/mentions.hpp"

namespace stipule::reading {

class Coverage {
 public:
  explicit Coverage(std::string_view sentence);

  void mark(Stretch place);
  /// Marks each word of the phrase wherever it stands, numbers apart. Returns whether any was there.
  bool mark_words(std::string_view phrase);
  /// Marks each of these quantities whose number the name has, in digits or words. Returns whether there was any.
  bool mark_numbers(std::string_view name, const std::vector<Quantity>& quantities);

  /// Whether any of this stretch is marked.
  [[nodiscard]] bool touches(Stretch place) const;
  /// Whether one mark takes in all of its words, or all of it where it has none.
  [[nodiscard]] bool covers(Stretch place) const;
  /// Where the sentence has these words, whatever their case, endings and punctuation.
  [[nodiscard]] std::vector<Stretch> find(std::string_view phrase) const;
  /// The unmarked words that could carry a condition.
  [[nodiscard]] std::vector<Stretch> spare_words() const;

  const std::string lower_sentence;
  const std::vector<Stretch> words;

 private:
  std::vector<std::string> stems_;
  std::vector<std::size_t> reach_;  // for each byte, the furthest end of a mark that holds it
};

}  // namespace stipule::reading
