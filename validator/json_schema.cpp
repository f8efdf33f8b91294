// JSON Schema as Pydantic and Zod emit it. Nested objects become dotted names. A property of a shape that no kind fits
// is kept as untestable, with the reason, so that the schema still loads.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <unordered_map>

#include "stipule/limits.hpp"
#include "validator/number.hpp"
#include "validator/schema_reader.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

using Type = Json::Type;

// A property, and each schema that it leads to through `$ref`, nullable `anyOf` and `allOf`: outermost first.
struct Layers {
  std::vector<const Json*> schemas;
  std::string untestable;

  const Json& operator[](std::string_view keyword) const {
    for (const Json* schema : schemas) {
      if (const Json* found = schema->find(keyword)) return *found;
    }
    return (*schemas.front())[keyword];
  }
};

std::vector<const Json*> alternatives(const Json& schema) {
  std::vector<const Json*> found;
  for (const std::string_view keyword : {"anyOf", "oneOf"}) {
    for (const Json& option : schema[keyword].items) {
      const bool is_null =
          option["type"].text == "null" || (option["not"].is(Type::object) && option["not"].items.empty());
      if (!is_null) found.push_back(&option);
    }
  }
  return found;
}

class JsonSchemaReader {
 public:
  JsonSchemaReader(const Json& root, SchemaReader& reader) : root_(root), reader_(reader) {}

  void read() {
    const Layers layers = unwrap(root_);
    if (!read_properties(layers, "")) {
      reader_.refuse(root_.span, "the schema has neither `fields` nor `properties`",
                     R"(the short form is {"fields": {"total": "number"}}; `stipule infer` writes one from records)");
    }
    if (const Json& settings = layers["x-stipule"]; !settings.is(Type::null)) reader_.read_settings(settings);
  }

 private:
  // `$ref`s can repeat a definition without end, so each visit is paid for by its size.
  bool spend(const Json& schema) {
    constexpr std::size_t budget = 4 * Limits::schema_bytes;
    if (spent_ > budget || reader_.gave_up()) return false;
    spent_ += schema.span.end - schema.span.begin;
    for (const Json& property : schema["properties"].items) spent_ -= property.span.end - property.span.begin;
    spent_ += 64;
    if (spent_ > budget) reader_.refuse(schema.span, "the schema's `$ref`s expand too far");
    return spent_ <= budget;
  }

  const Json* find_target(std::string_view pointer) const {
    const Json* node = &root_;
    while (node != nullptr && pointer.starts_with('/')) {
      const std::size_t end = std::min(pointer.find('/', 1), pointer.size());
      std::string key;
      for (std::size_t i = 1; i < end; ++i) {
        unsigned char c = pointer[i];
        if (c == '~' && i + 1 < end) {
          c = pointer[++i] == '1' ? '/' : '~';
        } else if (c == '%' && i + 2 < end &&
                   std::from_chars(&pointer[i + 1], &pointer[i + 2] + 1, c, 16).ptr == &pointer[i + 2] + 1) {
          i += 2;
        }
        key += static_cast<char>(c);
      }
      std::size_t index = SIZE_MAX;
      std::from_chars(key.data(), key.data() + key.size(), index);
      node = node->is(Type::list) && index < node->items.size() ? &node->items[index] : node->find(key);
      pointer.remove_prefix(end);
    }
    return pointer.empty() ? node : nullptr;
  }

  void unwrap(const Json& schema, Layers& layers) {
    if (!spend(schema)) return;
    if (layers.schemas.size() > Limits::name_parts) {
      layers.untestable = "defined in terms of itself";
      return;
    }
    layers.schemas.push_back(&schema);
    if (const Json* ref = schema.find("$ref"); ref != nullptr && !ref->text.starts_with('#')) {
      layers.untestable = "defined in another file";
    } else if (ref != nullptr) {
      const auto [known, fresh] = targets_.try_emplace(ref->text);
      if (fresh) known->second = find_target(std::string_view{ref->text}.substr(1));
      if (known->second != nullptr) unwrap(*known->second, layers);
      if (known->second == nullptr && fresh)
        reader_.refuse(ref->span, fmt::format("{} leads nowhere", ticked(ref->text)));
    }
    for (const Json& part : schema["allOf"].items) unwrap(part, layers);
    if (const auto options = alternatives(schema); options.size() == 1) unwrap(*options.front(), layers);
  }

  Layers unwrap(const Json& schema) {
    Layers layers;
    unwrap(schema, layers);
    if (layers.schemas.empty()) layers.schemas.push_back(&schema);
    return layers;
  }

  bool read_properties(const Layers& layers, const std::string& prefix) {
    bool found = false;
    for (const Json* schema : layers.schemas) {
      const Json& properties = (*schema)["properties"];
      if (!properties.is(Type::object)) continue;
      found = found || prefix.empty() || !properties.items.empty();
      open_.push_back(&properties);
      for (const Json& property : properties.items) {
        if (spend(property)) read_property(property, prefix + property.key);
      }
      open_.pop_back();
    }
    return found;
  }

