// What a caller can add to a question: examples, a rule to revise, hidden fields, redaction, a cache, limits in time.
#include <atomic>
#include <future>
#include <thread>

#include "stipule/ask.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"
#include "validator/text.hpp"

namespace stipule::testing {
namespace {

using namespace std::chrono_literals;

std::string all_sent(const ScriptedModel& model) {
  std::string sent;
  for (const Message& message : model.conversations().back()) {
    if (message.role != Message::Role::assistant) sent += message.text;
  }
  return sent;
}

std::string without_addresses(std::string_view text) {
  std::string redacted{text};
  for (std::size_t at = 0; (at = redacted.find("kim@example.com")) != std::string::npos;)
    redacted.replace(at, 15, "[address]");
  return redacted;
}

// Replies when it is let go, or gives up when it is interrupted.
class WaitingModel : public Model {
 public:
  [[nodiscard]] std::string name() const override { return "waiting"; }
  Result<Reply> complete(const Request& request) override {
    ++calls;
    while (!let_go) STIPULE_CHECK(request.interrupt.sleep(1ms));
    return Reply{.text = "paid = true"};
  }
  void await_calls(int count) const {
    while (calls < count) std::this_thread::sleep_for(1ms);
  }

  std::atomic<int> calls = 0;
  std::atomic<bool> let_go = false;
};

}  // namespace

TEST_CASE("a record that the rule gets wrong goes back to the model", "[intent]") {
  const AskOptions options{.must_match = {R"({"total": 50, "user": {"age": 7}})"},
                           .must_not_match = {R"({"total": 49})"}};
  ScriptedModel model({{"total > 50"}, {"total <= 50"}, {"total >= 50"}});
  CHECK(must(ask(model, shop(), "50 upward", options)).predicate.to_text() == "total >= 50");
  CHECK(has(all_sent(model), R"(must match, but misses, this record: {"total":50,"user.age":7})"));
  CHECK(has(all_sent(model), R"(must not match, but matches, this record: {"total":49})"));
}

TEST_CASE("a fault in the examples is the caller's, and is not retried", "[intent]") {
  ScriptedModel model({{"total > 50"}, {"total > 50"}});
  CHECK(code_of(ask(model, shop(), "over 50", {.must_match = {"{"}})) == "bad-record");
  CHECK(code_of(ask(model, shop(), "over 50", {.must_match = {"{}"}, .must_not_match = {"{}"}})) == "bad-usage");
  CHECK(has(report_of(ask(model, shop(), "over 50", {.scope = rule("paid = true"), .must_match = {"{}"}})),
            "outside the scope"));
  CHECK(
      has(report_of(ask(model, shop(), "over 50", {.must_not_match = {R"({"totl": 1})"}})), "no field of the schema"));
  CHECK(model.conversations().empty());
  CHECK(code_of(ask(model, shop(), "over 50", {.must_match = {R"({"total": "51"})"}})) == "bad-record");
  CHECK(model.conversations().size() == 1);
}

TEST_CASE("a field that is not allowed is in no prompt, no feedback and no rule", "[intent]") {
  ScriptedModel model(
      {{"unit_price = 1 and regio = 'EU'"}, {"tier = 'gold'"}, {"nonsense {"}, {"user.age > 30"}, {"user.age >= 30"}});
  const Answer answer = must(ask(model, shop(), "30 upward",
                                 {.retries = 4,
                                  .scope = rule("tier = 'gold'"),
                                  .allowed_fields = {{"total", "user"}},
                                  .must_match = {R"({"tier": "gold", "name": "Kim", "user": {"age": 30}})"}}));
  CHECK(answer.predicate.to_text() == R"(tier = "gold" and user.age >= 30)");
  CHECK(answer.provenance.schema_hash == shop().hash());
  for (const char* hidden : {"unit price", "region", "gold", "Kim", "APAC"}) CHECK_FALSE(has(all_sent(model), hidden));
  CHECK(has(all_sent(model), "unknown field `tier`"));
  CHECK(has(report_of(ask(model, shop(), "x", {.allowed_fields = {{"totl"}}})), "did you mean `total`?"));
  CHECK(code_of(ask(model, shop(), "x", {.allowed_fields = std::vector<std::string>{}})) == "bad-usage");
  CHECK(code_of(ask(model, shop(), "x", {.from = rule("paid = true"), .allowed_fields = {{"total"}}})) == "bad-usage");
}

TEST_CASE("a revision is shown the old rule and records it", "[intent]") {
  ScriptedModel model({{"not tags contains 'staff'"}, {"total > 50 and not tags contains 'staff'"}});
  const Answer answer = must(ask(model, shop(), "also exclude staff", {.from = rule("total > 50")}));
  CHECK(has(model.conversations()[0][1].text, "total > 50"));
  CHECK(answer.provenance.attempt_count == 2);
  CHECK(answer.provenance.revised_from == rule("total > 50").hash());

  ScriptedModel scoped({{"total > 60"}, {"total > 60"}});
  const AskOptions options{.from = rule("name = 'acme' and total > 50"), .scope = rule("name = 'acme'")};
  CHECK(must(ask(scoped, shop(), "raise it to 60", options)).predicate.to_text() == R"(name = "acme" and total > 60)");
  CHECK_FALSE(has(all_sent(scoped), "acme"));
  CHECK(has(report_of(ask(scoped, shop(), "over 60", {.scope = rule("total < 10")})), "can never match"));
}

TEST_CASE("what is redacted reaches neither the model nor the provenance", "[intent]") {
  AskOptions options{
      .must_match = {R"({"total": 50, "name": "kim@example.com"})"}, .redact = without_addresses, .keep_intent = true};
  ScriptedModel model({{"total > 50"}, {"total >= 50"}});
  const Answer answer = must(ask(model, shop(), "tell kim@example.com when it is 50 upward", options));
  CHECK(answer.provenance.intent_hash == sha256("tell [address] when it is 50 upward"));
  CHECK_FALSE(has(all_sent(model) + answer.to_json(), "kim@"));

  options.must_match.clear();
  ScriptedModel literal({{"name = '[address]'"}});
  CHECK(has(report_of(ask(literal, shop(), "the address is kim@example.com", options)), "was redacted"));
  ScriptedModel dropping({{"total > 50"}});
  options.retries = 0;
  CHECK(code_of(ask(dropping, shop(), "over 50 from kim@example.com", options)) == "left-out");
  options.from = rule("name = 'kim@example.com'");
  CHECK(code_of(ask(literal, shop(), "also paid", options)) == "bad-usage");
}

TEST_CASE("the cache answers the same question only, and its hits are checked", "[intent]") {
  const TemporaryFolder folder;
  const auto caches = std::array{memory_cache(), must(folder_cache(folder.path / "answers"))};
  const Bindings monday{must(parse_instant("2027-03-01T10:00:00Z"))};
  for (const auto& cache : caches) {
    const auto is_hit = [&](const std::string& sentence, AskOptions options, const Schema& schema = shop()) {
      options.cache = cache.get();
      if (!options.bindings.now) options.bindings = monday;
      ScriptedModel model({{.text = "total > 50 and paid = true", .model = "big", .usage = Usage{9, 2}}});
      const Result<Answer> answer = ask(model, schema, sentence, options);
      if (answer) {
        CHECK(answer.value().provenance.model == "big");
        CHECK(answer.value().provenance.cached == model.conversations().empty());
        CHECK(answer.value().provenance.usage.has_value() != model.conversations().empty());
      }
      return model.conversations().empty();
    };
    CHECK_FALSE(is_hit("paid, over 50", {}));
    CHECK(is_hit("paid, over 50", {.keep_intent = true}));
    CHECK_FALSE(is_hit("paid and over 50", {}));
    CHECK_FALSE(is_hit("paid, over 50", {.from = rule("paid = true")}));
    CHECK_FALSE(is_hit("paid, over 50", {.allowed_fields = {{"total", "paid"}}}));
    CHECK_FALSE(is_hit("paid, over 50", {.must_not_match = {"{}"}}));
    CHECK_FALSE(is_hit("paid, over 50", {.bindings = {must(parse_instant("2027-03-02T10:00:00Z"))}}));
    CHECK_FALSE(is_hit("paid, over 50", {.limits = {.operators = 1}}));
    CHECK_FALSE(
        is_hit("paid, over 50", {}, must(Schema::parse(R"({"fields": {"total": "integer", "paid": "boolean"}})"))));

    for (const auto& entry : std::filesystem::directory_iterator{folder.path / "answers"}) {
      CHECK_FALSE(has(read_whole(entry.path()), "over"));
      folder.write("answers/" + entry.path().filename().string(), R"({"rule": {"total": {"$gt": 5}}})");
    }
    CHECK(is_hit("paid, over 50", {}) == (cache == caches[0]));
  }
  const auto small = memory_cache(1);
  small->put("a", "1");
  small->put("b", "2");
  CHECK((!small->get("a") && small->get("b") == "2"));
}

TEST_CASE("a stop or a deadline ends the call and is no attempt", "[intent]") {
  WaitingModel model;
  std::stop_source stop;
  auto asked =
      std::async(std::launch::async, [&] { return ask(model, shop(), "paid", {.interrupt = {stop.get_token()}}); });
  model.await_calls(1);
  stop.request_stop();
  const Error error = asked.get().error();
  CHECK((error.diagnostics.size() == 1 && error.code() == Code::stopped && error.diagnostics[0].attempt == 0));
  CHECK(code_of(ask(model, shop(), "paid", {.interrupt = {stop.get_token()}})) == "stopped");
  CHECK(model.calls == 1);
  CHECK(code_of(ask(model, shop(), "paid", {.interrupt = {{}, std::chrono::steady_clock::now() + 30ms}})) ==
        "deadline-passed");
}

TEST_CASE("the cap holds back further calls until one ends", "[intent]") {
  WaitingModel model;
  CallCap cap{2};
  const auto start = [&] {
    return std::async(std::launch::async, [&] { return ask(model, shop(), "paid", {.cap = &cap}); });
  };
  std::array running{start(), start(), start()};
  model.await_calls(2);
  const Interrupt soon{{}, std::chrono::steady_clock::now() + 50ms};
  CHECK(code_of(ask(model, shop(), "paid", {.interrupt = soon, .cap = &cap})) == "deadline-passed");
  CHECK(model.calls == 2);
  model.let_go = true;
  for (auto& each : running) CHECK(code_of(each.get()) == "ok");
}

TEST_CASE("the transcript has every attempt, and the provenance their sum", "[intent]") {
  ScriptedModel model({{.text = "totl > 5", .usage = Usage{100, 5}}, {.text = "total > 5", .usage = Usage{150, 6}}});
  const Transcript transcript = ask_with_transcript(model, shop(), "over 5");
  REQUIRE(transcript.attempts.size() == 2);
  CHECK(transcript.attempts[0].sent.size() == 2);
  CHECK(transcript.attempts[0].faults.at(0).code == Code::unknown_field);
  CHECK(has(transcript.attempts[1].sent.at(0).text, "did you mean"));
  CHECK(must(parse_json(to_json(transcript.attempts[1])))["reply"].text == "total > 5");
  CHECK(has(transcript.answer.value().provenance.to_json(), R"("inputTokens":250,"outputTokens":11)"));
}

}  // namespace stipule::testing
