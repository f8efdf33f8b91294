#include "intent/judge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "intent/conjuncts.hpp"
#include "intent/meaning/examples.hpp"
#include "intent/meaning/meaning.hpp"
#include "intent/prompts/subset.hpp"
#include "intent/reply.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

// A stored rule holds its scope, which the model must not see, and which is added again afterwards.
Result<Predicate> without_scope(const Predicate& rule, const Predicate& scope) {
  std::vector<Predicate> parts = conjuncts(rule);
  for (const Predicate& part : conjuncts(scope))
    std::erase_if(parts, [&](const Predicate& own) { return own.canonical() == part.canonical(); });
  return conjoin(rule.schema(), parts);
}

Result<Predicate> visible_rule(const Predicate& whole, const Schema& visible, const AskOptions& options) {
  STIPULE_TRY(const Predicate from, options.scope ? without_scope(whole, *options.scope) : whole);
  const std::string text = from.to_text();
  // The model writes the whole rule again, so what it may not see would be lost.
  if (options.redact && options.redact(text) != text) {
    return Error{Code::bad_usage, "the rule to revise holds text that is to be redacted",
                 "move that part of it into the scope, or into a parameter"};
  }
  Result<Predicate> rule = check(visible, from.to_json(), {options.limits});
  if (rule) return rule;
  return Error{Code::bad_usage, "the model may not write the rule to revise: " + rule.error().message(),
               "move that part of it into the scope"};
}

}  // namespace

Result<Judge> Judge::make(Prompt prompt, const Schema& schema, std::string_view sentence, const AskOptions& options) {
  STIPULE_CHECK(check_sentence(sentence));
  for (const std::optional<Predicate>* rule : {&options.scope, &options.from}) {
    if (*rule && (*rule)->schema() != schema)
      return Error{Code::bad_schema, "the scope and the rule to revise must have the sentence's schema"};
  }
  Question question{prompt, schema, options.redact ? options.redact(sentence) : std::string{sentence}};
  STIPULE_CHECK(check_sentence(question.sentence));
  if (options.allowed_fields) {
    STIPULE_TRY(question.schema, named_fields(schema, *options.allowed_fields));
  }
  if (options.from) {
    STIPULE_TRY(question.from, visible_rule(*options.from, question.schema, options));
  }
  STIPULE_CHECK(validate_examples(schema, options));
  return Judge{std::move(question), schema, sentence, options};
}

Result<Judge::Accepted> Judge::accept(const Reply& reply) const {
  if (reply.doubt) {
    return Error{Code::unsure, "the model is not sure of its rule: " + *reply.doubt,
                 "reword the sentence with the schema's own names, or name a larger model with `--model`"};
  }
  STIPULE_TRY(Predicate written, read_reply(question_.schema, reply, options_->limits));
  STIPULE_CHECK(check_not_constant(written));
  STIPULE_CHECK(check_meaning(written, question_.sentence, question_.from, unredacted_));
  STIPULE_TRY(Predicate whole, options_->allowed_fields ? check(schema_, written.to_json()) : written);
  if (options_->scope) {
    STIPULE_TRY(whole, all_of(*options_->scope, whole));
    // Feedback on this would tell the model about the scope.
    if (!check_not_constant(whole))
      return Error{Code::cannot_express,
                   fmt::format("within the scope, {} can never match", ticked(written.to_text()))};
  }
  STIPULE_CHECK(check_examples(whole, question_.schema, *options_));
  return Accepted{std::move(written), std::move(whole)};
}

}  // namespace stipule
