#include "validator/schema_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "stipule/limits.hpp"
#include "validator/text.hpp"
#include "validator/time.hpp"

namespace stipule {

namespace {

using Type = Json::Type;

// In the order of `StoredAs`, after `usual`.
constexpr auto storages = std::to_array<Storage>({{"unixSeconds", Kind::timestamp},
                                                  {"unixMilliseconds", Kind::timestamp},
                                                  {"unixMicroseconds", Kind::timestamp},
                                                  {"uuid", Kind::string},
                                                  {"numeric", Kind::number},
                                                  {"enum", Kind::enumeration}});

void index_values(Field& field) {
  if (field.kind != Kind::enumeration) field.values.clear();
  for (const std::string& value : field.values) field.positions.emplace(value, field.positions.size());
}

}  // namespace

const Storage& storage_of(const Field& field) { return storages[static_cast<std::size_t>(field.stored_as) - 1]; }

std::string joined_path(const Field& field) { return field.path.empty() ? field.name : join(field.path, "."); }

void SchemaReader::refuse(Span span, std::string message, std::string help) {
  faults_.add(span, {Code::bad_schema, std::move(message), std::move(help)});
}

void SchemaReader::refuse_choice(Span span, std::string_view what, std::string_view typed,
                                 std::vector<std::string> allowed) {
  std::string help = did_you_mean(typed, allowed);
  faults_.add(span, {.code = Code::bad_schema,
                     .message = fmt::format("unknown {} {}", what, ticked(typed)),
                     .help = std::move(help),
                     .allowed = std::move(allowed)});
}

bool SchemaReader::expect(const Json& json, Type type) {
  if (!json.is(type)) {
    refuse(json.span, fmt::format("expected {}, not {}", describe(type), describe(json.type)));
  } else if (json.text.find('\0') != std::string::npos) {
    refuse(json.span, "text in a schema cannot hold NUL");
  }
  return json.is(type);
}

void SchemaReader::read_settings(const Json& settings) {
  if (!expect(settings, Type::object)) return;
  for (const Json& member : settings.items) {
    if (member.key == "fields") {
      if (!expect(member, Type::object)) continue;
      for (const Json& field : member.items) add_field(read_field(field), field.key_span);
    } else if (member.key == "params") {
      if (!expect(member, Type::object)) continue;
      for (const Json& param : member.items) {
        accept_name(param.key, param.key_span);
        check_attributes(declarations.params.emplace_back(read_field(param)), param.key_span);
        index_values(declarations.params.back());
      }
    } else if (member.key == "untestable") {
      if (!expect(member, Type::object)) continue;
      for (const Json& reason : member.items) {
        if (expect(reason, Type::string)) add_untestable({reason.key, reason.text}, reason.key_span);
      }
    } else if (member.key == "timezone") {
      if (expect(member, Type::string) && !find_zone(member.text)) {
        refuse(member.span, fmt::format("unknown time zone {}", ticked(member.text)),
               "use an IANA name such as Europe/Berlin, and check that tzdata is installed");
      }
      declarations.timezone = member.text;
    } else if (member.key != "description" && member.key != "title" && member.key != "$schema") {
      refuse_choice(member.key_span, "schema setting", member.key, {"fields", "params", "timezone", "untestable"});
    }
  }
}

Field SchemaReader::read_field(const Json& member) {
  Field field{.name = member.key};
  if (member.is(Type::string)) {
    read_kind(member, field);
  } else if (member.find("kind") != nullptr || member.find("enum") != nullptr) {
    read_attributes(member, field);
  } else {
    refuse(member.span, fmt::format("{} has no kind", ticked(member.key)),
           R"(write "integer", {"kind": "integer"} or {"enum": ["a", "b"]}; a nested field is named "user.age")");
  }
  return field;
}

void SchemaReader::read_kind(const Json& name, Field& field) {
  if (!expect(name, Type::string)) return;
  std::vector<std::string> known;
  for (const bool list : {false, true}) {
    for (const Kind kind :
         {Kind::boolean, Kind::integer, Kind::number, Kind::string, Kind::timestamp, Kind::date, Kind::enumeration}) {
      const std::string spelling = kind_name({.kind = kind, .list = list});
      if (spelling == name.text) {
        field.kind = kind;
        field.list = field.list || list;
        return;
      }
      if (!list || kind <= Kind::string) known.push_back(spelling);
    }
  }
  refuse_choice(name.span, "kind", name.text, std::move(known));
}

void SchemaReader::read_values(const Json& list, Field& field) {
  std::unordered_set<std::string_view> seen;
  field.values.clear();
  for (const Json& value : list.items) {
    if (value.is(Type::null) || !expect(value, Type::string)) continue;
    if (!seen.insert(value.text).second) refuse(value.span, fmt::format("{} is listed twice", ticked(value.text)));
    field.values.push_back(value.text);
  }
  field.kind = Kind::enumeration;
}

std::vector<std::string> SchemaReader::read_path(const Json& list) {
  std::vector<std::string> keys;
  if (!expect(list, Type::list)) return keys;
  if (list.items.empty()) refuse(list.span, "a path needs at least one key");
  for (const Json& key : list.items) keys.push_back(expect(key, Type::string) ? key.text : "");
  return keys;
}

void SchemaReader::read_storage(const Json& name, Field& field) {
  if (!expect(name, Type::string)) return;
  std::vector<std::string> known;
  for (const Storage& storage : storages) {
    known.emplace_back(storage.name);
    if (storage.name != name.text) continue;
    field.stored_as = static_cast<StoredAs>(known.size());
    return;
  }
  refuse_choice(name.span, "storage", name.text, std::move(known));
}

void SchemaReader::read_attributes(const Json& attributes, Field& field) {
  if (!expect(attributes, Type::object)) return;
  if (const Json* kind = attributes.find("kind")) read_kind(*kind, field);
  for (const Json& member : attributes.items) {
    const auto text = [&] { return expect(member, Type::string) ? member.text : ""; };
    const auto flag = [&] { return expect(member, Type::boolean) && member.is_true(); };
    if (member.key == "enum") {
      if (field.kind != Kind::string && field.kind != Kind::enumeration)
        refuse(member.key_span, "an enum holds strings");
      if (expect(member, Type::list)) read_values(member, field);
    } else if (member.key == "list") {
      if (field.list && !flag()) refuse(member.span, fmt::format("the kind of {} is a list", ticked(field.name)));
      field.list = flag();
    } else if (member.key == "ordered") {
      field.ordered = flag();
    } else if (member.key == "ignoreCase") {
      field.ignore_case = flag();
    } else if (member.key == "column") {
      field.column = text();
    } else if (member.key == "unit") {
      field.unit = text();
    } else if (member.key == "description") {
      field.description = text();
    } else if (member.key == "examples") {
      if (!expect(member, Type::list)) continue;
      for (const Json& example : member.items) field.examples.push_back(to_json(example));
    } else if (member.key == "path") {
      field.path = read_path(member);
    } else if (member.key == "columnPath") {
      field.column_path = read_path(member);
    } else if (member.key == "storedAs") {
      read_storage(member, field);
    } else if (member.key != "kind") {
      refuse_choice(member.key_span, "field setting", member.key,
                    {"kind", "enum", "list", "ordered", "ignoreCase", "column", "columnPath", "storedAs", "path",
                     "unit", "description", "examples"});
    }
  }
}

bool SchemaReader::accept_name(const std::string& name, Span span) {
  if (name.empty() || name.find('\0') != std::string::npos) {
    refuse(span, "a name cannot be empty or hold NUL");
  } else if (name.size() > Limits::name_bytes) {
    refuse(span, fmt::format("the name {} is longer than {} bytes", ticked(name), Limits::name_bytes));
  } else if (name.starts_with('$')) {
    refuse(span, fmt::format("the name {} begins with `$`, which marks operators", ticked(name)),
           R"(choose another name, and give the record's key as its "path")");
  } else if (("." + name + ".").find(".__proto__.") != std::string::npos) {
    refuse(span, "the name `__proto__` is not allowed");
  } else {
    return true;
  }
  return false;
}

void SchemaReader::check_attributes(const Field& field, Span span) {
  const auto refuse_if = [&](bool wrong, std::string_view why) {
    if (wrong) refuse(span, fmt::format("{} {}", ticked(field.name), why));
  };
  const bool is_enum = field.kind == Kind::enumeration;
  refuse_if(is_enum && field.values.empty(), "is an enum with no values");
  refuse_if(field.ordered && !is_enum, "is `ordered`, which only an enum can be");
  refuse_if(field.ignore_case && field.kind != Kind::string, "has `ignoreCase`, which only strings can have");
  refuse_if(field.list && field.kind > Kind::enumeration, "is a list of times, which is not a kind");
  refuse_if(static_cast<std::size_t>(std::ranges::count(joined_path(field), '.')) >= Limits::name_parts,
            fmt::format("is nested more than {} deep", Limits::name_parts));
  refuse_if(field.column_path.size() > Limits::name_parts,
            fmt::format("lies more than {} deep in its column", Limits::name_parts));
  if (field.stored_as == StoredAs::usual) return;
  const Storage& storage = storage_of(field);
  refuse_if(field.kind != storage.kind, fmt::format("is stored as `{}`, which is only for the kind `{}`", storage.name,
                                                    kind_name({.kind = storage.kind})));
  refuse_if(field.kind != Kind::timestamp && !field.column_path.empty(),
            fmt::format("lies inside its column, so it cannot be stored as `{}`", storage.name));
}

void SchemaReader::add_field(Field field, Span span) {
  if (!accept_name(field.name, span)) return;
  check_attributes(field, span);
  if (!names_.insert(field.name).second) refuse(span, fmt::format("{} is declared twice", ticked(field.name)));
  if (names_.size() > Limits::schema_fields)
    refuse(span, fmt::format("there are over {} fields", Limits::schema_fields));
  if (field.column.empty()) field.column = field.name;

  index_values(declarations.fields.emplace_back(std::move(field)));
}

void SchemaReader::add_untestable(Untestable untestable, Span span) {
  if (accept_name(untestable.name, span)) declarations.untestable.push_back(std::move(untestable));
}

}  // namespace stipule
