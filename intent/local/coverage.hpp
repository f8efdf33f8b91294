// Which parts of a sentence a draft accounts for: its operands, and the names and descriptions of its fields.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "intent/local/draft.hpp"

namespace stipule::local {

class Coverage {
 public:
  Coverage(const Vocabulary& vocabulary, const Draft& draft);

  /// Whether the draft accounts for any of this stretch.
  [[nodiscard]] bool touches(Stretch place) const;
  /// Where the sentence has these words, whatever their case, endings and punctuation.
  [[nodiscard]] std::vector<Stretch> find(std::string_view phrase) const;

  const std::string lower_sentence;
  const std::vector<Stretch> words;

 private:
  void mark(Stretch place);
  void mark_words(std::string_view phrase, const std::vector<Quantity>& quantities = {});
  void mark_test(const DraftTest& test, const std::vector<Quantity>& quantities);

  std::vector<std::string> stems_;
  std::vector<bool> used_;  // one for each byte
};

}  // namespace stipule::local
