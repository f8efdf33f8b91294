// A real chat model under real llama.cpp and Ollama servers. It is too small to be right reliably, so these tests hold
// the servers to the protocol: the form is enforced, tokens are counted, and a long prompt is refused and never cut.
#include <fmt/core.h>

#include <cstring>
#include <fstream>
#include <thread>

#include "intent/local/adapter.hpp"
#include "intent/local/merge.hpp"
#include "intent/local/server.hpp"
#include "intent/local/weights.hpp"
#include "intent/prompts/structured.hpp"
#include "stipule/ask.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"

namespace stipule::testing {
namespace {

using namespace std::chrono_literals;

// The local model's base, as its makers trained it: merged with an adapter of zeros.
std::string write_chat_model(const TemporaryFolder& folder) {
  std::string adapter{local::adapter_bytes()};
  std::uint64_t header = 0;
  std::memcpy(&header, adapter.data(), sizeof header);
  std::fill(adapter.begin() + static_cast<std::ptrdiff_t>(sizeof header + header), adapter.end(), '\0');
  std::ofstream out{folder.path / "chat.gguf", std::ios::binary};
  REQUIRE(code_of(local::merge_to_gguf(must(local::base_model_folder({})), adapter, {}, out)) == "ok");
  return folder.path / "chat.gguf";
}

void check_protocol(Model& model) {
  const Schema schema = must(Schema::parse(R"({"fields": {"pages": "integer"}})"));
  const Transcript transcript =
      ask_with_transcript(model, schema, "pages is at least 300", {.retries = 0, .timeout = 10min});
  INFO(report_of(transcript.answer));
  REQUIRE(transcript.attempts.size() == 1);
  const Reply& reply = transcript.attempts[0].reply;
  INFO(reply.text);
  CHECK(code_of(from_structured(schema, must(parse_json(reply.text)))) == "ok");
  const Usage usage = reply.usage.value_or(Usage{});
  CHECK((usage.input_tokens > 500 && usage.output_tokens > 5));

  const std::string long_description = repeated("7 ", 12'000);
  const Schema huge =
      must(Schema::parse(R"({"fields": {"a": {"kind": "string", "description": ")" + long_description + "\"}}}"));
  CHECK(has(report_of(ask(model, huge, "a is x")), "does not fit the model's context"));
}

}  // namespace

TEST_CASE("a chat model answers under llama.cpp and under Ollama", "[servers]") {
  const TemporaryFolder folder;
  const std::string file = write_chat_model(folder);
  check_protocol(*must(open_model("local:" + file)));

  const std::string installed = STIPULE_SOURCE "/.cache/ollama/bin/ollama";
  const std::string program = std::filesystem::exists(installed) ? installed : "ollama";
  const std::string address = fmt::format("127.0.0.1:{}", must(local::free_port()));
  const std::vector<std::string> variables{"OLLAMA_HOST=" + address, "OLLAMA_NO_CLOUD=1",
                                           "HOME=" + folder.path.string(), "OLLAMA_MODELS=" + folder.path.string()};
  const auto server = must(Process::start({{program, "serve"}, variables}));
  for (int i = 0; i < 600 && !run_program({{program, "list"}, variables}, 4096, 1min, {}); ++i)
    std::this_thread::sleep_for(100ms);
  const std::string recipe = folder.write("Modelfile", "FROM " + file + R"(
PARAMETER num_thread 1
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
)");
  must(run_program({{program, "create", "chat", "-f", recipe}, variables}, 65536, 10min, {}));
  check_protocol(*must(open_model("ollama:chat", {address})));
  CHECK(has(report_of(ask(*must(open_model("ollama:absent", {address})), shop(), "paid")), "not found"));
}

}  // namespace stipule::testing
