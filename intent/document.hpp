// The JSON files that people keep around `ask`: stored rules, transcripts and cases.
#pragma once

#include <fmt/core.h>

#include "stipule/model.hpp"
#include "validator/json.hpp"
#include "validator/text.hpp"

namespace stipule {

inline constexpr std::size_t largest_document = std::size_t{64} << 20;

/// Fails with `bad-file`.
inline Result<Json> parse_document(std::string_view text) {
  if (text.size() > largest_document)
    return Error{Code::bad_file, fmt::format("the file is larger than {} bytes", largest_document)};
  Result<Json> json = parse_json(without_byte_order_mark(text), {.values = 2'000'000});
  if (!json) {
    for (Diagnostic& fault : json.error().diagnostics) fault.code = Code::bad_file;
  }
  return json;
}

inline void write_usage(JsonObject& object, const std::optional<Usage>& usage) {
  if (!usage) return;
  object.raw("inputTokens", std::to_string(usage->input_tokens))
      .raw("outputTokens", std::to_string(usage->output_tokens));
}

}  // namespace stipule
