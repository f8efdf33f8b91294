// Where a rule came from, and the proof that it has not changed since.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "stipule/model.hpp"
#include "stipule/predicate.hpp"

namespace stipule {

/// An Ed25519 key, which is cheap to copy.
class SigningKey {
 public:
  /// Reads what `openssl genpkey -algorithm ed25519` writes.
  static Result<SigningKey> parse(std::string_view pem);
  /// 64 hex digits.
  [[nodiscard]] std::string public_key() const;
  /// 128 hex digits.
  [[nodiscard]] std::string sign(std::string_view message) const;

  struct Data;

 private:
  explicit SigningKey(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  std::shared_ptr<const Data> data_;
};

struct Provenance {
  struct Signature {
    std::string public_key;
    std::string value;
  };

  std::string predicate_hash;
  std::string english_hash;
  std::string schema_hash;
  std::string intent_hash;  ///< of the sentence as the model saw it
  bool intent_keyed = false;
  std::optional<std::string> intent;
  std::optional<std::string> revised_from;  ///< a predicate hash
  std::string model;
  std::string prompt_version;
  std::size_t attempt_count = 0;
  std::optional<Usage> usage;  ///< of all attempts
  std::optional<double> confidence;
  bool cached = false;
  std::chrono::milliseconds duration{};
  Instant emitted_at;
  std::optional<Signature> signature;

  /// Over every other member, so change nothing afterwards.
  void sign(const SigningKey& key);
  [[nodiscard]] std::string to_json() const;
};

/// SHA-256 in hex, or HMAC-SHA-256 with a key, which stops anyone who lacks it from guessing at the sentence.
std::string hash_intent(std::string_view sentence, const std::optional<std::string>& key = {});

struct VerifyOptions {
  /// The key that must have signed it, as PEM or 64 hex digits.
  std::optional<std::string> public_key;
  /// The sentence that the rule must have come from, and the key of its hash if that has one.
  std::optional<std::string> intent;
  std::optional<std::string> intent_key;
};

struct Verified {
  Predicate predicate;
  /// In hex; empty where there is no signature. It proves something only if you know whose key it is.
  std::string signed_by;
};

/// Checks what `Answer::to_json` wrote. Fails with `bad-provenance`, naming each thing that differs.
Result<Verified> verify(const Schema& schema, std::string_view stored, const VerifyOptions& options = {});

}  // namespace stipule
