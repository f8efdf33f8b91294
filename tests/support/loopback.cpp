#include "support/loopback.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

namespace stipule::testing {
namespace {

bool is_whole(const std::string& request) {
  const std::size_t head = request.find("\r\n\r\n");
  const std::size_t length = request.find("Content-Length: ");
  return head != std::string::npos &&
         request.size() - head - 4 >= (length < head ? std::stoul(request.substr(length + 16)) : 0);
}

void serve(int connection, const Loopback::Handler& handler) {
  std::string request;
  for (std::array<char, 4096> buffer{}; !is_whole(request);) {
    const ssize_t size = read(connection, buffer.data(), buffer.size());
    if (size <= 0) return;
    request.append(buffer.data(), static_cast<std::size_t>(size));
  }
  const std::string response = handler(request);
  send(connection, response.data(), response.size(), MSG_NOSIGNAL);
}

}  // namespace

Loopback::Loopback(Handler handler) : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener_, generic, size) != 0 || listen(listener_, 8) != 0 || getsockname(listener_, generic, &size) != 0) {
    throw std::runtime_error("cannot listen on loopback");
  }
  url = fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port));
  thread_ = std::thread([this, handler = std::move(handler)] {
    for (int connection = 0; (connection = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0; close(connection))
      serve(connection, handler);
  });
}

Loopback::~Loopback() {
  shutdown(listener_, SHUT_RDWR);
  thread_.join();
  close(listener_);
}

std::string http_response(int status, const std::string& body, const std::string& headers) {
  return fmt::format("HTTP/1.1 {} -\r\n{}Connection: close\r\nContent-Length: {}\r\n\r\n{}", status, headers,
                     body.size(), body);
}

}  // namespace stipule::testing