  void read_property(const Json& property, const std::string& name) {
    // `allOf` may state one property twice.
    const auto [earlier, first] = properties_.try_emplace(name, &property);
    if (!first && to_json(*earlier->second) == to_json(property)) return;
    const Layers layers = unwrap(property);
    const Json& nested = layers["properties"];
    if (std::ranges::count(open_, &nested) > 0)
      return reader_.add_untestable({name, "defined in terms of itself"}, property.key_span);
    if (open_.size() >= Limits::name_parts && nested.is(Type::object))
      return reader_.add_untestable({name, "nested too deeply"}, property.key_span);
    if (read_properties(layers, name + ".")) {
      for (const Json& setting : layers["x-stipule"].items) {
        reader_.refuse(setting.key_span,
                       fmt::format("{} has no effect on the nested object {}", ticked(setting.key), ticked(name)),
                       "put it on a property inside, or on the root");
      }
      return;
    }
    Field field{.name = name, .description = layers["description"].text};
    std::erase(field.description, '\0');
    for (const Json& example : layers["examples"].items) field.examples.push_back(to_json(example));
    const std::string reason = read_kind(layers, field);
    std::unordered_set<std::string> listed;
    std::erase_if(field.values, [&](const std::string& value) { return !listed.insert(value).second; });
    read_extensions(layers, field);
    if (reason.empty() || layers["x-stipule"].find("kind") != nullptr)
      return reader_.add_field(std::move(field), property.key_span);
    reader_.add_untestable({name, reason}, property.key_span);
  }

  // The outermost is read last, so that it wins.
  void read_extensions(const Layers& layers, Field& field) {
    for (std::size_t i = layers.schemas.size(); i-- > 0;) {
      if (const Json* extension = layers.schemas[i]->find("x-stipule")) reader_.read_attributes(*extension, field);
    }
  }

  static std::vector<const Json*> listed_values(const Layers& layers) {
    std::vector<const Json*> values;
    if (!layers["const"].is(Type::null)) return {&layers["const"]};
    for (const Json& value : layers["enum"].items) {
      if (!value.is(Type::null)) values.push_back(&value);
    }
    return values;
  }

  static std::set<std::string> types_of(const Layers& layers, std::span<const Json* const> values) {
    std::set<std::string> types;
    if (layers["type"].is(Type::string)) types.insert(layers["type"].text);
    for (const Json& type : layers["type"].items) types.insert(type.text);
    if (types.empty() && layers["properties"].is(Type::object)) types.insert("object");
    for (const Json* value : types.empty() ? values : values.first(0)) {
      types.insert(value->is(Type::string)    ? "string"
                   : value->is(Type::boolean) ? "boolean"
                   : !value->is(Type::number) ? "object"
                   : is_whole(value->text)    ? "integer"
                                              : "number");
    }
    types.erase("null");
    if (types.contains("number")) types.erase("integer");
    return types;
  }

  // Sets the kind, or returns why there is none.
  std::string read_kind(const Layers& layers, Field& field, std::size_t depth = 0) {
    if (!layers.untestable.empty()) return layers.untestable;
    if (depth > Limits::name_parts) return "defined in terms of itself";
    const std::vector<const Json*> values = listed_values(layers);
    const std::set<std::string> types = types_of(layers, values);
    for (const Json* schema : layers.schemas) {
      if (const auto options = alternatives(*schema); options.size() > 1 && types.empty())
        return read_union(options, field, depth);
    }
    if (types.size() != 1) return types.empty() ? "of no stated type" : "of several types";
    const std::string& type = *types.begin();
    const std::string& format = layers["format"].text;
    if (type == "array") return field.list ? "a list of lists" : read_elements(layers, field, depth);
    if (type == "object")
      return field.list ? "a list of objects" : depth > 0 ? "of several types" : "a map with no fixed keys";
    if (type == "string") {
      field.kind = !values.empty()         ? Kind::enumeration
                   : format == "date-time" ? Kind::timestamp
                   : format == "date"      ? Kind::date
                                           : Kind::string;
      for (const Json* value : values) field.values.push_back(value->text);
    } else if (type == "boolean" || type == "integer" || type == "number") {
      field.kind = type == "boolean" ? Kind::boolean : type == "integer" ? Kind::integer : Kind::number;
    } else {
      const std::vector<std::string> known{"string", "integer", "number", "boolean", "array", "object"};
      reader_.refuse(layers["type"].span, fmt::format("unknown type {}", ticked(type)), did_you_mean(type, known));
    }
    return field.list && field.kind > Kind::enumeration ? "a list of times" : "";
  }

  // A union has a kind where one fits all its options: two enums are an enum, and an integer or a number is a number.
  std::string read_union(std::span<const Json* const> options, Field& field, std::size_t depth) {
    const bool in_list = field.list;
    std::set<Kind> kinds;
    for (const Json* option : options) {
      Field one{.list = in_list};
      std::string reason = read_kind(unwrap(*option), one, depth + 1);
      if (!reason.empty()) return reason;
      if (!kinds.empty() && one.list != field.list) return "of several types";
      field.list = one.list;
      kinds.insert(one.kind);
      field.values.insert(field.values.end(), one.values.begin(), one.values.end());
    }
    if (kinds.contains(Kind::number)) kinds.erase(Kind::integer);
    if (kinds.contains(Kind::string)) kinds.erase(Kind::enumeration);
    field.kind = *kinds.begin();
    return kinds.size() == 1 ? "" : "of several types";
  }

  std::string read_elements(const Layers& layers, Field& field, std::size_t depth) {
    if (!layers["items"].is(Type::object) || layers["prefixItems"].is(Type::list)) return "a list of no one type";
    const Layers elements = unwrap(layers["items"]);
    field.list = true;
    std::string reason = read_kind(elements, field, depth + 1);
    if (reason.empty()) read_extensions(elements, field);
    return reason.empty() || reason.starts_with("a list") ? reason : "a list whose elements are " + reason;
  }

  const Json& root_;
  SchemaReader& reader_;
  std::vector<const Json*> open_;
  std::unordered_map<std::string, const Json*> properties_;
  std::unordered_map<std::string, const Json*> targets_;
  std::size_t spent_ = 0;
};

}  // namespace

void read_json_schema(const Json& root, SchemaReader& reader) { JsonSchemaReader(root, reader).read(); }

}  // namespace stipule
