// What all providers share: the exchange, waiting out rate limits, and errors that never show the key.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <random>

#include "intent/runners/http.hpp"
#include "intent/runners/process.hpp"
#include "intent/runners/runners.hpp"
#include "validator/number.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

// As in the providers' own libraries. These resend one request; they are not `AskOptions::retries`.
constexpr int most_resends = 2;

struct Failure {
  HttpResponse response;
  std::string message;  // the server's own words
  std::string kind;     // its type and code for the error

  [[nodiscard]] bool says(const char* pattern) const { return RE2::PartialMatch(kind + " " + message, pattern); }
  [[nodiscard]] std::string header(const std::string& name) const {
    const auto found = response.headers.find(name);
    return found == response.headers.end() ? "" : found->second;
  }
  [[nodiscard]] bool is_overflow() const {
    return response.status != 429 && says("(?i)context[ _](length|size|window)|prompt is too long");
  }
  [[nodiscard]] bool may_pass() const {
    if (const std::string advice = header("x-should-retry"); !advice.empty()) return advice == "true";
    if (is_overflow() || says("insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_exceeded")) return false;
    return response.status == 408 || response.status == 409 || response.status == 429 || response.status >= 500;
  }
  [[nodiscard]] milliseconds pause(int resends) const {
    if (double asked = 0; RE2::FullMatch(header("retry-after-ms"), R"((\d{1,9}(?:\.\d+)?))", &asked))
      return milliseconds{static_cast<long>(asked)};
    if (response.retry_after > 0s || header("retry-after") == "0") return response.retry_after;
    // The jitter keeps callers that failed together from coming back together.
    return (500ms - milliseconds{std::random_device{}() % 125}) * (1 << resends);
  }
};

Failure read_failure(HttpResponse response, const Result<Json>& body) {
  const Json none;
  const Json& error = body ? body.value()["error"] : none;
  std::string message = error.is(Json::Type::string) ? error.text : text_of(error["message"]);
  if (message.empty()) message = body ? to_json(body.value()) : response.body;  // without escapes that could hide a key
  return {std::move(response), std::move(message), error["type"].text + " " + error["code"].text};
}

class ServedModel : public Model {
 public:
  ServedModel(const Provider& provider, std::string model, const ModelOptions& options)
      : provider_{provider},
        model_{std::move(model)},
        key_{options.api_key.value_or(environment(provider.key_variable))},
        prompt_{options.structured_output ? Prompt::structured : Prompt::language},
        extras_{Extras{.structured = options.structured_output}} {
    std::string base =
        options.base_url.empty() ? environment(provider.url_variable, provider.default_url) : options.base_url;
    const std::string query = base.substr(std::min(base.find('?'), base.size()));  // Azure's `api-version`
    base.resize(base.size() - query.size());
    while (base.ends_with('/')) base.pop_back();
    url_ = provider.endpoint(base) + query;
    lacks_key_ = key_.empty() && base == provider.default_url && base.starts_with("https:");
  }

  [[nodiscard]] std::string name() const override { return fmt::format("{}:{}", provider_.name, model_); }
  [[nodiscard]] std::string identity() const override { return name() + " " + url_; }
  [[nodiscard]] Prompt prompt() const override { return prompt_; }

