#pragma once

#include <string>

#include "stipule/model.hpp"

namespace stipule {

/// A few sentences with their replies, over the schema's own fields. Each sentence is its rule's English, so the two
/// cannot disagree.
std::string write_worked_examples(const Schema& schema, Prompt prompt);

}  // namespace stipule
