// The adapter that train/ produced. It is part of the library, so the program works wherever it is copied.
#pragma once

#include <string_view>

namespace stipule::local {

std::string_view adapter_bytes();
/// The start of its SHA-256.
std::string_view adapter_version();

}  // namespace stipule::local
