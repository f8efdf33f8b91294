// Ed25519, through OpenSSL. Keys and signatures travel as hex.
#pragma once

#include <string>
#include <string_view>

#include "stipule/error.hpp"

namespace stipule {

/// From PEM or hex. Fails with `bad-usage`.
Result<std::string> read_public_key(std::string_view text);
bool is_signed_by(const std::string& public_key, const std::string& signature, std::string_view message);

}  // namespace stipule
