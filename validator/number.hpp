// Numbers are read from their digits, so that no integer passes through a double.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace stipule {

/// Whether the whole text is one number by JSON's grammar. The readers below need it to be.
bool is_json_number(std::string_view text);
/// Whether it has no fraction, as `3`, `3.0` and `1e3` have none.
bool is_whole(std::string_view number);
/// Empty for a fraction, or outside 64 bits.
std::optional<std::int64_t> read_integer(std::string_view number);
/// The nearest double; empty where that would be infinite.
std::optional<double> read_double(std::string_view number);
/// A finite double as RFC 8785 spells it.
std::string write_double(double value);

}  // namespace stipule
