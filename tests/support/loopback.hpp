// A stand-in for a hosted service, on a free port of 127.0.0.1.
#pragma once

#include <functional>
#include <string>
#include <thread>

namespace stipule::testing {

class Loopback {
 public:
  /// Gets each whole request, and returns the raw bytes to answer with. Runs on the server's thread.
  using Handler = std::function<std::string(const std::string& request)>;

  explicit Loopback(Handler handler);
  Loopback(const Loopback&) = delete;
  Loopback& operator=(const Loopback&) = delete;
  ~Loopback();

  /// "http://127.0.0.1:PORT"
  std::string url;

 private:
  int listener_;
  std::thread thread_;
};

std::string http_response(int status, const std::string& body, const std::string& headers = {});

}  // namespace stipule::testing
