#include <fmt/core.h>

#include "intent/runners.hpp"
#include "stipule/ask.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"
#include "support/loopback.hpp"

namespace stipule::testing {
namespace {

using namespace std::chrono_literals;

std::string completion(std::string_view message, std::string_view finish = "stop") {
  return http_response(
      200, fmt::format(R"({{"model": "big-2027", "choices": [{{"message": {}, "finish_reason": "{}"}}]}})", message,
                       finish));
}

Result<Answer> ask_server(const std::string& url, std::chrono::milliseconds timeout = 30s) {
  return ask(*openai_chat_model({url + "/v1/", "big", "sk-secret"}), shop(), "one \"item\"",
             {.retries = 0, .timeout = timeout});
}

Result<Answer> ask_program(const std::string& command, std::chrono::milliseconds timeout = 30s) {
  return ask(*must(open_model("exec:" + command)), shop(), "one item; $(exit 9)", {.retries = 0, .timeout = timeout});
}

}  // namespace

TEST_CASE("openai-chat sends the conversation and reads the reply", "[intent]") {
  std::string seen;
  {
    const Loopback server([&](const std::string& request) {
      seen = request;
      return completion(R"({"content": "{\"items\": 1}", "refusal": null})");
    });
    const Answer answer = must(ask_server(server.url));
    CHECK(answer.predicate.to_text() == "items = 1");
    CHECK(answer.provenance.model == "big-2027");
  }
  CHECK(seen.starts_with("POST /v1/chat/completions "));
  CHECK(has(seen, "Authorization: Bearer sk-secret\r\n"));
  const Json body = must(parse_json(seen.substr(seen.find("\r\n\r\n"))));
  CHECK(body["model"].text == "big");
  CHECK(body["messages"].items.at(1)["content"].text == "The sentence: one \"item\"");
}

TEST_CASE("openai-chat names each way that a server can fail", "[intent]") {
  const std::vector<std::array<std::string, 3>> cases{
      {completion(R"({"content": "items = 1"})", "length"), "cut-off", "cut off"},
      {completion(R"({"content": null, "refusal": "not today"})"), "cannot-express", "not today"},
      {completion(R"({"content": null})"), "no-rule", "no rule"},
      {http_response(200, repeated("x", 3'000'000)), "too-large", "larger than 65536"},
      {http_response(200, "<html>"), "model-unavailable", "not a chat completion"},
      {http_response(401, R"({"error": {"message": "bad key sk-secret"}})"), "model-unavailable",
       "status 401: bad key [key]"},
      {http_response(307, "", "Location: /elsewhere\r\n"), "model-unavailable", "status 307"},
      {completion(R"({"content": "items = 1"})").substr(0, 90), "model-unavailable", "no answer from"},
  };
  for (const auto& test : cases) {
    const Loopback server([&](const std::string&) { return test[0]; });
    const auto result = ask_server(server.url);
    INFO(report_of(result));
    CHECK(code_of(result) == test[1]);
    CHECK(has(report_of(result), test[2]));
  }
  const Loopback slow([](const std::string&) {
    std::this_thread::sleep_for(300ms);
    return completion(R"({"content": "items = 1"})");
  });
  CHECK(has(report_of(ask_server(slow.url, 50ms)), "timed out"));
}

TEST_CASE("exec gives the program the prompt and takes its output", "[intent]") {
  const TemporaryFolder folder;
  const std::string script =
      folder.write("my model.sh", "#!/bin/sh\ngrep -qF 'one item; $(exit 9)' && echo '{\"items\": 1}'\n");
  std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  CHECK(must(ask_program(script)).predicate.to_text() == "items = 1");
  CHECK(must(ask_program("sleep 60 & echo items = 1")).predicate.to_text() == "items = 1");
  CHECK(has(report_of(ask_program("echo items = 1; echo out of memory >&2; exit 4")), "status 4: out of memory"));
  CHECK(has(report_of(ask_program(folder.write("plain.txt", ""))), "Permission denied"));
  CHECK(code_of(ask_program("yes")) == "too-large");
  CHECK(has(report_of(ask_program("sleep 60", 100ms)), "no reply within 0.1 seconds"));
  CHECK(code_of(open_model("gpt")) == "bad-usage");
}

}  // namespace stipule::testing
