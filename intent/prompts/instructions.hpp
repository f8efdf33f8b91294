// What a general model is told, generated from the operator table and the schema.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "intent/prompts/subset.hpp"
#include "stipule/error.hpp"
#include "stipule/model.hpp"
#include "stipule/schema.hpp"
#include "stipule/value.hpp"

namespace stipule {

/// Goes into provenance and cache keys. A test fails when the wording changes and this does not.
std::string_view prompt_version(Prompt prompt);

/// The form of a reply, the operators and their meaning.
std::string write_language(Prompt prompt);
/// About 2,500 tokens of fields, which even a small model's context holds beside the rest.
inline constexpr Room general_room{.fields = 100, .enum_values = 300};
/// The `shown` part of a schema, and only the names of the rest.
std::string write_schema(const Schema& schema, const Schema& shown);

struct Question {
  Prompt prompt;
  Schema schema;
  std::string sentence;
  std::optional<Predicate> from;
};

/// The instructions and the sentence.
std::vector<Message> write_opening(const Question& question, Day today);
/// Describes only the fields that failed, or the whole schema where the reply could not be read at all.
std::string write_feedback(const Question& question, const Error& error);

}  // namespace stipule
