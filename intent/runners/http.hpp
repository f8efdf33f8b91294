// One HTTP exchange over libcurl, with TLS verified.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/control.hpp"
#include "stipule/error.hpp"

namespace stipule {

struct HttpRequest {
  std::string url;
  std::vector<std::string> headers;  ///< each as "Name: value"
  /// JSON to POST, which never follows a redirect. A GET does, but keeps `Authorization` to the first host.
  std::optional<std::string> body;
  /// For the whole exchange. With 0, only a connection that stalls for a minute is given up.
  std::chrono::milliseconds timeout{};
  Interrupt interrupt;
  /// Reading stops when the kept body is longer.
  std::size_t max_bytes = std::size_t{1} << 20;
  /// If set, gets a 200 response's body piece by piece, with its total size or 0. Returns whether to go on.
  std::function<bool(std::string_view piece, std::uint64_t total)> sink;
  /// How often it is sent again when a connection is made and then lost. Not for use with a sink.
  int resends = 0;
};

struct HttpResponse {
  long status = 0;
  std::string body;
  bool too_large = false;
  std::map<std::string, std::string> headers;  ///< by name in lower case
  /// `Retry-After`, whether it was given in seconds or as a date; 0 where there is none.
  std::chrono::seconds retry_after{};
};

/// Any status is a response. Fails with `model-unavailable` where there is none.
Result<HttpResponse> send(const HttpRequest& request);

/// A URL without its password and query, for messages.
std::string public_url(const std::string& url);

}  // namespace stipule
