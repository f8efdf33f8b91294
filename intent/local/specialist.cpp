#include "intent/local/specialist.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "intent/http.hpp"
#include "intent/local/doubts.hpp"
#include "intent/local/grammar.hpp"
#include "intent/local/prompt.hpp"
#include "stipule/predicate.hpp"
#include "validator/json.hpp"

namespace stipule::local {
namespace {

// Chosen on the held-out schemas; docs/local-model.md has the figures.
constexpr double least_confidence = 0.8;
constexpr int most_reply_tokens = 256;

Result<Json> complete(const Server& server, const Request& request, const Vocabulary& vocabulary,
                      std::string_view start) {
  JsonObject body;
  body.text("prompt", prompt_head(request.schema, vocabulary) + prompt_question(vocabulary))
      .text("grammar", grammar(vocabulary, start))
      .raw("temperature", "0")
      .raw("n_predict", std::to_string(most_reply_tokens))
      .raw("n_probs", "1")
      .raw("cache_prompt", "false")  // reuse changes the rounding, and with it an answer near the threshold
      .raw("response_fields", R"(["content","stop_type","completion_probabilities"])");
  STIPULE_TRY(const HttpResponse response,
              send({server.url + "/completion", {"Authorization: Bearer " + server.key}, body.str(), request.timeout}));
  Result<Json> answer = parse_json(response.body);
  if (answer && answer.value()["error"]["type"].text == "exceed_context_size_error") {
    return Error{Code::too_large,
                 fmt::format("the schema and sentence take {} tokens, and the local model reads at most {}",
                             answer.value()["error"]["n_prompt_tokens"].text, context_tokens),
                 "use a schema with fewer fields or shorter descriptions, or name a larger model with `--model`"};
  }
  if (response.status != 200 || !answer) {
    return Error{Code::model_unavailable, fmt::format("llama-server answered with status {}: {}", response.status,
                                                      printable(response.body.substr(0, 300)))};
  }
  return answer;
}

// The product of the tokens' probabilities before the grammar, so a reply that was forced on the model counts as
// unlikely. The end-of-text token after the line feed was never trained, and is left out.
double confidence_of(const Json& tokens) {
  double sum = 0;
  for (const Json& token : tokens.items) {
    if (!token["logprob"].is(Json::Type::number)) return 0;
    sum += number_value(token["logprob"].text);
    if (token["token"].text == "\n") return std::exp(sum);
  }
  return 0;
}

std::string refusal(const std::string& words) {
  const std::string part = words.empty() ? "the whole sentence" : ticked(words);
  return JsonObject{}.text("$cannot", fmt::format("it sees no fields with which to test {}", part)).str();
}

// The probability that the model gave to ending its reply where it did.
double chance_of_ending(const Json& tokens) {
  const auto end = std::ranges::find_if(tokens.items, [](const Json& token) { return token["token"].text == "\n"; });
  return end == tokens.items.end() ? 1 : std::exp(number_value((*end)["logprob"].text));
}

// `share` is how much of the model's probability the grammar left open.
Reply judge(const Request& request, const Vocabulary& vocabulary, const Json& answer, double share) {
  const std::optional<Draft> draft = read_draft(vocabulary, answer["content"].text);
  if (answer["stop_type"].text != "eos" || !draft) return Reply{.doubt = "it did not finish a rule"};
  if (draft->cannot) return Reply{.text = refusal(*draft->cannot)};

  const double confidence = std::min(confidence_of(answer["completion_probabilities"]) / share, 1.0);
  Reply reply{.text = draft->rule, .doubt = find_doubt(vocabulary, *draft), .confidence = confidence};
  if (!reply.doubt && confidence < least_confidence) {
    reply.doubt = fmt::format("it gives its best guess only {:.0f}%", std::floor(confidence * 100));
  }
  if (const Result<Predicate> guess = check(request.schema, draft->rule); guess && reply.doubt) {
    *reply.doubt += fmt::format(" (the guess was: {})", printable(guess.value().to_text()));
  }
  return reply;
}

}  // namespace

Result<Reply> ask_specialist(const Server& server, const Request& request) {
  if (request.attempt > 1) return Reply{.doubt = "it has no second answer"};
  if (request.schema.fields().empty()) return Reply{.text = refusal("")};
  const Vocabulary vocabulary{request.schema, request.sentence};
  STIPULE_TRY(const Json answer, complete(server, request, vocabulary, ""));
  Reply reply = judge(request, vocabulary, answer, 1);

  // Where the rule provably leaves something out, the model may only have stopped too early. It is made to go on, and
  // the longer rule faces the same doubts, and the same threshold given that the reply does not end there.
  const std::string& content = answer["content"].text;
  const double open = 1 - chance_of_ending(answer["completion_probabilities"]);
  if (!reply.doubt || !reply.doubt->starts_with(leaves_out) || open < 0.001) return reply;
  STIPULE_TRY(const Json longer, complete(server, request, vocabulary, content.substr(0, content.find('\n'))));
  Reply second = judge(request, vocabulary, longer, open);
  return second.confidence && !second.doubt ? second : reply;
}

}  // namespace stipule::local