  Result<Reply> complete(const Request& request) override {
    if (lacks_key_) {
      return Error{Code::model_unavailable, fmt::format("{} needs an API key", ticked(name())),
                   fmt::format("set {}", provider_.key_variable)};
    }
    const auto end = Clock::now() + request.timeout;
    for (int resends = 0;;) {
      const Extras extras = extras_;
      const auto left = std::max(std::chrono::ceil<milliseconds>(end - Clock::now()), 1ms);
      // A reply's text can take six bytes a byte in JSON, and a model's reasoning comes beside it.
      STIPULE_TRY(HttpResponse response, send({url_,
                                               provider_.headers(key_),
                                               provider_.body(model_, request, extras),
                                               left,
                                               request.interrupt,
                                               6 * request.max_reply_bytes + (1U << 20U),
                                               {},
                                               most_resends}));
      if (response.too_large && response.status == 200)
        return Reply{.text = hide(response.body, key_), .cut_off = true};
      const Result<Json> body = parse_json(response.body);
      if (auto reply = response.status == 200 && body ? provider_.read(body.value()) : std::nullopt) {
        for (std::string* text : {&reply->text, &reply->model}) *text = hide(*text, key_);
        if (reply->refusal) reply->refusal = hide(*reply->refusal, key_);
        return std::move(*reply);
      }
      const Failure failure = read_failure(std::move(response), body);
      if (drop_extra(failure, extras)) continue;
      const milliseconds pause = failure.pause(resends);
      if (!failure.may_pass() || ++resends > most_resends || Clock::now() + pause >= end) return report(failure);
      STIPULE_CHECK(request.interrupt.sleep(pause));
    }
  }

 private:
  // The prompt describes the form too, and every reply is checked here, so neither is needed for a right answer.
  bool drop_extra(const Failure& failure, Extras extras) {
    if ((failure.response.status != 400 && failure.response.status != 422) || failure.is_overflow()) return false;
    if (extras.store_flag && failure.says(R"(\bstore\b)")) {
      extras.store_flag = false;
    } else if (extras.structured && failure.says("(?i)schema|format|grammar|output_config|structured")) {
      extras.structured = false;
    } else {
      return false;
    }
    extras_ = extras;
    return true;
  }

  [[nodiscard]] Error report(const Failure& failure) const {
    const long status = failure.response.status;
    const std::string said = printable(trim(hide(failure.message, key_)).substr(0, 300));
    if (failure.is_overflow()) {
      return Error{Code::too_large, "the prompt does not fit the model's context: " + said,
                   "allow fewer fields, or name a model with a longer context"};
    }
    std::string help;
    if (status == 401 || status == 403) help = fmt::format("check {}", provider_.key_variable);
    if (status == 404) help = "check the model's name and the base URL";
    if (status >= 300 && status < 400) help = "a redirect is never followed; give the new place as the base URL";
    if (failure.response.retry_after > 0s)
      help = fmt::format("it asks to wait {} seconds", failure.response.retry_after.count());
    return Error{Code::model_unavailable,
                 fmt::format("{} answered with {}: {}", public_url(url_),
                             status == 200 ? "no reply" : fmt::format("status {}", status), said),
                 help};
  }

  const Provider& provider_;
  std::string model_;
  std::string key_;
  std::string url_;
  Prompt prompt_;
  bool lacks_key_ = false;
  std::atomic<Extras> extras_;
};

}  // namespace

std::unique_ptr<Model> served_model(const Provider& provider, std::string model, const ModelOptions& options) {
  return std::make_unique<ServedModel>(provider, std::move(model), options);
}

std::string hide(std::string text, std::string_view key) {
  constexpr std::string_view hidden = "[key]";
  for (std::size_t at = 0; key.size() >= 8 && (at = text.find(key, at)) != std::string::npos; at += hidden.size())
    text.replace(at, key.size(), hidden);
  return text;
}

std::vector<std::string> bearer_header(const std::string& api_key) {
  return api_key.empty() ? std::vector<std::string>{} : std::vector{"Authorization: Bearer " + api_key};
}

std::string write_messages(std::span<const Message> messages) {
  constexpr std::array roles{"system", "user", "assistant"};
  std::vector<std::string> written;
  written.reserve(messages.size());
  for (const Message& message : messages) {
    written.push_back(
        JsonObject{}.text("role", roles[static_cast<std::size_t>(message.role)]).text("content", message.text).str());
  }
  return json_list(written);
}

std::string text_of(const Json& member) { return member.is(Json::Type::string) ? member.text : ""; }

std::size_t count_of(const Json& member) {
  const std::int64_t count = member.is(Json::Type::number) ? read_integer(member.text).value_or(0) : 0;
  return static_cast<std::size_t>(std::clamp<std::int64_t>(count, 0, INT32_MAX));
}

}  // namespace stipule
