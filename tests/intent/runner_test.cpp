// Each provider's protocol against a stand-in server, and `exec`.
#include <fmt/core.h>

#include <atomic>
#include <future>

#include "stipule/ask.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"
#include "support/loopback.hpp"

namespace stipule::testing {
namespace {

using namespace std::chrono_literals;

constexpr const char* one_item =
    R"("{\"cannot\":null,\"rule\":{\"op\":\"$all\",\"rules\":[{\"field\":\"items\",\"op\":\"$eq\",\"values\":[1],\"case\":\"default\"}]}}")";

std::string ok(std::string_view members) {
  return http_response(200, fmt::format(R"({{"model": "big-2027", {}}})", members));
}

std::string completion(std::string_view content = one_item, std::string_view finish = "stop") {
  return ok(fmt::format(R"("choices": [{{"message": {{"content": {}}}, "finish_reason": "{}"}}],
                           "usage": {{"prompt_tokens": 30, "completion_tokens": 7}})",
                        content, finish));
}

std::string failure(int status, std::string_view error, const std::string& headers = {}) {
  return http_response(status, fmt::format(R"({{"error": {}}})", error), headers);
}

// Serves the responses in order, and the last one from then on.
struct Exchange {
  Exchange(const std::string& runner, std::vector<std::string> responses, AskOptions options = {}) {
    const Loopback server([&](const std::string& request) {
      requests.push_back(request);
      return responses[std::min(requests.size(), responses.size()) - 1];
    });
    options.retries = 0;
    const auto model = must(open_model(runner + ":big", {server.url + "/v1/", "sk-secret"}));
    answer = ask(*model, shop(), "one item", options);
  }
  [[nodiscard]] Json body(std::size_t which = 0) const {
    return must(parse_json(requests.at(which).substr(requests.at(which).find("\r\n\r\n"))));
  }
  void expect_answer() const {
    const Answer got = must(answer);
    CHECK(got.predicate.to_text() == "items = 1");
    CHECK(
        has(got.provenance.to_json(),
            R"("model":"big-2027","promptVersion":"structured-1","attemptCount":1,"inputTokens":30,"outputTokens":7)"));
  }

  std::vector<std::string> requests;
  Result<Answer> answer = Error{};
};

Result<Answer> ask_program(const std::string& command, AskOptions options = {}) {
  options.retries = 0;
  return ask(*must(open_model("exec:" + command)), shop(), "one item; $(exit)", options);
}

}  // namespace

TEST_CASE("openai-chat asks for strict output and no storage", "[intent]") {
  const Exchange exchange{"openai-chat", {completion()}};
  exchange.expect_answer();
  CHECK(exchange.requests[0].starts_with("POST /v1/chat/completions "));
  CHECK(has(exchange.requests[0], "Authorization: Bearer sk-secret\r\n"));
  const Json body = exchange.body();
  CHECK((body["model"].text == "big" && body["store"].text == "false"));
  CHECK(body["response_format"]["json_schema"]["strict"].is_true());
  CHECK(body["messages"].items.at(1)["content"].text == "The sentence: one item");
}

TEST_CASE("openai reads the message among a response's items", "[intent]") {
  const Exchange exchange{"openai",
                          {ok(fmt::format(R"("status": "completed", "error": null,
      "output": [{{"type": "reasoning", "content": [{{"type": "reasoning_text", "text": "hm"}}]}},
                 {{"type": "message", "content": [{{"type": "output_text", "text": {}}}]}}],
      "usage": {{"input_tokens": 30, "output_tokens": 7}})",
                                          one_item))}};
  exchange.expect_answer();
  CHECK(exchange.requests[0].starts_with("POST /v1/responses "));
  const Json body = exchange.body();
  CHECK((body["store"].text == "false" && body["text"]["format"]["type"].text == "json_schema"));
  CHECK(body["text"]["format"]["schema"]["type"].text == "object");
}

