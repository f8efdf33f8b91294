// The commands that ask a model for a rule, measure one, and check what one wrote.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "intent/document.hpp"
#include "stipule/eval.hpp"
#include "stipule/tool.hpp"
#include "validator/json.hpp"
#include "validator/text.hpp"

namespace stipule::cli {
namespace {

constexpr std::size_t largest_key = 65536;

std::chrono::milliseconds from_seconds(double seconds) {
  return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>{seconds});
}

Result<std::optional<std::string>> load_intent_key(const Arguments& arguments) {
  if (arguments.intent_key.empty()) return std::optional<std::string>{};
  STIPULE_TRY(const std::string text, read_file(arguments.intent_key, largest_key));
  const std::string_view key = trim(without_byte_order_mark(text));
  if (key.empty() || looks_like_utf16(text))
    return Error{Code::bad_file, fmt::format("the key file {} is {}", ticked(arguments.intent_key),
                                             key.empty() ? "empty" : "UTF-16; save it as UTF-8")};
  return std::optional{std::string{key}};
}

Result<std::vector<std::string>> load_records(const std::vector<std::string>& words, const Schema& schema) {
  std::vector<Input> inputs;
  inputs.reserve(words.size());
  for (const std::string& word : words)
    inputs.push_back(word.starts_with('@') ? Input::file(word.substr(1)) : Input::text(word));
  std::vector<std::string> records;
  const auto keep = [&](std::string_view lines) -> Result<void> {
    for (; !lines.empty(); lines.remove_prefix(records.back().size() + 1))
      records.emplace_back(lines.substr(0, lines.find('\n')));
    return success();
  };
  if (!inputs.empty())
    STIPULE_CHECK(filter(compile(check(schema, "true").value()), inputs, {.on_matches = keep, .threads = 1}));
  if (records.empty() && !words.empty())
    return Error{Code::bad_record, fmt::format("there is no record in {}", ticked(words.front()))};
  return records;
}

Result<std::function<std::string(std::string_view)>> load_redaction(const std::vector<std::string>& patterns) {
  std::vector<std::shared_ptr<const RE2>> compiled;
  for (const std::string& pattern : patterns) {
    if (!compiled.emplace_back(std::make_shared<const RE2>(pattern, RE2::Quiet))->ok()) {
      return Error{Code::bad_usage,
                   fmt::format("--redact {} is no pattern: {}", ticked(pattern), printable(compiled.back()->error()))};
    }
  }
  return std::function{[compiled](std::string_view text) {
    std::string redacted{text};
    for (const auto& pattern : compiled) RE2::GlobalReplace(&redacted, *pattern, "[redacted]");
    return redacted;
  }};
}

// What `ask` and `eval` share. `options` points into it.
struct Asker {
  std::unique_ptr<Model> model;
  std::unique_ptr<AnswerCache> cache;
  AskOptions options;
};

Result<Asker> load_asker(const Arguments& arguments) {
  Asker asker{.options = {.retries = arguments.retries, .timeout = from_seconds(arguments.timeout)}};
  STIPULE_TRY(asker.options.bindings, load_bindings(arguments));
  STIPULE_TRY(asker.model,
              open_model(arguments.model, {arguments.base_url, {}, !arguments.unstructured, ProgressBar{}}));
  if (!arguments.cache.empty()) {
    STIPULE_TRY(asker.cache, folder_cache(arguments.cache));
    asker.options.cache = asker.cache.get();
  }
  return asker;
}

Result<void> load_question(const Arguments& arguments, const Schema& schema, AskOptions& options) {
  if (arguments.deadline > 0)
    options.interrupt.deadline = std::chrono::steady_clock::now() + from_seconds(arguments.deadline);
  if (!arguments.allowed_fields.empty()) options.allowed_fields = arguments.allowed_fields;
  options.keep_intent = arguments.keep_intent;
  STIPULE_TRY(options.scope, load_scope(arguments, schema));
  STIPULE_TRY(options.must_match, load_records(arguments.must_match, schema));
  STIPULE_TRY(options.must_not_match, load_records(arguments.must_not_match, schema));
  STIPULE_TRY(options.redact, load_redaction(arguments.redact));
  STIPULE_TRY(options.intent_key, load_intent_key(arguments));
  if (!arguments.from.empty()) {
    STIPULE_TRY(options.from, read_rule(schema, arguments.from, {}, "--from"));
  }
  if (!arguments.signing_key.empty()) {
    STIPULE_TRY(const std::string pem, read_file(arguments.signing_key, largest_key));
    STIPULE_TRY(options.signing_key, in_file(SigningKey::parse(pem), arguments.signing_key));
  }
  return success();
}

std::string describe(const Case& test_case, const Score& scored) {
  const Result<Answer>& answer = scored.transcript.answer;
  const std::string got = answer ? answer.value().predicate.to_text() : answer.error().diagnostics.back().message;
  return fmt::format("{}: {}\n  got:    {}\n  wanted: {}\n", name(scored.outcome), printable(test_case.sentence),
                     printable(got),
                     test_case.accepted.empty() ? "no rule" : printable(test_case.accepted.front().to_text()));
}

std::string case_json(const Case& test_case, const Score& scored) {
  const Result<Answer>& answer = scored.transcript.answer;
  return JsonObject{}
      .text("intent", test_case.sentence)
      .text("outcome", name(scored.outcome))
      .raw(answer ? "predicate" : "errors",
           answer ? answer.value().predicate.to_json() : to_json(answer.error().diagnostics))
      .raw("durationMs", std::to_string(scored.duration.count()))
      .str();
}

}  // namespace

