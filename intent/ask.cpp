// The retry loop: prompt, judge the reply, and on a fault say what was wrong and ask again.
#include "stipule/ask.hpp"

#include <fmt/core.h>

#include "intent/document.hpp"
#include "intent/judge.hpp"
#include "intent/runners/runners.hpp"
#include "validator/number.hpp"
#include "validator/rule.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::string_view cache_version = "1";

std::chrono::milliseconds since(Clock::time_point start) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start);
}

std::string valid_start(std::string_view text, std::size_t most) {
  text = text.substr(0, most);
  return std::string{text.substr(0, find_invalid_utf8(text))};
}

// Pressing a model that has declined is how a condition gets dropped, and no model can mend the caller's faults.
bool is_final(Code code) {
  return code == Code::cannot_express || code == Code::unsure || code == Code::model_refused || code >= Code::bad_usage;
}

class Inquiry {
 public:
  Inquiry(Model& model, const Judge& judge, const AskOptions& options, Day today, std::vector<Attempt>& attempts)
      : model_{model},
        judge_{judge},
        question_{judge.question()},
        options_{options},
        attempts_{attempts},
        messages_{write_opening(question_, today)} {}

  Result<Answer> run() {
    STIPULE_CHECK(options_.interrupt.check());
    const std::string key = options_.cache != nullptr ? cache_key() : "";
    if (std::optional<Answer> known = recall(key)) return std::move(*known);
    Error faults;
    for (std::size_t number = 1;; ++number) {
      const auto started = Clock::now();
      Result<Reply> reply = call();
      Result<Judge::Accepted> verdict = reply ? judge_.accept(reply.value()) : reply.error();
      if (reply)
        attempts_.push_back(
            {number == 1 ? messages_ : std::vector{messages_.back()}, reply.value(), {}, since(started)});
      if (verdict) {
        remember(key, verdict.value().written, reply.value());
        return finish(verdict.value().whole, reply.value(), number);
      }
      std::vector<Diagnostic>& found = verdict.error().diagnostics;
      // An interrupted call was no attempt.
      const bool was_interrupted = verdict.error().code() > Code::model_unavailable;
      for (Diagnostic& fault : found) fault.attempt = was_interrupted ? number - 1 : number;
      faults.diagnostics.insert(faults.diagnostics.end(), found.begin(), found.end());
      if (reply) attempts_.back().faults = found;
      if (!reply || is_final(verdict.error().code()) || number > options_.retries) return faults;

      const std::string said = valid_start(reply.value().text, 4000);
      messages_.push_back({Message::Role::assistant, trim(said).empty() ? "(nothing)" : said});
      messages_.push_back({Message::Role::user, write_feedback(question_, verdict.error())});
    }
  }

 private:
  Result<Reply> call() {
    STIPULE_CHECK(options_.interrupt.check());
    CallCap::Place place;
    if (options_.cap != nullptr) {
      STIPULE_TRY(place, options_.cap->enter(options_.interrupt));
    }
    return model_.complete({messages_, question_.schema, question_.sentence, question_.from, options_.limits.rule_bytes,
                            options_.timeout, options_.interrupt});
  }

  // The examples shape the answer through feedback, and so do the scope and the parameters that they run under. With a
  // key for the intent hash, this is no easier to guess a sentence from than that is.
  [[nodiscard]] std::string cache_key() const {
    std::vector<std::string> parts{std::string{cache_version},
                                   model_.identity(),
                                   std::string{prompt_version(question_.prompt)},
                                   question_.schema.to_json(),
                                   write_messages(messages_),
                                   options_.scope ? options_.scope->canonical() : "",
                                   join(options_.must_match, "\n"),
                                   join(options_.must_not_match, "\n")};
    for (const auto& [name, value] : options_.bindings.params) parts.insert(parts.end(), {name, value});
    for (std::string& part : parts) part = sha256(part);
    return hash_intent(join(parts, ""), options_.intent_key);
  }

