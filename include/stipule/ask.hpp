// From a sentence to a checked rule, with a record of where it came from.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/cache.hpp"
#include "stipule/control.hpp"
#include "stipule/limits.hpp"
#include "stipule/model.hpp"
#include "stipule/predicate.hpp"
#include "stipule/provenance.hpp"

namespace stipule {

struct Answer {
  Predicate predicate;
  Provenance provenance;

  /// The stored form: the rule as JSON, text and English, and its provenance.
  [[nodiscard]] std::string to_json() const;
};

struct AskOptions {
  /// Attempts after the first.
  std::size_t retries = 3;
  /// For each attempt.
  std::chrono::milliseconds timeout = std::chrono::seconds{120};
  /// For the whole call.
  Interrupt interrupt;
  /// Neither is owned.
  CallCap* cap = nullptr;
  AnswerCache* cache = nullptr;
  /// For the model's reply.
  Limits limits = Limits::untrusted();

  /// The rule to revise; the sentence is then the change.
  std::optional<Predicate> from;
  /// ANDed onto the model's rule. The model never sees it.
  std::optional<Predicate> scope;
  /// Hides all other fields from the model, and refuses a rule that names one. `user` takes in `user.age`.
  std::optional<std::vector<std::string>> allowed_fields;
  /// JSON records that the rule must and must not match. The model is shown the allowed fields of one that fails.
  std::vector<std::string> must_match;
  std::vector<std::string> must_not_match;
  /// For those records. Their `now` and time zone also decide what day the model is told it is.
  Bindings bindings;

  /// Rewrites the sentence, and any record, before the model sees it.
  std::function<std::string(std::string_view text)> redact;
  /// Puts the sentence, as the model saw it, in the provenance.
  bool keep_intent = false;
  /// Makes the intent hash an HMAC.
  std::optional<std::string> intent_key;
  std::optional<SigningKey> signing_key;
};

/// Returns a fully checked rule or none. The error holds the faults of every attempt in order, each with its
/// `attempt`, so the last one says why it ended.
Result<Answer> ask(Model& model, const Schema& schema, std::string_view sentence, const AskOptions& options = {});

struct Attempt {
  /// What was added to the conversation for it: first the instructions and the sentence, then feedback.
  std::vector<Message> sent;
  Reply reply;
  std::vector<Diagnostic> faults;
  std::chrono::milliseconds duration{};
};

struct Transcript {
  std::vector<Attempt> attempts;
  Result<Answer> answer;
};

/// `ask`, with every reply that came. Unlike provenance, this holds the sentence.
Transcript ask_with_transcript(Model& model, const Schema& schema, std::string_view sentence,
                               const AskOptions& options = {});

std::string to_json(const Attempt& attempt);

}  // namespace stipule
