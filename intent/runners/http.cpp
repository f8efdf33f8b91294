#include "intent/runners/http.hpp"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "intent/reading/words.hpp"

namespace stipule {
namespace {

template <auto Free>
struct Deleter {
  void operator()(auto* pointer) const { Free(pointer); }
};
template <class T, auto Free>
using Owned = std::unique_ptr<T, Deleter<Free>>;

struct Exchange {
  CURL* curl;
  const HttpRequest& request;
  HttpResponse response;
};

std::size_t receive(char* data, std::size_t /*one*/, std::size_t size, void* context) {
  auto& [curl, request, response] = *static_cast<Exchange*>(context);
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response.status);
  if (request.sink && response.status == 200) {
    curl_off_t total = 0;
    curl_easy_getinfo(curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
    return request.sink({data, size}, total > 0 ? static_cast<std::uint64_t>(total) : 0) ? size : 0;
  }
  response.body.append(data, size);
  response.too_large = response.body.size() > request.max_bytes;
  return response.too_large ? 0 : size;
}

std::string url_part(const std::string& url, CURLUPart part) {
  const Owned<CURLU, curl_url_cleanup> parsed(curl_url());
  curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), CURLU_NON_SUPPORT_SCHEME | CURLU_GUESS_SCHEME);
  for (const CURLUPart secret : {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY})
    curl_url_set(parsed.get(), secret, nullptr, 0);
  char* text = nullptr;
  curl_url_get(parsed.get(), part, &text, 0);
  const Owned<char, curl_free> owned(text);
  return owned ? owned.get() : "";
}

// `curl_easy_perform` would look at the interrupt only once a second on a quiet connection.
Result<CURLcode> perform(CURL* curl, const Interrupt& interrupt) {
  const Owned<CURLM, curl_multi_cleanup> multi(curl_multi_init());
  curl_multi_add_handle(multi.get(), curl);
  Result<void> going_on = interrupt.check();
  for (int running = 0; going_on && curl_multi_perform(multi.get(), &running) == CURLM_OK && running > 0;
       going_on = interrupt.check()) {
    curl_multi_poll(multi.get(), nullptr, 0, Interrupt::pulse.count(), nullptr);
  }
  int more = 0;
  const CURLMsg* ended = curl_multi_info_read(multi.get(), &more);
  const CURLcode code = ended != nullptr ? ended->data.result : CURLE_FAILED_INIT;
  curl_multi_remove_handle(multi.get(), curl);
  STIPULE_CHECK(going_on);
  return code;
}

void read_head(CURL* curl, HttpResponse& response) {
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response.status);
  curl_off_t seconds = 0;
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &seconds);
  response.retry_after = std::chrono::seconds{std::clamp<curl_off_t>(seconds, 0, 1'000'000)};
  for (curl_header* header = nullptr; (header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header)) != nullptr;)
    response.headers[reading::lower_case(header->name)] = header->value;
}

}  // namespace

std::string public_url(const std::string& url) {
  const std::string shown = url_part(url, CURLUPART_URL);
  return shown.empty() ? "the given URL" : shown;
}

Result<HttpResponse> send(const HttpRequest& request) {
  const Owned<CURL, curl_easy_cleanup> handle(curl_easy_init());
  Owned<curl_slist, curl_slist_free_all> headers(curl_slist_append(nullptr, "Expect:"));
  for (const std::string& header : request.headers) {
    if (header.find_first_of("\r\n") != std::string::npos)
      return Error{Code::bad_usage, "an API key or token holds a line break"};
    curl_slist_append(headers.get(), header.c_str());
  }
  CURL* curl = handle.get();
  Exchange exchange{curl, request, {}};
  std::array<char, CURL_ERROR_SIZE> detail{};
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "stipule");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L);  // or an interrupt would wait for a slow name lookup
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &exchange);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 20L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, request.timeout.count() == 0 ? 1L : 0L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, 60L);
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, request.body ? 0L : 1L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
  if (request.body) {
    curl_slist_append(headers.get(), "Content-Type: application/json");
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body->c_str());
  }
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  if (const char* certificates = std::getenv("SSL_CERT_FILE")) curl_easy_setopt(curl, CURLOPT_CAINFO, certificates);
  // Text meant for a model on this machine must not leave it through a proxy.
  if (const std::string host = url_part(request.url, CURLUPART_HOST);
      host == "127.0.0.1" || host == "localhost" || host == "[::1]") {
    curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
  }

  CURLcode code = CURLE_GOT_NOTHING;
  const auto was_lost = [&] {
    return code == CURLE_GOT_NOTHING || code == CURLE_RECV_ERROR || code == CURLE_SEND_ERROR ||
           code == CURLE_PARTIAL_FILE;
  };
  for (int sent = 0; sent <= request.resends && was_lost(); ++sent) {
    exchange.response = {};
    STIPULE_TRY(code, perform(curl, request.interrupt));
  }
  if (code != CURLE_OK && !exchange.response.too_large) {
    return Error{Code::model_unavailable, fmt::format("no answer from {}: {}", public_url(request.url),
                                                      detail[0] != 0 ? detail.data() : curl_easy_strerror(code))};
  }
  read_head(curl, exchange.response);
  return std::move(exchange.response);
}

}  // namespace stipule
