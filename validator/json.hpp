// A JSON tree that remembers where each part was written and keeps numbers as their digits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/error.hpp"
#include "stipule/value.hpp"

namespace stipule {

/// Byte offsets into a source.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Json {
  enum class Type : std::uint8_t { null, boolean, number, string, list, object };

  Type type = Type::null;
  std::string text;         ///< a string's content; anything else that is no container, as written
  std::vector<Json> items;  ///< elements or members, in order
  std::string key;          ///< of a member
  Span span;
  Span key_span;

  [[nodiscard]] bool is(Type wanted) const { return type == wanted; }
  [[nodiscard]] bool is_true() const { return type == Type::boolean && text == "true"; }
  /// The member of an object, or null.
  [[nodiscard]] const Json* find(std::string_view name) const;
  /// The member of an object; a JSON null where there is none, so that lookups can be chained.
  const Json& operator[](std::string_view name) const;
};

struct JsonLimits {
  std::size_t depth = 256;
  std::size_t values = SIZE_MAX;
  std::size_t diagnostics = 20;
  /// For records, in which Python writes `NaN`.
  bool allow_nan = false;
};

/// Strict JSON in UTF-8. Fails with `syntax`, `duplicate-key`, `too-deep` or `too-many-operators` (too many values).
Result<Json> parse_json(std::string_view source, const JsonLimits& limits = {});

/// A JSON string, escaped as RFC 8785 prescribes. The text must be valid UTF-8.
std::string json_string(std::string_view text);
std::string json_strings(std::span<const std::string> texts);
std::string to_json(const Value& value);
/// On one line, with members in their order and numbers as they were written.
std::string to_json(const Json& json);
/// "a string", "a list", "null": for messages.
std::string_view describe(Json::Type type);

/// Joins parts that are JSON already: `JsonObject{}.text("name", name).raw("count", "3").str()`.
class JsonObject {
 public:
  JsonObject& raw(std::string_view key, std::string_view json);
  JsonObject& text(std::string_view key, std::string_view value) { return raw(key, json_string(value)); }
  [[nodiscard]] bool empty() const { return members_.empty(); }
  [[nodiscard]] std::string str() const { return "{" + members_ + "}"; }

 private:
  std::string members_;
};
std::string json_list(std::span<const std::string> elements);
std::string join(std::span<const std::string> parts, std::string_view separator);

}  // namespace stipule
