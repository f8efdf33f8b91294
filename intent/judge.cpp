#include "intent/judge.hpp"

#include <fmt/core.h>

#include "intent/meaning/examples.hpp"
#include "intent/meaning/meaning.hpp"
#include "intent/prompts/subset.hpp"
#include "intent/reply.hpp"
#include "validator/rule.hpp"

namespace stipule {
namespace {

Result<Predicate> visible_rule(const Predicate& from, const Schema& visible, const AskOptions& options) {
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

// The model has seen "[e-mail]" for an address, and a rule that tests for those very words is wrong. It cannot do
// better, and must not be told what was there.
Result<void> Judge::check_no_placeholder(const Predicate& rule) const {
  if (question_.sentence == unredacted_) return success();
  bool was_put_in = makes_up_a_value(rule, unredacted_, question_.from);
  rule.data().rule.each_leaf([&](const Rule& leaf) {
    for (const Term& term : leaf.test.terms) {
      const auto* text = std::get_if<std::string>(std::get_if<Value>(&term));
      if (text != nullptr && question_.sentence.find(*text) != std::string::npos &&
          unredacted_.find(*text) == std::string::npos)
        was_put_in = true;
    }
  });
  if (!was_put_in) return success();
  return Error{
      Code::cannot_express, "the rule needs a value that was redacted from the sentence",
      "have such a value replaced with a parameter's name, such as `:address`, and bind it when the rule runs"};
}

Result<Judge::Accepted> Judge::accept(const Reply& reply) const {
  if (reply.doubt) {
    return Error{Code::unsure, "the model is not sure of its rule: " + *reply.doubt,
                 "reword the sentence with the schema's own names, or name a larger model with `--model`"};
  }
  STIPULE_TRY(Predicate written, read_reply(question_.schema, reply, options_->limits));
  STIPULE_CHECK(check_not_constant(written));
  STIPULE_CHECK(check_meaning(written, question_.sentence, question_.from));
  STIPULE_CHECK(check_no_placeholder(written));
  STIPULE_TRY(Predicate whole, options_->allowed_fields ? check(schema_, written.to_json()) : written);
  if (options_->scope) {
    STIPULE_TRY(whole, all_of(*options_->scope, whole));
  }
  STIPULE_CHECK(check_examples(whole, question_.schema, *options_));
  return Accepted{std::move(written), std::move(whole)};
}

}  // namespace stipule
