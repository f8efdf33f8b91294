// Measures a model on sentences whose rules are known.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/ask.hpp"

namespace stipule {

struct Case {
  Schema schema;
  std::string sentence;
  /// Each reading that counts as right. None means that no rule can express the sentence.
  std::vector<Predicate> accepted;
};

/// Reads `{"schemas": {NAME: schema}, "cases": [{"schema": NAME, "intent", "accepted"}]}`, a list of such cases, or one
/// a line. `schema` is for the cases that name none.
Result<std::vector<Case>> read_cases(std::string_view text, const std::optional<Schema>& schema = {});

enum class Outcome : std::uint8_t {
  right,     ///< the rule behaves like an accepted one, or none was given where none exists
  declined,  ///< though a rule exists
  wrong,     ///< a valid rule that means something else
};
std::string_view name(Outcome outcome);

struct Score {
  Outcome outcome = Outcome::declined;
  Transcript transcript;
  std::chrono::milliseconds duration{};
};

/// Fails where the model could not be reached, which says nothing about its rules.
Result<Score> score(Model& model, const Case& test_case, const AskOptions& options = {});

}  // namespace stipule
