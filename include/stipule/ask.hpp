// From a sentence to a checked rule, with a record of where it came from.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "stipule/limits.hpp"
#include "stipule/model.hpp"
#include "stipule/predicate.hpp"

namespace stipule {

struct Provenance {
  std::string predicate_hash;
  std::string intent_hash;  ///< SHA-256 of the sentence
  std::string schema_hash;
  std::string model;
  std::size_t attempt_count = 0;
  Instant emitted_at;
  std::optional<double> confidence;
  std::optional<std::string> intent;

  [[nodiscard]] std::string to_json() const;
};

struct Answer {
  Predicate predicate;
  Provenance provenance;
};

struct AskOptions {
  /// Attempts after the first.
  std::size_t retries = 3;
  /// For each attempt.
  std::chrono::milliseconds timeout = std::chrono::seconds{120};
  /// For the model's reply.
  Limits limits = Limits::untrusted();
  /// ANDed onto the model's rule. The model never sees it.
  std::optional<Predicate> scope;
  /// Their `now` and time zone decide what day the model is told it is.
  Bindings bindings;
  /// Puts the sentence itself in the provenance.
  bool keep_intent = false;
};

/// Returns a fully checked rule or none. The error holds the faults of every attempt in order, each with its
/// `attempt`, so the last one says why it ended.
Result<Answer> ask(Model& model, const Schema& schema, std::string_view sentence, const AskOptions& options = {});

}  // namespace stipule
