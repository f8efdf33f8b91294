#include "stipule/error.hpp"

#include <fmt/core.h>

#include <array>

#include "validator/json.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

constexpr auto code_names = std::to_array<std::string_view>({
    "too-large",
    "syntax",
    "duplicate-key",
    "unknown-operator",
    "too-deep",
    "too-many-operators",
    "unknown-field",
    "operator-not-allowed",
    "bad-operand",
    "bad-regex",
    "unsupported-by-target",
    "cannot-express",
    "unsure",
    "cut-off",
    "no-rule",
    "several-rules",
    "model-refused",
    "constant-rule",
    "left-out",
    "no-basis",
    "example-failed",
    "bad-provenance",
    "bad-usage",
    "bad-file",
    "bad-schema",
    "bad-binding",
    "bad-record",
    "bad-program",
    "model-unavailable",
    "stopped",
    "deadline-passed",
    "no-effect",
    "always-true",
    "never-true",
    "field-never-seen",
});
static_assert(code_names.size() == static_cast<std::size_t>(Code::field_never_seen) + 1);

std::string describe(const Place& place) {
  std::vector<std::string> parts;
  if (!place.file.empty()) parts.push_back(printable(place.file));
  if (place.line != 0) parts.push_back(fmt::format("line {}", place.line));
  if (place.column != 0) parts.push_back(fmt::format("column {}", place.column));
  return join(parts, ", ");
}

std::string shortlist(std::span<const std::string> allowed) {
  constexpr std::size_t most = 24;
  const std::string listed = printable(join(allowed.first(std::min(most, allowed.size())), ", "));
  return allowed.size() > most ? fmt::format("{} and {} more", listed, allowed.size() - most) : listed;
}

}  // namespace

std::string_view name(Code code) { return code_names[static_cast<std::size_t>(code)]; }

Error::Error(Code code, std::string message, std::string help)
    : Error(Diagnostic{code, std::move(message), std::move(help)}) {}

Error::Error(Diagnostic diagnostic) { diagnostics.push_back(std::move(diagnostic)); }

std::string to_string(const Diagnostic& diagnostic, bool colour) {
  const bool warning = diagnostic.code >= Code::no_effect;
  const auto paint = [&](std::string_view text) {
    return colour ? fmt::format("\x1b[1;{}m{}\x1b[0m", warning ? 33 : 31, text) : std::string{text};
  };
  const Place& place = diagnostic.place;
  const std::string label = fmt::format("{}[{}]", warning ? "warning" : "error", name(diagnostic.code));
  std::string out = fmt::format("{}: {}\n", paint(label), printable(diagnostic.message));
  if (const std::string where = describe(place); !where.empty()) out += fmt::format("  at {}\n", where);
  if (!place.excerpt.empty()) out += fmt::format("  | {}\n", place.excerpt);
  if (!place.excerpt.empty() && !place.underline.empty()) out += fmt::format("  | {}\n", paint(place.underline));
  if (!diagnostic.allowed.empty()) out += fmt::format("  allowed: {}\n", shortlist(diagnostic.allowed));
  if (!diagnostic.help.empty()) out += fmt::format("  help: {}\n", printable(diagnostic.help));
  return out;
}

std::string to_string(const Error& error, bool colour) {
  std::string out;
  std::size_t attempt = 0;
  for (const Diagnostic& diagnostic : error.diagnostics) {
    const bool begins_attempt = std::exchange(attempt, diagnostic.attempt) != diagnostic.attempt;
    if (begins_attempt && error.diagnostics.back().attempt > 1) out += fmt::format("Attempt {}:\n", attempt);
    out += to_string(diagnostic, colour);
  }
  return out;
}

std::string to_json(std::span<const Diagnostic> diagnostics) {
  // File names and what programs print need not be UTF-8, but JSON must be.
  const auto text = [](const std::string& value) {
    return json_string(find_invalid_utf8(value) == std::string::npos ? value : printable(value));
  };
  const auto or_null = [&](const std::string& value) { return value.empty() ? "null" : text(value); };
  const auto number = [](std::size_t value) { return value == 0 ? "null" : std::to_string(value); };
  std::vector<std::string> objects;
  for (const Diagnostic& diagnostic : diagnostics) {
    JsonObject object;
    object.text("code", name(diagnostic.code))
        .raw("message", text(diagnostic.message))
        .raw("pointer", text(diagnostic.place.pointer))
        .raw("line", number(diagnostic.place.line))
        .raw("column", number(diagnostic.place.column))
        .raw("field", or_null(diagnostic.field))
        .raw("operator", or_null(diagnostic.op))
        .raw("allowed", json_strings(diagnostic.allowed))
        .raw("help", or_null(diagnostic.help));
    if (!diagnostic.place.file.empty()) object.raw("file", text(diagnostic.place.file));
    if (diagnostic.attempt != 0) object.raw("attempt", number(diagnostic.attempt));
    objects.push_back(object.str());
  }
  return json_list(objects);
}

}  // namespace stipule
