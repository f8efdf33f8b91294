#include "stipule/schema.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <unordered_map>

#include "stipule/limits.hpp"
#include "validator/schema_reader.hpp"
#include "validator/text.hpp"

namespace stipule {

struct Schema::Data : Declarations {
  std::unordered_map<std::string_view, Slot> slots;
  // OpenSSL takes a millisecond to start, which a run that needs no hash should not pay.
  mutable std::once_flag hashed;
  mutable std::string hash;
};

namespace {

std::string write_field(const Field& field) {
  JsonObject object;
  if (field.kind == Kind::enumeration) {
    object.raw("enum", json_strings(field.values));
    if (field.list) object.raw("list", "true");
  } else {
    object.text("kind", kind_name(field));
  }
  const std::string bare = field.kind == Kind::enumeration ? "" : object.str();
  if (field.ordered) object.raw("ordered", "true");
  if (field.ignore_case) object.raw("ignoreCase", "true");
  if (!field.column.empty() && field.column != field.name) object.text("column", field.column);
  if (!field.column_path.empty()) object.raw("columnPath", json_strings(field.column_path));
  if (field.stored_as != StoredAs::usual) object.text("storedAs", storage_of(field).name);
  if (!field.path.empty()) object.raw("path", json_strings(field.path));
  if (!field.unit.empty()) object.text("unit", field.unit);
  if (!field.description.empty()) object.text("description", field.description);
  if (!field.examples.empty()) object.raw("examples", json_list(field.examples));
  return object.str() == bare ? json_string(kind_name(field)) : object.str();
}

std::string write_fields(std::span<const Field> fields) {
  JsonObject object;
  for (const Field& field : fields) object.raw(field.name, write_field(field));
  return object.str();
}

std::string write_short_form(const Declarations& schema) {
  JsonObject object;
  if (!schema.timezone.empty()) object.text("timezone", schema.timezone);
  object.raw("fields", write_fields(schema.fields));
  if (!schema.params.empty()) object.raw("params", write_fields(schema.params));
  JsonObject untestable;
  for (const Untestable& property : schema.untestable) untestable.text(property.name, property.reason);
  if (!untestable.empty()) object.raw("untestable", untestable.str());
  return object.str();
}

// A value in a record must belong to one field.
Result<void> check_places(std::span<const Field> fields) {
  std::unordered_multimap<std::string, const Field*> places;
  for (const Field& field : fields) {
    const std::string place = joined_path(field);
    for (auto [at, end] = places.equal_range(place); at != end; ++at) {
      const Field& other = *at->second;
      if (!field.path.empty() && !other.path.empty() && field.path != other.path) continue;
      return Error{Code::bad_schema,
                   fmt::format("{} and {} are the same place in a record", ticked(other.name), ticked(field.name))};
    }
    places.emplace(place, &field);
  }
  return success();
}

}  // namespace

std::string kind_name(const Field& field) {
  constexpr std::array names{"boolean", "integer", "number", "string", "enum", "timestamp", "date"};
  return std::string{names[static_cast<std::size_t>(field.kind)]} + (field.list ? "[]" : "");
}

Result<Schema> Schema::parse(std::string_view json) {
  if (json.size() > Limits::schema_bytes) {
    return Error{Code::bad_schema, fmt::format("the schema is larger than {} bytes", Limits::schema_bytes)};
  }
  json = without_byte_order_mark(json);
  auto parsed = parse_json(json, {.values = 20 * Limits::schema_fields});
  if (!parsed) {
    for (Diagnostic& diagnostic : parsed.error().diagnostics) diagnostic.code = Code::bad_schema;
    return parsed.error();
  }
  const Json& root = parsed.value();
  Faults faults(json, Limits{}.diagnostics);
  faults.point_into(root);
  SchemaReader reader(faults);
  if (root.find("fields") != nullptr) {
    reader.read_settings(root);
  } else {
    read_json_schema(root, reader);
  }
  if (faults.any()) return faults.take();
  STIPULE_CHECK(check_places(reader.declarations.fields));

  auto data = std::make_shared<Data>();
  static_cast<Declarations&>(*data) = std::move(reader.declarations);
  for (const Field& field : data->fields) data->slots.emplace(field.name, static_cast<Slot>(data->slots.size()));
  return Schema{std::move(data)};
}

std::span<const Field> Schema::fields() const { return data_->fields; }
std::span<const Param> Schema::params() const { return data_->params; }
std::span<const Untestable> Schema::untestable() const { return data_->untestable; }
const std::string& Schema::timezone() const { return data_->timezone; }
std::string Schema::to_json() const { return write_short_form(*data_); }

std::optional<Slot> Schema::slot(std::string_view name) const {
  const auto found = data_->slots.find(name);
  return found == data_->slots.end() ? std::nullopt : std::optional{found->second};
}

const std::string& Schema::hash() const {
  std::call_once(data_->hashed, [this] {
    Declarations sorted{data_->fields, data_->params, {}, data_->timezone};
    std::ranges::sort(sorted.fields, {}, &Field::name);
    std::ranges::sort(sorted.params, {}, &Field::name);
    data_->hash = sha256(write_short_form(sorted));
  });
  return data_->hash;
}

bool Schema::operator==(const Schema& other) const {
  return data_ == other.data_ ||
         (hash() == other.hash() && std::ranges::equal(fields(), other.fields(), {}, &Field::name, &Field::name));
}

}  // namespace stipule