Result<void> run_ask(const Arguments& arguments, std::string& open_document) {
  STIPULE_TRY(const Schema schema, load_schema(arguments));
  STIPULE_TRY(Asker asker, load_asker(arguments));
  STIPULE_CHECK(load_question(arguments, schema, asker.options));
  const Transcript transcript =
      ask_with_transcript(*asker.model, schema, arguments.subject.value_or(""), asker.options);

  std::vector<std::string> attempts;
  for (const Attempt& attempt : arguments.transcript ? std::span{transcript.attempts} : std::span<const Attempt>{}) {
    attempts.push_back(to_json(attempt));
    if (!arguments.json) tell(fmt::format("attempt {}: {}\n", attempts.size(), printable(trim(attempt.reply.text))));
    if (!arguments.json && transcript.answer) tell(attempt.faults);
  }
  open_document = arguments.transcript ? fmt::format(R"({{"transcript":{},)", json_list(attempts)) : "{";
  STIPULE_TRY(const Answer answer, transcript.answer);
  const Predicate& rule = answer.predicate;
  tell(rule.warnings());
  if (arguments.json) return print(open_document + answer.to_json().substr(1) + "\n");
  return print(fmt::format("Rule:    {}\nMeaning: {}\n", rule.to_text(), rule.to_english()));
}

Result<void> run_eval(const Arguments& arguments) {
  std::optional<Schema> schema;
  if (!arguments.schema.empty()) {
    STIPULE_TRY(schema, load_schema(arguments));
  }
  STIPULE_TRY(const std::string text, read_file(arguments.document, largest_document));
  STIPULE_TRY(const std::vector<Case> cases, in_file(read_cases(text, schema), arguments.document));
  STIPULE_TRY(const Asker asker, load_asker(arguments));

  std::array<std::size_t, 3> counts{};
  std::vector<std::string> details;
  std::vector<std::chrono::milliseconds> times;
  Usage usage;
  for (const Case& test_case : cases) {
    STIPULE_TRY(const Score scored, score(*asker.model, test_case, asker.options));
    ++counts.at(static_cast<std::size_t>(scored.outcome));
    details.push_back(case_json(test_case, scored));
    times.push_back(scored.duration);
    for (const Attempt& attempt : scored.transcript.attempts) usage += attempt.reply.usage.value_or(Usage{});
    if (!arguments.json && scored.outcome != Outcome::right) tell(describe(test_case, scored));
  }
  std::ranges::sort(times);
  const std::chrono::milliseconds median = times[times.size() / 2];

  JsonObject report;
  report.text("model", printable(asker.model->name()));
  std::string table = fmt::format("{} sentences, {}\n", cases.size(), printable(asker.model->name()));
  for (const Outcome outcome : {Outcome::right, Outcome::declined, Outcome::wrong}) {
    const std::size_t count = counts.at(static_cast<std::size_t>(outcome));
    report.raw(name(outcome), std::to_string(count));
    table += fmt::format("{:<9}{:>5} {:>5.1f}%\n", name(outcome), count,
                         100.0 * static_cast<double>(count) / static_cast<double>(cases.size()));
  }
  report.raw("medianMs", std::to_string(median.count()));
  write_usage(report, usage);
  report.raw("cases", json_list(details));
  table +=
      fmt::format("median {} ms; {} tokens in and {} out\n", median.count(), usage.input_tokens, usage.output_tokens);
  return print(arguments.json ? report.str() + "\n" : table);
}

Result<void> run_tool_spec(const Arguments& arguments) {
  STIPULE_TRY(const Schema schema, load_schema(arguments));
  const ToolApi api = arguments.target == "anthropic"     ? ToolApi::anthropic
                      : arguments.target == "openai-chat" ? ToolApi::openai_chat
                                                          : ToolApi::openai_responses;
  return print(tool_spec(schema, api) + "\n");
}

Result<void> run_verify(const Arguments& arguments) {
  STIPULE_TRY(const Schema schema, load_schema(arguments));
  VerifyOptions options{.intent = arguments.subject};
  STIPULE_TRY(options.intent_key, load_intent_key(arguments));
  if (const std::string& key = arguments.public_key; !key.empty()) {
    const bool is_inline = key.starts_with("-----") || RE2::FullMatch(key, "[[:xdigit:]]{64}");
    STIPULE_TRY(options.public_key, is_inline ? key : read_file(key.substr(key.starts_with('@') ? 1 : 0), largest_key));
  }
  STIPULE_TRY(const std::string stored, read_file(arguments.document, largest_document));
  STIPULE_TRY(const Verified verified, in_file(verify(schema, stored, options), arguments.document));
  const bool is_signed = !verified.signed_by.empty();
  if (arguments.json) {
    return print(JsonObject{}
                     .raw("errors", "[]")
                     .text("predicateHash", verified.predicate.hash())
                     .text("english", verified.predicate.to_english())
                     .raw("signed", to_json(Value{is_signed}))
                     .raw("signedBy", is_signed ? json_string(verified.signed_by) : "null")
                     .raw("keyChecked", to_json(Value{options.public_key.has_value()}))
                     .str() +
                 "\n");
  }
  const std::string signature =
      !is_signed           ? "unsigned: the hashes agree, but anyone who edits the rule can change them too"
      : options.public_key ? "signed with the given key"
                           : fmt::format("signed with {}; give --public-key to check that this is the key you trust",
                                         verified.signed_by);
  return print(fmt::format("ok: {}\n{}\n", verified.predicate.to_english(), signature));
}

}  // namespace stipule::cli
