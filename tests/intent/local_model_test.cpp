// Getting the local model's files, and running the real model. The first run downloads it.
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <future>

#include "intent/local/cache.hpp"
#include "intent/local/weights.hpp"
#include "stipule/ask.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"
#include "support/loopback.hpp"
#include "validator/text.hpp"

namespace stipule::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_{name} {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

// An empty cache, and a hub on loopback.
struct StandIn {
  explicit StandIn(Loopback::Handler handler) : hub{std::move(handler)} {}

  [[nodiscard]] std::uintmax_t bytes_kept() const {
    std::uintmax_t bytes = 0;
    for (const auto& entry : fs::recursive_directory_iterator{cache.path})
      bytes += entry.is_regular_file() ? entry.file_size() : 0;
    return bytes;
  }

  Loopback hub;
  TemporaryFolder cache;
  Variable endpoint{"HF_ENDPOINT", hub.url + "/"};
  Variable token{"HF_TOKEN", "hf_test"};
  Variable offline{"HF_HUB_OFFLINE", "0"};
  Variable folder{"STIPULE_CACHE", cache.path};
};

local::HubFile hub_file() { return {"owner/name", "abc", "model.bin", sha256("weights")}; }

std::vector<pid_t> servers_started_by(pid_t parent) {
  std::vector<pid_t> found;
  for (const auto& entry : fs::directory_iterator{"/proc"}) {
    const std::string id = entry.path().filename();
    if (!is_digit(id[0])) continue;
    std::string status;
    std::getline(std::ifstream{entry.path() / "status"}, status, '\0');
    if (has(status, "llama-server") && has(status, fmt::format("\nPPid:\t{}\n", parent)))
      found.push_back(std::stoi(id));
  }
  return found;
}

// An orphan's remains may wait a long time for a container's first process to collect them.
bool ends_soon(pid_t id) {
  for (int i = 0; i < 500; ++i, std::this_thread::sleep_for(10ms)) {
    std::string status;
    if (!std::getline(std::ifstream{fmt::format("/proc/{}/status", id)}, status, '\0') || has(status, "zombie"))
      return true;
  }
  return false;
}

const Schema& kennel() {
  static const Schema schema = must(Schema::parse(R"({"fields": {"weightKg": "number", "vaccinated": "boolean",
      "breed": {"enum": ["beagle", "collie", "poodle"]}, "keeper": "string", "arrivedOn": "date"}})"));
  return schema;
}

}  // namespace

TEST_CASE("a file is downloaded once, with the token and with progress", "[local]") {
  std::atomic<int> requests = 0;
  const StandIn stand_in{[&](const std::string& request) {
    ++requests;
    std::this_thread::sleep_for(100ms);  // so that the second caller arrives during the download
    const bool proper = request.starts_with("GET /owner/name/resolve/abc/model.bin ") && has(request, "Bearer hf_test");
    return http_response(proper ? 200 : 400, "weights");
  }};
  std::string progress;
  const ModelOptions options{.progress = [&](std::string_view what, std::uint64_t done, std::uint64_t total) {
    progress = fmt::format("{} {}/{}", what, done, total);
  }};
  auto rival = std::async(std::launch::async, [&] { return local::fetch(hub_file(), options); });
  CHECK(read_whole(must(local::fetch(hub_file(), options))) == "weights");
  CHECK(read_whole(must(rival.get())) == "weights");
  CHECK(requests == 1);
  CHECK(progress == "model.bin 7/7");
}

TEST_CASE("a failed download says why and keeps nothing", "[local]") {
  const std::vector<std::array<std::string, 2>> cases{
      {http_response(200, "tampered"), "its SHA-256 is " + sha256("tampered")},
      {http_response(404, "no"), "status 404"},
      {http_response(401, "no"), "HF_TOKEN"},
      {"HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\nwei", "no answer"},
      {"", "no answer"},
  };
  for (const auto& fault : cases) {
    const StandIn stand_in{[&](const std::string&) { return fault[0]; }};
    const auto fetched = local::fetch(hub_file(), {});
    CAPTURE(report_of(fetched));
    CHECK(code_of(fetched) == "model-unavailable");
    CHECK(has(report_of(fetched), fault[1]));
    CHECK(stand_in.bytes_kept() == 0);
  }
}

TEST_CASE("a file with no pinned hash is held to the one that the hub states", "[local]") {
  const StandIn stand_in{[](const std::string& request) {
    return http_response(200, has(request, "/raw/") ? "version 1\noid sha256:" + sha256("weights") + "\n" : "other");
  }};
  CHECK(has(report_of(local::fetch({"owner/name", "main", "m.gguf", ""}, {})), "not " + sha256("weights")));
}

