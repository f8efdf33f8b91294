#include "stipule/infer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "stipule/limits.hpp"
#include "validator/json.hpp"
#include "validator/number.hpp"
#include "validator/time.hpp"

namespace stipule {
namespace {

using Type = Json::Type;

constexpr unsigned bit(Kind kind) { return 1U << static_cast<unsigned>(kind); }
constexpr unsigned list_bit = 1U << 8U;
constexpr unsigned object_bit = 1U << 9U;
constexpr unsigned text_bits = bit(Kind::string) | bit(Kind::timestamp) | bit(Kind::date);

unsigned shape_of(const Json& value) {
  switch (value.type) {
    case Type::null: return 0;
    case Type::boolean: return bit(Kind::boolean);
    case Type::list: return list_bit;
    case Type::object: return object_bit;
    // `10.0` is written so by a program that holds a double.
    case Type::number:
      return bit(value.text.find_first_not_of("-0123456789") == std::string::npos && read_integer(value.text)
                     ? Kind::integer
                     : Kind::number);
    case Type::string: break;
  }
  if (read_day(value.text)) return bit(Kind::date);
  const auto time = read_timestamp(value.text);
  return bit(time && time->has_offset ? Kind::timestamp : Kind::string);
}

std::optional<Kind> common_kind(unsigned shapes) {
  for (const Kind kind : {Kind::boolean, Kind::integer, Kind::timestamp, Kind::date}) {
    if (shapes == bit(kind)) return kind;
  }
  if (shapes != 0 && (shapes & ~(bit(Kind::integer) | bit(Kind::number))) == 0) return Kind::number;
  if (shapes != 0 && (shapes & ~text_bits) == 0) return Kind::string;
  return std::nullopt;
}

// Keys such as `$id` cannot name a field, and are left out.
bool is_usable(const std::string& name) {
  return !name.empty() && name.size() <= Limits::name_bytes && name.front() != '$' &&
         name.find('\0') == std::string::npos && ("." + name + ".").find(".__proto__.") == std::string::npos &&
         static_cast<std::size_t>(std::ranges::count(name, '.')) < Limits::name_parts;
}

}  // namespace

Result<void> SchemaInference::add(std::string_view record) {
  auto parsed = parse_json(record, {.allow_nan = true});
  if (!parsed) {
    for (Diagnostic& diagnostic : parsed.error().diagnostics) diagnostic.code = Code::bad_record;
    return parsed.error();
  }
  if (!parsed.value().is(Type::object)) {
    return Error{Code::bad_record, fmt::format("a record is an object, not {}", describe(parsed.value().type))};
  }
  for (const Json& member : parsed.value().items) add(member, member.key);
  if (fields_.size() <= Limits::schema_fields) return success();
  return Error{Code::bad_record, fmt::format("the records have over {} different keys", Limits::schema_fields)};
}

void SchemaInference::add(const Json& value, const std::string& name) {
  if (!is_usable(name)) return;
  const auto [at, fresh] = index_.try_emplace(name, fields_.size());
  if (fresh) fields_.push_back({name});
  Seen& seen = fields_[at->second];
  seen.shapes |= shape_of(value);
  if (value.is(Type::list)) {
    for (const Json& element : value.items) seen.element_shapes |= shape_of(element);
  } else {
    for (const Json& member : value.items) add(member, name + "." + member.key);
  }
}

Result<Schema> SchemaInference::finish() const {
  if (fields_.empty()) return Error{Code::bad_record, "there is no record with a field to infer a schema from"};
  JsonObject fields;
  JsonObject untestable;
  for (const Seen& seen : fields_) {
    const bool list = seen.shapes == list_bit;
    const unsigned shapes = list ? seen.element_shapes : seen.shapes;
    const auto kind = common_kind(list && (shapes & text_bits) != 0 ? shapes | bit(Kind::string) : shapes);
    if (kind) {
      fields.text(seen.name, kind_name({.kind = *kind, .list = list}));
    } else if (seen.shapes != object_bit) {
      untestable.text(seen.name, shapes == 0            ? "null or empty in every sample"
                                 : !list                ? "of several types"
                                 : shapes == object_bit ? "a list of objects"
                                                        : "a list of no one type");
    }
  }
  return Schema::parse(JsonObject{}.raw("fields", fields.str()).raw("untestable", untestable.str()).str());
}

}  // namespace stipule
