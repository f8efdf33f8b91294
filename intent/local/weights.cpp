#include "intent/local/weights.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <memory>

#include "intent/local/adapter.hpp"
#include "intent/local/cache.hpp"
#include "intent/local/merge.hpp"
#include "intent/runners/http.hpp"
#include "intent/runners/process.hpp"
#include "validator/json.hpp"
#include "validator/text.hpp"

namespace stipule::local {
namespace {

namespace fs = std::filesystem;

// train/__main__.py pins the same revision.
constexpr const char* base_repository = "HuggingFaceTB/SmolLM2-360M-Instruct";
constexpr const char* base_revision = "a10cc1512eabd3dde888204e902eca88bddb4951";
constexpr auto base_files = std::to_array<std::pair<const char*, const char*>>({
    {"config.json", "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee"},
    {"tokenizer.json", "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"},
    {"model.safetensors", "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e"},
});

class RunningHash {
 public:
  RunningHash() { EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr); }
  void add(std::string_view bytes) { EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()); }
  std::string finish() {
    std::array<unsigned char, 32> digest{};
    EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr);
    return fmt::format("{:02x}", fmt::join(digest, ""));
  }

 private:
  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

bool is_offline() { return RE2::FullMatch(environment("HF_HUB_OFFLINE"), "(?i)1|on|yes|true"); }

std::string path_of(const HubFile& file, std::string_view view) {
  return fmt::format("{}/{}/{}/{}", file.repository, view, file.revision, file.name);
}

HttpRequest hub_request(const std::string& path, const Interrupt& interrupt) {
  std::string hub = environment("HF_ENDPOINT", "https://huggingface.co");
  while (hub.ends_with('/')) hub.pop_back();
  HttpRequest request{.url = hub + "/" + path, .interrupt = interrupt};
  if (const std::string token = environment("HF_TOKEN"); !token.empty())
    request.headers.push_back("Authorization: Bearer " + token);
  return request;
}

// The raw view of a large file is a short pointer that holds its hash. Some mirrors do not serve that view.
std::string stated_hash(const HubFile& file, const Interrupt& interrupt) {
  const Result<HttpResponse> pointer = send(hub_request(path_of(file, "raw"), interrupt));
  std::string hash;
  if (pointer && pointer.value().status == 200)
    RE2::PartialMatch(pointer.value().body, R"(\noid sha256:([0-9a-f]{64}))", &hash);
  return hash;
}

Result<void> download(const HubFile& file, const ModelOptions& options, const Interrupt& interrupt, std::ostream& out) {
  const auto failure = [&](const std::string& cause, std::string help) {
    return Error{Code::model_unavailable,
                 fmt::format("cannot download {} of {}: {}", ticked(file.name), ticked(file.repository), cause),
                 std::move(help)};
  };
  if (is_offline()) return failure("HF_HUB_OFFLINE is set", "unset it for the first use");
  const std::string expected = file.sha256.empty() ? stated_hash(file, interrupt) : file.sha256;
  RunningHash hash;
  std::uint64_t done = 0;
  HttpRequest request = hub_request(path_of(file, "resolve"), interrupt);
  request.sink = [&](std::string_view piece, std::uint64_t total) {
    hash.add(piece);
    done += piece.size();
    if (options.progress) options.progress(file.name, done, total);
    return static_cast<bool>(out << piece);
  };
  const Result<HttpResponse> response = send(request);
  STIPULE_CHECK(interrupt.check());
  if (!response)
    return failure(response.error().message(), "the first use needs the network; HF_ENDPOINT names a mirror");
  if (const long status = response.value().status; status != 200) {
    return failure(fmt::format("{} answered with status {}", public_url(request.url), status),
                   status == 401 || status == 403 ? "check the name; a private or gated model needs HF_TOKEN" : "");
  }
  if (const std::string actual = hash.finish(); !expected.empty() && actual != expected) {
    return failure(fmt::format("its SHA-256 is {}, not {}", actual, expected),
                   "nothing was kept; try again, or check HF_ENDPOINT");
  }
  return success();
}

}  // namespace

Result<fs::path> fetch(const HubFile& file, const ModelOptions& options, const Interrupt& interrupt) {
  STIPULE_TRY(const fs::path cache, cache_folder());
  const fs::path path = cache / "models" / file.repository / file.revision / file.name;
  STIPULE_CHECK(make_once(path, interrupt, [&](std::ostream& out) { return download(file, options, interrupt, out); }));
  return path;
}

Result<std::string> choose_gguf(const std::string& repository, const Interrupt& interrupt) {
  STIPULE_TRY(const fs::path cache, cache_folder());
  std::vector<std::string> names;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator{cache / "models" / repository / "main", absent})
    names.push_back(entry.path().filename());
  // One part of a split model, or the part that reads images, is no model.
  const auto is_no_model = [](const std::string& name) {
    return !RE2::FullMatch(name, R"(\w[\w.-]*\.gguf)") || RE2::PartialMatch(name, R"(mmproj|-\d+-of-\d+\.)");
  };
  std::erase_if(names, is_no_model);
  if (names.empty() && !is_offline()) {
    STIPULE_TRY(const HttpResponse response, send(hub_request("api/models/" + repository, interrupt)));
    const Result<Json> listing = parse_json(response.body);
    if (response.status != 200 || !listing) {
      return Error{Code::model_unavailable,
                   fmt::format("the hub answered with status {} for {}", response.status, ticked(repository)),
                   "check the name; a private or gated model needs HF_TOKEN"};
    }
    for (const Json& file : listing.value()["siblings"].items) names.push_back(file["rfilename"].text);
    std::erase_if(names, is_no_model);
  }
  std::ranges::sort(names);
  if (names.size() == 1) return names.front();
  for (const char* quantisation : {"(?i)q4_k_m", "(?i)q8_0"}) {
    const auto found =
        std::ranges::find_if(names, [&](const std::string& name) { return RE2::PartialMatch(name, quantisation); });
    if (found != names.end()) return *found;
  }
  return Error{Diagnostic{.code = Code::model_unavailable,
                          .message = fmt::format("no GGUF file of {} is the plain choice", ticked(repository)),
                          .help = "name one, as in `local:hf/OWNER/REPOSITORY/FILE.gguf`",
                          .allowed = names}};
}

Result<fs::path> base_model_folder(const ModelOptions& options, const Interrupt& interrupt) {
  fs::path fetched;
  for (const auto& [name, hash] : base_files) {
    STIPULE_TRY(fetched, fetch({base_repository, base_revision, name, hash}, options, interrupt));
  }
  return fetched.parent_path();
}

Result<fs::path> own_model_file(const ModelOptions& options, const Interrupt& interrupt) {
  STIPULE_TRY(const fs::path cache, cache_folder());
  const fs::path path = cache / "models" / fmt::format("stipule-{}.gguf", adapter_version());
  STIPULE_CHECK(make_once(path, interrupt, [&](std::ostream& out) -> Result<void> {
    STIPULE_TRY(const fs::path base, base_model_folder(options, interrupt));
    return merge_to_gguf(base, adapter_bytes(), interrupt, out);
  }));
  return path;
}

}  // namespace stipule::local
