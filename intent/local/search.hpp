// The local model's replies to one prompt, the likeliest first. Each after the first leaves an earlier one at the token
// where the most probability is still unexplored.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "intent/local/server.hpp"
#include "stipule/model.hpp"
#include "validator/json.hpp"

namespace stipule::local {

/// Of the prompt and the reply together.
inline constexpr int context_tokens = 4096;

struct Candidate {
  std::string text;
  /// As the model gave it before any grammar, so a reply that was forced on it counts as unlikely. For a reply that
  /// declines, it is that of declining there, whatever reason follows.
  double probability = 0;
};

class ReplySearch {
 public:
  /// The server and the request must outlive it. The grammar guides the first reply.
  ReplySearch(const Server& server, const Request& request, std::string prompt, std::string grammar);

  /// Nothing once no likely reply is left.
  Result<std::optional<Candidate>> next();
  /// The most probability that later replies can have together.
  [[nodiscard]] double unexplored() const;
  [[nodiscard]] const Usage& usage() const { return usage_; }

 private:
  Result<Json> complete(const std::string& start);
  /// Notes where else the reply could have gone, and returns its probability.
  double follow(Candidate reply, const Json& tokens);

  const Server& server_;
  const Request& request_;
  std::string prompt_;
  std::string grammar_;
  std::chrono::steady_clock::time_point end_;
  std::vector<Candidate> starts_{{"", 1}};
  Usage usage_;
};

}  // namespace stipule::local
