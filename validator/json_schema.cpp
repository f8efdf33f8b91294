// JSON Schema as Pydantic and Zod emit it. Nested objects become dotted names. A property of a shape that no kind fits
// is kept as untestable, with the reason, so that the schema still loads.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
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
        const bool escape = pointer[i] == '~' && i + 1 < end;
        key += !escape ? pointer[i] : pointer[++i] == '1' ? '/' : '~';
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
    const Layers layers = unwrap(property);
    Field field{.name = name};
    std::string reason = layers.untestable;
    if (std::ranges::find(open_, &layers["properties"]) != open_.end()) reason = "defined in terms of itself";
    if (open_.size() >= Limits::name_parts && layers["properties"].is(Type::object)) reason = "nested too deeply";
    if (reason.empty() && read_properties(layers, name + ".")) return;
    if (reason.empty()) reason = read_kind(layers, field);

    field.description = layers["description"].text;
    std::erase(field.description, '\0');
    for (const Json& example : layers["examples"].items) field.examples.push_back(to_json(example));
    for (auto schema = layers.schemas.rbegin(); schema != layers.schemas.rend(); ++schema) {
      const Json* extension = (*schema)->find("x-stipule");
      if (extension == nullptr || *schema == &root_) continue;
      reader_.read_attributes(*extension, field);
      if (extension->find("kind") != nullptr) reason.clear();
    }
    if (reason.empty()) return reader_.add_field(std::move(field), property.key_span);
    reader_.add_untestable({name, reason}, property.key_span);
  }

  // The values that `enum`, `const` or a choice of those allows, as one list; empty if it is not such a schema.
  static Json listed_values(const Layers& layers) {
    Json list{.type = Type::list};
    const auto add = [&](const Json& schema) {
      const std::size_t before = list.items.size();
      if (const Json* only = schema.find("const")) list.items.push_back(*only);
      if (list.items.size() == before)
        list.items.insert(list.items.end(), schema["enum"].items.begin(), schema["enum"].items.end());
      return list.items.size() > before;
    };
    for (const Json* schema : layers.schemas) {
      const auto options = alternatives(*schema);
      if (add(*schema) || (options.size() > 1 && std::ranges::all_of(options, [&](const Json* o) { return add(*o); })))
        break;
      list.items.clear();
    }
    std::erase_if(list.items, [](const Json& value) { return value.is(Type::null); });
    return list;
  }

  static std::vector<std::string> types_of(const Layers& layers, const Json& values) {
    std::vector<std::string> types;
    const auto add = [&](const Json& type) {
      if (type.is(Type::string)) types.push_back(type.text);
      for (const Json& member : type.items) types.push_back(member.text);
    };
    add(layers["type"]);
    if (types.empty()) {
      for (const Json& value : values.items) {
        types.emplace_back(value.is(Type::string)    ? "string"
                           : value.is(Type::boolean) ? "boolean"
                           : !value.is(Type::number) ? "object"
                           : is_whole(value.text)    ? "integer"
                                                     : "number");
      }
    }
    for (const Json* schema : layers.schemas) {
      if (!types.empty()) break;
      for (const Json* option : alternatives(*schema)) {
        if (option->find("type") == nullptr) types.emplace_back("object");
        add((*option)["type"]);
      }
    }
    std::erase(types, "null");
    if (std::ranges::count(types, "number") > 0) std::erase(types, "integer");
    std::ranges::sort(types);
    types.erase(std::unique(types.begin(), types.end()), types.end());
    return types;
  }

  // Sets the kind, or returns why there is none.
  std::string read_kind(const Layers& layers, Field& field) {
    const Json values = listed_values(layers);
    const std::vector<std::string> types = types_of(layers, values);
    if (types.size() != 1) return types.empty() ? "of no stated type" : "of several types";
    const std::string& type = types.front();
    const std::string& format = layers["format"].text;
    if (type == "array") return field.list ? "a list of lists" : read_elements(layers, field);
    if (type == "object") return field.list ? "a list of objects" : "a map with no fixed keys";
    if (type == "string" && !values.items.empty()) {
      reader_.read_values(values, field);
    } else if (type == "string") {
      field.kind = format == "date-time" ? Kind::timestamp : format == "date" ? Kind::date : Kind::string;
    } else if (type == "boolean" || type == "integer" || type == "number") {
      field.kind = type == "boolean" ? Kind::boolean : type == "integer" ? Kind::integer : Kind::number;
    } else {
      const std::vector<std::string> known{"string", "integer", "number", "boolean", "array", "object"};
      reader_.refuse(layers["type"].span, fmt::format("unknown type {}", ticked(type)), did_you_mean(type, known));
    }
    return field.list && field.kind > Kind::enumeration ? "a list of times" : "";
  }

  std::string read_elements(const Layers& layers, Field& field) {
    if (!layers["items"].is(Type::object) || layers["prefixItems"].is(Type::list)) return "a list of no one type";
    const Layers elements = unwrap(layers["items"]);
    field.list = true;
    if (elements["properties"].is(Type::object)) return "a list of objects";
    const std::string reason = elements.untestable.empty() ? read_kind(elements, field) : elements.untestable;
    return reason.empty() || reason.starts_with("a list") ? reason : "a list whose elements are " + reason;
  }

  const Json& root_;
  SchemaReader& reader_;
  std::vector<const Json*> open_;
  std::unordered_map<std::string, const Json*> targets_;
  std::size_t spent_ = 0;
};

}  // namespace

void read_json_schema(const Json& root, SchemaReader& reader) { JsonSchemaReader(root, reader).read(); }

}  // namespace stipule
