// A rule with fixed keys. Providers' strict modes allow no open keys, so a field's name cannot be one:
//
//   {"cannot": null, "rule": {"op": "$all", "rules": [{"field": "age", "op": "$gt", "values": [5], "case":
//   "default"}]}}
#pragma once

#include <string>

#include "stipule/schema.hpp"
#include "validator/json.hpp"

namespace stipule {

/// How groups hold groups: by recursion, or written out four deep for Anthropic, which refuses recursion.
enum class Nesting : bool { recursive, written_out };

/// The JSON Schema of the form.
std::string structured_schema(const Schema& schema, Nesting nesting);

/// Whether a reply is meant to be in this form.
bool is_structured(const Schema& schema, const Json& reply);
/// The same in the language's JSON form, still unchecked, or `{"$cannot": ...}`. Fails with `syntax`.
Result<std::string> from_structured(const Schema& schema, const Json& reply);

}  // namespace stipule