TEST_CASE("anthropic gets a schema without recursion, and its cached tokens count", "[intent]") {
  const Exchange exchange{"anthropic",
                          {ok(fmt::format(R"("stop_reason": "end_turn",
      "content": [{{"type": "thinking", "thinking": "items = 2"}}, {{"type": "text", "text": {}}}],
      "usage": {{"input_tokens": 5, "cache_read_input_tokens": 15, "cache_creation_input_tokens": 10, "output_tokens": 7}})",
                                          one_item))}};
  exchange.expect_answer();
  CHECK(exchange.requests[0].starts_with("POST /v1/messages "));
  CHECK((has(exchange.requests[0], "x-api-key: sk-secret\r\n") && has(exchange.requests[0], "anthropic-version: ")));
  const Json body = exchange.body();
  CHECK((has(body["system"].text, "The fields") && body["messages"].items.size() == 1 &&
         body.find("max_tokens") != nullptr));
  CHECK(body["output_config"]["format"]["schema"]["$defs"].find("group4") != nullptr);
}

TEST_CASE("ollama is told not to cut the prompt", "[intent]") {
  const Exchange exchange{"ollama",
                          {ok(fmt::format(R"("message": {{"content": {}}}, "done": true, "done_reason": "stop",
      "prompt_eval_count": 30, "eval_count": 7)",
                                          one_item))}};
  exchange.expect_answer();
  CHECK(exchange.requests[0].starts_with("POST /api/chat "));
  const Json body = exchange.body();
  for (const char* feature : {"stream", "truncate", "shift"}) CHECK(body[feature].text == "false");
  CHECK((body["options"]["num_ctx"].text == "8192" && body["format"]["type"].text == "object"));
}

TEST_CASE("each way that a provider can fail is named, and is not sent again", "[intent]") {
  const std::vector<std::array<std::string, 4>> cases{
      {"openai-chat", completion(one_item, "length"), "cut-off", "cut off"},
      {"openai-chat", completion(one_item, "content_filter"), "model-refused", "content filter"},
      {"openai-chat", completion(R"(null, "refusal": "not today")"), "model-refused", "not today"},
      {"openai-chat", completion("null"), "no-rule", "no rule"},
      {"openai-chat", completion(R"("your key is sk-secret")"), "no-rule", "your key is [key]"},
      {"openai-chat", http_response(200, repeated("x", 3'000'000)), "too-large", "larger than 65536"},
      {"openai-chat", http_response(200, "<html>"), "model-unavailable", "no reply: <html>"},
      {"openai-chat", failure(401, R"({"message": "bad key sk\u002dsecret"})"), "model-unavailable",
       "status 401: bad key [key]"},
      {"openai-chat", http_response(307, "", "Location: /elsewhere\r\n"), "model-unavailable", "never followed"},
      {"openai-chat", failure(429, R"({"message": "pay up", "type": "insufficient_quota"})"), "model-unavailable",
       "pay up"},
      {"openai-chat", failure(429, "{}", "Retry-After: 3600\r\n"), "model-unavailable", "wait 3600 seconds"},
      {"openai-chat", failure(503, "{}", "Retry-After: Fri, 31 Dec 2100 23:59:59 GMT\r\n"), "model-unavailable",
       "asks to wait"},
      {"openai-chat", failure(500, "{}", "X-Should-Retry: false\r\n"), "model-unavailable", "status 500"},
      {"openai-chat", failure(400, R"({"message": "long", "code": "context_length_exceeded"})"), "too-large",
       "context"},
      {"openai", ok(R"("status": "incomplete", "output": [], "incomplete_details": {"reason": "max_output_tokens"})"),
       "cut-off", ""},
      {"openai", ok(R"("status": "incomplete", "output": [], "incomplete_details": {"reason": "content_filter"})"),
       "model-refused", ""},
      {"openai", ok(R"("output": [{"type": "message", "content": [{"type": "refusal", "refusal": "no"}]}])"),
       "model-refused", "no"},
      {"openai", ok(R"("status": "failed", "output": [], "error": {"message": "it broke"})"), "model-unavailable",
       "it broke"},
      {"anthropic", ok(R"("content": [{"type": "text", "text": "items = 1"}], "stop_reason": "max_tokens")"), "cut-off",
       ""},
      {"anthropic", ok(R"("content": [], "stop_reason": "model_context_window_exceeded")"), "too-large", ""},
      {"anthropic", ok(R"("content": [{"type": "text", "text": "items = 1"}], "stop_reason": "refusal")"),
       "model-refused", ""},
      {"anthropic", failure(400, R"({"message": "prompt is too long"})"), "too-large", "context"},
      {"ollama", ok(R"("message": {"content": "items = 1"}, "done": false)"), "cut-off", ""},
      {"ollama", ok(R"("message": {"content": "items = 1"}, "done": true, "done_reason": "length")"), "cut-off", ""},
      {"ollama", failure(404, R"("model 'big' not found")"), "model-unavailable", "model 'big' not found"},
  };
  for (const auto& [runner, response, code, words] : cases) {
    const Exchange exchange{runner, {response}};
    INFO(response.substr(0, 300) << report_of(exchange.answer));
    CHECK(code_of(exchange.answer) == code);
    CHECK(has(report_of(exchange.answer), words));
    CHECK(exchange.requests.size() == 1);
  }
}

