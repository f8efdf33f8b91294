// Reads the local model's reply and rewrites it in the text syntax, with real names and computed operands.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "intent/local/vocabulary.hpp"

namespace stipule::local {

struct DraftTest {
  const Term* term = nullptr;
  const Operator* op = nullptr;
  std::vector<Operand> operands;
  bool ignoring_case = false;
};

/// Holds pointers into the vocabulary.
struct Draft {
  std::string rule;  ///< in the text syntax; incomplete when `cannot` is set
  std::vector<DraftTest> tests;
  bool negates_group = false;
  std::optional<std::string> cannot;  ///< the words that the schema cannot express; may be empty
};

/// Nothing unless the whole reply, up to its line feed, is made of the vocabulary and its brackets pair up.
std::optional<Draft> read_draft(const Vocabulary& vocabulary, std::string_view reply);

}  // namespace stipule::local
