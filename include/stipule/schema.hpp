// The typed fields that a rule may test.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/error.hpp"

namespace stipule {

enum class Kind : std::uint8_t { boolean, integer, number, string, enumeration, timestamp, date };

/// What a database column holds in place of its kind's usual type.
enum class StoredAs : std::uint8_t {
  usual,
  unix_seconds,
  unix_milliseconds,
  unix_microseconds,
  uuid,
  numeric,
  enumeration
};

/// A field's position in its schema.
using Slot = std::uint32_t;

struct Field {
  std::string name;
  Kind kind = Kind::string;         ///< of the value, or of each element of a list
  bool list = false;                ///< never set for timestamps and dates
  std::vector<std::string> values;  ///< an enum's values
  bool ordered = false;             ///< `values` are in rising order
  bool ignore_case = false;
  std::string column;             ///< in a database; the name unless the schema says otherwise
  std::vector<std::string> path;  ///< the exact keys that lead to it in a record; empty for any spelling of the name
  std::string unit;
  std::string description;
  std::vector<std::string> examples;                          ///< each as JSON
  std::map<std::string, std::size_t, std::less<>> positions;  ///< of each of `values`
  std::vector<std::string> column_path;                       ///< the keys that lead to it inside a JSON or Map column
  StoredAs stored_as = StoredAs::usual;
};

/// A value that the caller binds when the rule runs. It is declared like a field.
using Param = Field;

/// A property that the schema knows but no rule can test, such as a list of objects.
struct Untestable {
  std::string name;
  std::string reason;  ///< completes "it is ..."
};

/// The kind as a schema spells it: "integer", "string[]", "enum".
std::string kind_name(const Field& field);

/// Immutable, cheap to copy and safe to share between threads.
class Schema {
 public:
  /// Reads the short form or JSON Schema.
  static Result<Schema> parse(std::string_view json);

  [[nodiscard]] std::span<const Field> fields() const;
  [[nodiscard]] std::span<const Param> params() const;
  [[nodiscard]] std::span<const Untestable> untestable() const;
  [[nodiscard]] std::optional<Slot> slot(std::string_view name) const;
  [[nodiscard]] const Field& operator[](Slot slot) const { return fields()[slot]; }
  /// An IANA name, or empty.
  [[nodiscard]] const std::string& timezone() const;

  /// The short form, on one line.
  [[nodiscard]] std::string to_json() const;
  /// SHA-256 of what the schema declares, whatever its form, spacing or order of fields.
  [[nodiscard]] const std::string& hash() const;

  /// Whether the same fields stand in the same slots.
  bool operator==(const Schema& other) const;

 private:
  struct Data;
  explicit Schema(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  std::shared_ptr<const Data> data_;
};

}  // namespace stipule
