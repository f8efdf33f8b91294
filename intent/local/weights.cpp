#include "intent/local/weights.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <re2/re2.h>

#include <array>
#include <memory>

#include "intent/http.hpp"
#include "intent/local/adapter.hpp"
#include "intent/local/cache.hpp"
#include "intent/local/merge.hpp"
#include "validator/text.hpp"

namespace stipule::local {
namespace {

namespace fs = std::filesystem;

// train/__main__.py pins the same revision.
constexpr const char* base_repository = "HuggingFaceTB/SmolLM2-135M-Instruct";
constexpr const char* base_revision = "12fd25f77366fa6b3b4b768ec3050bf629380bac";
constexpr auto base_files = std::to_array<std::pair<const char*, const char*>>({
    {"config.json", "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"},
    {"tokenizer.json", "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"},
    {"model.safetensors", "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"},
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

HttpRequest hub_request(const HubFile& file, std::string_view view) {
  std::string hub = environment("HF_ENDPOINT");
  while (hub.ends_with('/')) hub.pop_back();
  HttpRequest request;
  request.url = fmt::format("{}/{}/{}/{}/{}", hub.empty() ? "https://huggingface.co" : hub, file.repository, view,
                            file.revision, file.name);
  if (const std::string token = environment("HF_TOKEN"); !token.empty())
    request.headers.push_back("Authorization: Bearer " + token);
  return request;
}

// The raw view of a large file is a short pointer that holds its hash. Some mirrors do not serve that view.
std::string stated_hash(const HubFile& file) {
  const Result<HttpResponse> pointer = send(hub_request(file, "raw"));
  std::string hash;
  if (pointer && pointer.value().status == 200)
    RE2::PartialMatch(pointer.value().body, R"(\noid sha256:([0-9a-f]{64}))", &hash);
  return hash;
}

Result<void> download(const HubFile& file, const ModelOptions& options, std::ostream& out) {
  const auto failure = [&](const std::string& cause, std::string help) {
    return Error{Code::model_unavailable,
                 fmt::format("cannot download {} of {}: {}", ticked(file.name), ticked(file.repository), cause),
                 std::move(help)};
  };
  if (RE2::FullMatch(environment("HF_HUB_OFFLINE"), "(?i)1|on|yes|true"))
    return failure("HF_HUB_OFFLINE is set", "unset it for the first use");
  const std::string expected = file.sha256.empty() ? stated_hash(file) : file.sha256;
  RunningHash hash;
  std::uint64_t done = 0;
  HttpRequest request = hub_request(file, "resolve");
  request.sink = [&](std::string_view piece, std::uint64_t total) {
    hash.add(piece);
    done += piece.size();
    if (options.progress) options.progress(file.name, done, total);
    return static_cast<bool>(out << piece);
  };
  const Result<HttpResponse> response = send(request);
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

Result<fs::path> fetch(const HubFile& file, const ModelOptions& options) {
  STIPULE_TRY(const fs::path cache, cache_folder());
  const fs::path path = cache / "models" / file.repository / file.revision / file.name;
  STIPULE_CHECK(make_once(path, [&](std::ostream& out) { return download(file, options, out); }));
  return path;
}

Result<fs::path> own_model_file(const ModelOptions& options) {
  STIPULE_TRY(const fs::path cache, cache_folder());
  const fs::path path = cache / "models" / fmt::format("stipule-{}.gguf", adapter_version());
  STIPULE_CHECK(make_once(path, [&](std::ostream& out) -> Result<void> {
    fs::path fetched;
    for (const auto& [name, hash] : base_files) {
      STIPULE_TRY(fetched, fetch({base_repository, base_revision, name, hash}, options));
    }
    return merge_to_gguf(fetched.parent_path(), adapter_bytes(), out);
  }));
  return path;
}

}  // namespace stipule::local