TEST_CASE("a busy server is waited for, at no cost in attempts", "[intent]") {
  const std::string busy = failure(429, "{}", "Retry-After: 3600\r\nretry-after-ms: 5\r\n");
  Exchange{"openai-chat", {busy, failure(529, "{}"), completion()}}.expect_answer();
  Exchange{"openai-chat", {"", completion().substr(0, 90), completion()}}.expect_answer();
  CHECK(has(report_of(Exchange{"openai-chat", {""}}.answer), "no answer from"));
  const Exchange given_up{"openai-chat", {busy}};
  CHECK(has(report_of(given_up.answer), "status 429"));
  CHECK(given_up.requests.size() == 3);

  const auto started = std::chrono::steady_clock::now();
  Exchange{"openai-chat", {failure(429, "{}", "Retry-After: 1\r\n"), completion()}}.expect_answer();
  CHECK(std::chrono::steady_clock::now() - started >= 1s);
  const Exchange waiting{"openai-chat",
                         {failure(429, "{}", "Retry-After: 100\r\n")},
                         {.interrupt = {{}, std::chrono::steady_clock::now() + 300ms}}};
  CHECK(code_of(waiting.answer) == "deadline-passed");
}

TEST_CASE("a server that refuses a schema or the storage flag is asked without it", "[intent]") {
  const Exchange exchange{"openai-chat",
                          {failure(400, R"({"message": "unknown name store"})"),
                           failure(400, R"({"message": "response_format is not supported"})"), completion()}};
  exchange.expect_answer();
  CHECK((exchange.body(1).find("store") == nullptr && exchange.body(1).find("response_format") != nullptr));
  CHECK(exchange.body(2).find("response_format") == nullptr);
  CHECK(Exchange{"openai", {failure(400, R"({"message": "store"})")}}.body(1)["store"].text == "false");
}

TEST_CASE("a silent server is left on a stop or a timeout", "[intent]") {
  std::stop_source stop;
  std::promise<void> answered;
  const std::shared_future<void> may_answer = answered.get_future();
  const Loopback silent([&](const std::string&) {
    stop.request_stop();
    may_answer.wait();
    return completion();
  });
  const auto model = must(open_model("openai-chat:big", {silent.url, ""}));
  CHECK(code_of(ask(*model, shop(), "one item", {.interrupt = {stop.get_token()}})) == "stopped");
  CHECK(has(report_of(ask(*model, shop(), "one item", {.timeout = 50ms})), "timed out"));
  answered.set_value();
}

TEST_CASE("exec gives the program the prompt and takes its output", "[intent]") {
  const TemporaryFolder folder;
  const std::string script =
      folder.write("my model.sh", "#!/bin/sh\ngrep -qF 'one item; $(exit)' && echo '{\"items\": 1}'\n");
  std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  CHECK(must(ask_program(script)).predicate.to_text() == "items = 1");
  CHECK(must(ask_program("sleep 60 & echo items = 1")).provenance.model == "exec:sleep");
  CHECK(must(ask_program("KEY=secret echo items = 1")).provenance.model == "exec:sh");
  CHECK(has(report_of(ask_program("echo items = 1; echo out of memory >&2; exit 4")), "status 4: out of memory"));
  CHECK(has(report_of(ask_program(folder.write("plain.txt", ""))), "Permission denied"));
  CHECK(code_of(ask_program("yes")) == "too-large");
  CHECK(has(report_of(ask_program("sleep 600", {.timeout = 100ms})), "no reply within 0.1 seconds"));
  CHECK(code_of(ask_program("sleep 600", {.interrupt = {{}, std::chrono::steady_clock::now() + 100ms}})) ==
        "deadline-passed");
  CHECK(code_of(open_model("gpt")) == "bad-usage");
}

}  // namespace stipule::testing