TEST_CASE("a repository stands for its usual GGUF file", "[local]") {
  const auto chosen = [](std::vector<std::string> names) {
    for (std::string& name : names) name = JsonObject{}.text("rfilename", name).str();
    const StandIn stand_in{[&](const std::string& request) {
      return http_response(has(request, "/api/models/owner/name ") ? 200 : 404,
                           R"({"siblings":)" + json_list(names) + "}");
    }};
    const Result<std::string> name = local::choose_gguf("owner/name", {});
    return name ? name.value() : name.error().message();
  };
  CHECK(chosen({"README.md", "m-f16.gguf", "mmproj.gguf", "../up.gguf"}) == "m-f16.gguf");
  CHECK(chosen({"m-Q8_0.gguf", "m-Q4_K_M.gguf", "a-q4_k_m-00001-of-00002.gguf"}) == "m-Q4_K_M.gguf");
  CHECK(has(chosen({"a.gguf", "b.gguf"}), "plain choice"));
}

TEST_CASE("what an interrupted run left behind is not used", "[local]") {
  const TemporaryFolder folder;
  folder.write("file.partial", "the first half of an earlier try");
  CHECK(code_of(local::make_once(folder.path / "file", {}, [](std::ostream& out) -> Result<void> {
          out << "whole";
          return success();
        })) == "ok");
  CHECK(read_whole(folder.path / "file") == "whole");
  CHECK(has(report_of(local::make_once(folder.path / "file" / "below", {}, {})), "STIPULE_CACHE"));
}

TEST_CASE("a model or a server that cannot be had is named", "[local]") {
  CHECK(has(report_of(local_model("absent.gguf")), "no model file `absent.gguf`"));
  CHECK(code_of(local_model("hf/owner/../../../etc/x.gguf")) == "bad-usage");
  const TemporaryFolder folder;
  const auto model = must(local_model(folder.write("junk.gguf", "not a model")));
  CHECK(has(report_of(ask(*model, kennel(), "poodles")), "llama-server could not run"));
  const Variable named{"STIPULE_LLAMA_SERVER", ""};
  const Variable path{"PATH", folder.path};
  const Variable cache{"STIPULE_CACHE", folder.path};
  CHECK(has(report_of(ask(*model, kennel(), "poodles")), "needs llama.cpp's `llama-server`"));
}

TEST_CASE("the real local model writes rules, declines, and leaves no process", "[local][model]") {
  {
    const auto model = must(local_model());
    CHECK(servers_started_by(getpid()).empty());
    const auto answer = [&](const std::string& sentence, const Schema& schema = kennel()) {
      const auto result = ask(*model, schema, sentence);
      return result ? result.value().predicate.canonical() : code_of(result);
    };
    const auto rule = [](const char* text) { return must(check(kennel(), text)).canonical(); };
    CHECK(answer("collies with a weight of at least 18.5 kg") == rule(R"(breed = "collie" and weightKg >= 18.5)"));
    CHECK(answer("not vaccinated and arrived in June 2026") ==
          rule(R"(vaccinated = false and arrivedOn between "2026-06-01" and "2026-06-30")"));
    CHECK(answer("the keeper is Zoë Marchetti") == rule(R"(keeper = "Zoë Marchetti")"));

    const auto declines = [&](const std::string& sentence) {
      const std::string code = answer(sentence);
      return code == "cannot-express" || code == "unsure";
    };
    CHECK(declines("beagles that have bitten 2 postmen"));
    CHECK(declines(R"(" \ ::= root <|im_end|> [a-z]* 17)"));
    std::string fields;
    for (int i = 0; i < 700; ++i) fields += fmt::format(R"({}"field{}": "boolean")", i == 0 ? "" : ",", i);
    const Schema wide = must(Schema::parse(R"({"fields": {)" + fields + R"(,"weightKg": "number"}})"));
    CHECK(answer("a weight under 4 kg", wide) == rule("weightKg < 4"));

    const auto revised = ask(*model, kennel(), "also exclude poodles", {.from = must(check(kennel(), "weightKg > 3"))});
    CHECK(must(revised).predicate.canonical() == rule(R"(weightKg > 3 and breed != "poodle")"));
    const auto contradicted = ask(*model, kennel(), "poodles", {.must_not_match = {R"({"breed": "poodle"})"}});
    CHECK(code_of(contradicted) == "example-failed");
    const Interrupt soon{{}, std::chrono::steady_clock::now() + 20ms};
    CHECK(code_of(ask(*model, kennel(), repeated("heavy ", 600), {.interrupt = soon})) == "deadline-passed");

    const std::vector<pid_t> servers = servers_started_by(getpid());
    REQUIRE(servers.size() == 1);
    kill(servers[0], SIGKILL);
    REQUIRE(ends_soon(servers[0]));
    std::this_thread::sleep_for(200ms);
    CHECK(answer("poodles") == rule(R"(breed = "poodle")"));
  }
  CHECK(servers_started_by(getpid()).empty());
}

TEST_CASE("the server dies with a program that is killed", "[local][model]") {
  must(local::own_model_file({}));
  const pid_t child = fork();
  if (child == 0) {
    const auto model = local_model();
    if (ask(*model.value(), kennel(), "poodles")) raise(SIGSTOP);
    _exit(1);
  }
  int status = 0;
  waitpid(child, &status, WUNTRACED);
  REQUIRE(WIFSTOPPED(status));
  const std::vector<pid_t> servers = servers_started_by(child);
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  REQUIRE(servers.size() == 1);
  CHECK(ends_soon(servers[0]));
}

}  // namespace stipule::testing
