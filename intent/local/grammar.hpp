// The GBNF grammar that llama.cpp holds the model to. Each field has only its own operators and operands, and a string
// is a stretch of the sentence, so the model cannot invent a name or a value.
#pragma once

#include <string>

#include "intent/local/vocabulary.hpp"

namespace stipule::local {

/// Its size grows in step with the sentence's length.
std::string grammar(const Vocabulary& vocabulary);

}  // namespace stipule::local
