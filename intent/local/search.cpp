#include "intent/local/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "intent/reading/mentions.hpp"
#include "intent/runners/http.hpp"
#include "intent/runners/runners.hpp"
#include "validator/text.hpp"

namespace stipule::local {
namespace {

constexpr int most_reply_tokens = 256;
constexpr int choices_a_token = 4;
constexpr double least_probability = 0.01;

double probability_of(const Json& token) {
  return token["logprob"].is(Json::Type::number) ? std::exp(reading::number_value(token["logprob"].text)) : 0;
}

// Inside quotation marks, "cannot" is only a word of the sentence.
bool declines(std::string_view text) { return text.ends_with(" cannot") && std::ranges::count(text, '"') % 2 == 0; }

}  // namespace

ReplySearch::ReplySearch(const Server& server, const Request& request, std::string prompt, std::string grammar)
    : server_{server},
      request_{request},
      prompt_{std::move(prompt)},
      grammar_{std::move(grammar)},
      end_{std::chrono::steady_clock::now() + request.timeout} {}

double ReplySearch::unexplored() const {
  return std::accumulate(starts_.begin(), starts_.end(), 0.0,
                         [](double sum, const Candidate& start) { return sum + start.probability; });
}

Result<std::optional<Candidate>> ReplySearch::next() {
  if (starts_.empty()) return std::optional<Candidate>{};
  std::iter_swap(std::ranges::max_element(starts_, {}, &Candidate::probability), starts_.end() - 1);
  Candidate reply = std::move(starts_.back());
  starts_.pop_back();
  if (declines(reply.text)) reply.text += '\n';
  if (reply.text.ends_with('\n')) return std::optional{reply};
  STIPULE_TRY(const Json answer, complete(reply.text));
  return std::optional{
      Candidate{reply.text + answer["content"].text, follow(reply, answer["completion_probabilities"])}};
}

// The end-of-text token after the line feed was never trained, and is left out.
double ReplySearch::follow(Candidate reply, const Json& tokens) {
  for (const Json& token : tokens.items) {
    for (const Json& other : token["top_logprobs"].items) {
      const double probability = reply.probability * probability_of(other);
      if (other["id"].text != token["id"].text && probability >= least_probability && !other["token"].text.empty())
        starts_.push_back({reply.text + other["token"].text, probability});
    }
    reply.text += token["token"].text;
    reply.probability *= probability_of(token);
    if (reply.text.ends_with('\n') || declines(reply.text)) return reply.probability;
  }
  return 0;
}

Result<Json> ReplySearch::complete(const std::string& start) {
  using std::chrono::milliseconds;
  JsonObject body;
  body.text("prompt", prompt_ + start)
      .text("grammar", start.empty() ? grammar_ : R"(root ::= [^\n]* "\n")")
      .raw("temperature", "0")
      .raw("n_predict", std::to_string(most_reply_tokens))
      .raw("n_probs", std::to_string(choices_a_token))
      // Reusing an earlier question's work changes the rounding, and with it an answer near the threshold.
      .raw("cache_prompt", start.empty() ? "false" : "true")
      .raw("response_fields", R"(["content","completion_probabilities","tokens_evaluated","tokens_predicted"])");
  const auto left = std::max(std::chrono::ceil<milliseconds>(end_ - std::chrono::steady_clock::now()), milliseconds{1});
  STIPULE_TRY(const HttpResponse response,
              send({server_.url + "/completion", bearer_header(server_.key), body.str(), left, request_.interrupt}));
  Result<Json> answer = parse_json(response.body);
  if (answer && answer.value()["error"]["type"].text == "exceed_context_size_error") {
    return Error{Code::too_large,
                 fmt::format("the schema and sentence take {} tokens, and the local model reads at most {}",
                             answer.value()["error"]["n_prompt_tokens"].text, context_tokens),
                 "use a schema with shorter descriptions, or name a larger model with `--model`"};
  }
  if (response.status != 200 || !answer) {
    return Error{Code::model_unavailable, fmt::format("llama-server answered with status {}: {}", response.status,
                                                      printable(response.body.substr(0, 300)))};
  }
  usage_ +=
      {start.empty() ? count_of(answer.value()["tokens_evaluated"]) : 0, count_of(answer.value()["tokens_predicted"])};
  return answer;
}

}  // namespace stipule::local
