// The local model's prompt, and the replies it is taught to give. Training renders both through
// this code, so any change here calls for a new adapter.
//
//      cart total: number
//      tier: free < plus < gold
//      city: text, where it ships to
//     Q: plus or gold carts over 1.5k from Lyon => tier = plus | gold and cart total > 1.5k and
//     city = " Lyon "
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "intent/local/vocabulary.hpp"
#include "intent/prompts/subset.hpp"

namespace stipule::local {

/// As much of a schema as the model was trained to read. A very wide one has many look-alike fields, and the model does
/// better with fewer of them.
inline Room prompt_room(const Schema& schema) {
  const std::size_t fields = schema.fields().size() > 60 ? 12 : 22;
  return {.fields = fields, .enum_values = 24};
}

/// The start of the prompt, which does not depend on the sentence.
std::string prompt_head(const Schema& schema, const Vocabulary& vocabulary);
std::string prompt_question(const Vocabulary& vocabulary);

/// One step of a labelled rule: a test, or with no field a word such as `and`, `(` or `cannot`.
struct Piece {
  std::string field;
  std::string op;
  std::vector<std::string> operands;  ///< in the text syntax
};

/// The reply that stands for a labelled rule. Nothing if the vocabulary cannot express it.
std::optional<std::string> write_reply(const Vocabulary& vocabulary, const std::vector<Piece>& rule);

}  // namespace stipule::local