  void remember(const std::string& key, const Predicate& rule, const Reply& reply) const {
    if (options_.cache == nullptr) return;
    JsonObject entry;
    entry.raw("rule", rule.to_json())
        .text("model", printable(reply.model))
        .raw("attemptCount", std::to_string(attempts_.size()));
    if (reply.confidence) entry.raw("confidence", fmt::format("{:.4f}", *reply.confidence));
    options_.cache->put(key, entry.str());
  }

  // An entry that is damaged, or no longer passes, is a miss.
  [[nodiscard]] std::optional<Answer> recall(const std::string& key) const {
    const std::optional<std::string> stored = options_.cache != nullptr ? options_.cache->get(key) : std::nullopt;
    if (!stored) return std::nullopt;
    const Result<Json> parsed = parse_json(*stored);
    if (!parsed) return std::nullopt;
    const Json& entry = parsed.value();
    Reply reply{.text = to_json(entry["rule"]), .model = text_of(entry["model"])};
    if (entry["confidence"].is(Json::Type::number)) reply.confidence = read_double(entry["confidence"].text);
    const Result<Judge::Accepted> verdict = judge_.accept(reply);
    if (!verdict) return std::nullopt;
    return finish(verdict.value().whole, reply, count_of(entry["attemptCount"]));
  }

  [[nodiscard]] Answer finish(const Predicate& rule, const Reply& reply, std::size_t attempt_count) const {
    Provenance record{.predicate_hash = rule.hash(),
                      .english_hash = sha256(rule.to_english()),
                      .schema_hash = rule.schema().hash(),
                      .intent_hash = hash_intent(question_.sentence, options_.intent_key),
                      .intent_keyed = options_.intent_key.has_value(),
                      .model = reply.model.empty() ? model_.name() : reply.model,
                      .prompt_version = std::string{prompt_version(question_.prompt)},
                      .attempt_count = attempt_count,
                      .confidence = reply.confidence,
                      .cached = attempts_.empty(),
                      .duration = since(started_),
                      .emitted_at = clock_now()};
    if (options_.keep_intent) record.intent = question_.sentence;
    if (options_.from) record.revised_from = options_.from->hash();
    for (const Attempt& attempt : attempts_) {
      if (attempt.reply.usage) record.usage = record.usage.value_or(Usage{}) += *attempt.reply.usage;
    }
    if (options_.signing_key) record.sign(*options_.signing_key);
    return {rule, std::move(record)};
  }

  Model& model_;
  const Judge& judge_;
  const Question& question_;
  const AskOptions& options_;
  std::vector<Attempt>& attempts_;
  std::vector<Message> messages_;
  Clock::time_point started_ = Clock::now();
};

Result<Answer> inquire(Model& model, const Schema& schema, std::string_view sentence, const AskOptions& options,
                       std::vector<Attempt>& attempts) {
  STIPULE_TRY(const Environment environment, Environment::make(schema, options.bindings));
  STIPULE_TRY(const Judge judge, Judge::make(model.prompt(), schema, sentence, options));
  return Inquiry{model, judge, options, day_at(environment.now, environment.zone), attempts}.run();
}

}  // namespace

Transcript ask_with_transcript(Model& model, const Schema& schema, std::string_view sentence,
                               const AskOptions& options) {
  std::vector<Attempt> attempts;
  Result<Answer> answer = inquire(model, schema, sentence, options, attempts);
  return {std::move(attempts), std::move(answer)};
}

Result<Answer> ask(Model& model, const Schema& schema, std::string_view sentence, const AskOptions& options) {
  return ask_with_transcript(model, schema, sentence, options).answer;
}

std::string to_json(const Attempt& attempt) {
  JsonObject object;
  object.raw("sent", write_messages(attempt.sent))
      .text("reply", valid_start(attempt.reply.text, Limits::untrusted().rule_bytes))
      .raw("errors", to_json(attempt.faults))
      .raw("durationMs", std::to_string(attempt.duration.count()));
  write_usage(object, attempt.reply.usage);
  return object.str();
}

}  // namespace stipule
