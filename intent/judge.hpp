// Every check that a reply must pass, whether it comes from a model or from the cache.
#pragma once

#include "intent/prompts/instructions.hpp"
#include "stipule/ask.hpp"

namespace stipule {

/// Holds references to the options and the sentence.
class Judge {
 public:
  /// Checks the sentence and the options, and works out what the model may see.
  static Result<Judge> make(Prompt prompt, const Schema& schema, std::string_view sentence, const AskOptions& options);

  [[nodiscard]] const Question& question() const { return question_; }

  struct Accepted {
    Predicate written;  ///< by the model, over the fields that it saw
    Predicate whole;    ///< over the whole schema, and within the scope
  };
  [[nodiscard]] Result<Accepted> accept(const Reply& reply) const;

 private:
  Judge(Question question, Schema schema, std::string_view unredacted, const AskOptions& options)
      : question_{std::move(question)}, schema_{std::move(schema)}, unredacted_{unredacted}, options_{&options} {}

  Question question_;
  Schema schema_;
  std::string_view unredacted_;
  const AskOptions* options_;
};

}  // namespace stipule
