// Turns a quantity of the sentence into the number that a field holds: "2 minutes" is 120 for a
// field in seconds, and a step of `2m` in date maths.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "intent/reading/mentions.hpp"
#include "stipule/schema.hpp"

namespace stipule::reading {

/// The unit of "5m": minutes or metres for a field that holds those, and millions otherwise.
inline constexpr std::string_view ambiguous_m = "m?";

bool is_unit(std::string_view word);

/// The field's declared unit, else one that its name or description gives (`timeout_ms`).
std::string unit_of(const Field& field);

/// The quantity in `unit`, which may be empty or unknown. Nothing if it measures something else.
std::optional<std::string> convert(const Quantity& quantity, std::string_view unit);

/// Every number that the quantity could fairly be in `unit`: a KB may be 1,024 bytes and a month 30 days, and where the
/// unit is not known, 2 seconds may be 2 or 2000.
std::vector<double> fair_values(const Quantity& quantity, std::string_view unit);

/// The quantity as a step of date maths, such as `36h`.
std::optional<std::string> time_step(const Quantity& quantity, bool whole_days);

}  // namespace stipule::reading
