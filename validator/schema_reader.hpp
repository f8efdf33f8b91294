// The two schema forms are read into one list of declarations.
#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "stipule/schema.hpp"
#include "validator/faults.hpp"
#include "validator/json.hpp"

namespace stipule {

struct Declarations {
  std::vector<Field> fields;
  std::vector<Param> params;
  std::vector<Untestable> untestable;
  std::string timezone;
};

struct Storage {
  std::string_view name;
  Kind kind;  ///< of the fields that can be stored so
};
/// Of a field that is not stored as usual.
const Storage& storage_of(const Field& field);

/// The short form, and all that JSON Schema shares with it under `x-stipule`.
class SchemaReader {
 public:
  explicit SchemaReader(Faults& faults) : faults_(faults) {}

  /// The members of a short schema, or of a root `x-stipule`.
  void read_settings(const Json& settings);
  /// The members of a field's object, or of a property's `x-stipule`, over what `field` already holds.
  void read_attributes(const Json& attributes, Field& field);

  void add_field(Field field, Span span);
  void add_untestable(Untestable untestable, Span span);
  void refuse(Span span, std::string message, std::string help = {});
  [[nodiscard]] bool gave_up() const { return faults_.full(); }

  Declarations declarations;

 private:
  bool expect(const Json& json, Json::Type type);
  void refuse_choice(Span span, std::string_view what, std::string_view typed, std::vector<std::string> allowed);
  void read_kind(const Json& name, Field& field);
  void read_values(const Json& list, Field& field);
  std::vector<std::string> read_path(const Json& list);
  void read_storage(const Json& name, Field& field);
  Field read_field(const Json& member);
  bool accept_name(const std::string& name, Span span);
  void check_attributes(const Field& field, Span span);

  Faults& faults_;
  std::unordered_set<std::string> names_;
};

void read_json_schema(const Json& root, SchemaReader& reader);

/// The field's place in a record, with its keys joined by dots.
std::string joined_path(const Field& field);

}  // namespace stipule
