// The retry loop: prompt, read the reply, and on a fault say what was wrong and ask again.
#include "stipule/ask.hpp"

#include <fmt/core.h>

#include "intent/instructions.hpp"
#include "intent/reply.hpp"
#include "stipule/program.hpp"
#include "validator/json.hpp"
#include "validator/rule.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

constexpr int provenance_version = 1;

Result<void> check_sentence(std::string_view sentence) {
  if (sentence.size() > 4 * Limits::sentence_characters || count_characters(sentence) > Limits::sentence_characters) {
    return Error{Code::too_large,
                 fmt::format("the sentence is longer than {} characters", Limits::sentence_characters)};
  }
  if (trim(sentence).empty()) return Error{Code::bad_usage, "the sentence is empty"};
  if (find_invalid_utf8(sentence) != std::string_view::npos || sentence.find('\0') != std::string_view::npos) {
    return Error{Code::bad_usage, "the sentence is not UTF-8 text"};
  }
  return success();
}

Result<Predicate> judge(const Schema& schema, const Reply& reply, const Limits& limits) {
  if (reply.doubt) {
    return Error{Code::unsure, "the model is not sure of its rule: " + *reply.doubt,
                 "reword the sentence with the schema's own names, or name a larger model, such as `--model "
                 "openai-chat:NAME` or `--model local:FILE.gguf`"};
  }
  STIPULE_TRY(Predicate predicate, read_reply(schema, reply, limits));
  // Nobody asks for all records or none, so `{}` and a contradiction are a model's mistakes.
  for (Diagnostic& warning : compile(predicate).warnings()) {
    if (warning.code == Code::always_true || warning.code == Code::never_true)
      return Error{Code::no_rule, std::move(warning.message)};
  }
  return predicate;
}

// Enough of a failed reply for the model to see what it said.
std::string recalled(std::string_view reply) {
  reply = reply.substr(0, 4000);
  reply = reply.substr(0, find_invalid_utf8(reply));
  return trim(reply).empty() ? "(nothing)" : std::string{reply};
}

}  // namespace

Result<Answer> ask(Model& model, const Schema& schema, std::string_view sentence, const AskOptions& options) {
  STIPULE_CHECK(check_sentence(sentence));
  STIPULE_TRY(const Environment environment, Environment::make(schema, options.bindings));
  std::vector<Message> messages{
      {Message::Role::system, write_instructions(schema, day_at(environment.now, environment.zone))},
      {Message::Role::user, fmt::format("The sentence: {}", sentence)}};
  Error faults;
  for (std::size_t attempt = 1;; ++attempt) {
    const auto reply =
        model.complete({messages, schema, sentence, attempt, options.limits.rule_bytes, options.timeout});
    auto predicate = reply ? judge(schema, reply.value(), options.limits) : reply.error();
    if (predicate) {
      STIPULE_TRY(Predicate rule, options.scope ? all_of(*options.scope, predicate.value()) : predicate);
      Provenance provenance{rule.hash(),
                            sha256(sentence),
                            schema.hash(),
                            reply.value().model.empty() ? model.name() : reply.value().model,
                            attempt,
                            clock_now(),
                            reply.value().confidence};
      if (options.keep_intent) provenance.intent = sentence;
      return Answer{std::move(rule), std::move(provenance)};
    }
    const Error& error = predicate.error();
    for (const Diagnostic& fault : error.diagnostics) faults.diagnostics.emplace_back(fault).attempt = attempt;
    // Pressing a model that has declined is how a condition gets dropped.
    if (!reply || error.code() == Code::cannot_express || error.code() == Code::unsure || attempt > options.retries)
      return faults;
    messages.push_back({Message::Role::assistant, recalled(reply.value().text)});
    messages.push_back({Message::Role::user, write_feedback(schema, error)});
  }
}

std::string Provenance::to_json() const {
  JsonObject object;
  object.raw("version", std::to_string(provenance_version))
      .text("predicateHash", predicate_hash)
      .text("intentHash", intent_hash)
      .text("schemaHash", schema_hash)
      .text("model", printable(model))
      .raw("attemptCount", std::to_string(attempt_count))
      .text("emittedAt", to_string(emitted_at));
  if (confidence) object.raw("confidence", fmt::format("{:.4f}", *confidence));
  if (intent) object.text("intent", *intent);
  return object.str();
}

}  // namespace stipule
