#include <fmt/core.h>

#include "validator/json.hpp"
#include "validator/number.hpp"

namespace stipule {

std::string json_string(std::string_view text) {
  constexpr std::string_view special = "\"\\\b\f\n\r\t";
  std::string out;
  out.reserve(text.size() + 2);
  out += '"';
  for (const char c : text) {
    if (static_cast<unsigned char>(c) >= 0x20 && c != '"' && c != '\\') {
      out += c;
    } else if (const std::size_t at = special.find(c); at != std::string_view::npos) {
      out += {'\\', "\"\\bfnrt"[at]};
    } else {
      out += fmt::format("\\u{:04x}", static_cast<int>(c));
    }
  }
  out += '"';
  return out;
}

std::string json_strings(std::span<const std::string> texts) {
  std::vector<std::string> elements;
  for (const std::string& text : texts) elements.push_back(json_string(text));
  return json_list(elements);
}

std::string to_json(const Value& value) {
  if (const auto* boolean = std::get_if<bool>(&value)) return *boolean ? "true" : "false";
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  if (const auto* number = std::get_if<double>(&value)) return write_double(*number);
  if (const auto* text = std::get_if<std::string>(&value)) return json_string(*text);
  return "null";
}

std::string to_json(const Json& json) {
  if (json.is(Json::Type::string)) return json_string(json.text);
  if (json.is(Json::Type::object)) {
    JsonObject object;
    for (const Json& member : json.items) object.raw(member.key, to_json(member));
    return object.str();
  }
  if (json.is(Json::Type::list)) {
    std::vector<std::string> elements;
    for (const Json& element : json.items) elements.push_back(to_json(element));
    return json_list(elements);
  }
  return json.is(Json::Type::null) ? "null" : json.text;
}

std::string_view describe(Json::Type type) {
  switch (type) {
    case Json::Type::null: return "null";
    case Json::Type::boolean: return "a boolean";
    case Json::Type::number: return "a number";
    case Json::Type::string: return "a string";
    case Json::Type::list: return "a list";
    case Json::Type::object: break;
  }
  return "an object";
}

JsonObject& JsonObject::raw(std::string_view key, std::string_view json) {
  if (!members_.empty()) members_ += ',';
  members_.append(json_string(key)).append(":").append(json);
  return *this;
}

std::string json_list(std::span<const std::string> elements) { return "[" + join(elements, ",") + "]"; }

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string out;
  for (const std::string& part : parts) out.append(&part == parts.data() ? "" : separator).append(part);
  return out;
}

}  // namespace stipule
