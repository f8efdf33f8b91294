#include "stipule/infer.hpp"
#include "support/catch.hpp"
#include "support/generator.hpp"
#include "support/helpers.hpp"

namespace stipule::testing {

TEST_CASE("JSON Schema in Pydantic's style", "[validator]") {
  const Schema schema = must(Schema::parse(R"({
    "$defs": {"Tier": {"enum": ["free", "gold"], "type": "string"},
              "User": {"type": "object", "properties": {"age": {"type": "integer"}, "boss": {"anyOf": [{"$ref": "#/$defs/User"}, {"type": "null"}]}}}},
    "type": "object", "x-stipule": {"timezone": "Europe/Berlin", "params": {"me": "string"}},
    "properties": {
      "tier": {"$ref": "#/$defs/Tier", "description": "the plan", "x-stipule": {"ordered": true}},
      "user": {"anyOf": [{"$ref": "#/$defs/User"}, {"type": "null"}], "default": null},
      "at": {"anyOf": [{"type": "string", "format": "date-time"}, {"type": "null"}], "x-stipule": {"column": "created_at"}},
      "tiers": {"type": "array", "items": {"$ref": "#/$defs/Tier"}},
      "lines": {"type": "array", "items": {"$ref": "#/$defs/User"}},
      "meta": {"type": "object", "additionalProperties": {"type": "string"}},
      "id": {"anyOf": [{"type": "string"}, {"type": "integer"}]}}})"));
  CHECK(
      schema.to_json() ==
      R"({"timezone":"Europe/Berlin","fields":{"tier":{"enum":["free","gold"],"ordered":true,"description":"the plan"},"user.age":"integer",)"
      R"("at":{"kind":"timestamp","column":"created_at"},"tiers":{"enum":["free","gold"],"list":true}},"params":{"me":"string"},)"
      R"("untestable":{"user.boss":"defined in terms of itself","lines":"a list of objects","meta":"a map with no fixed keys","id":"of several types"}})");
  CHECK(check(schema, "lines.age > 1").error().message() == "`lines` cannot be tested: it is a list of objects");
}

TEST_CASE("how a field is stored is part of the schema and of its hash", "[validator]") {
  const std::string stored =
      R"({"fields":{"a":{"kind":"timestamp","column":"c","columnPath":["k"],"storedAs":"unixSeconds"}}})";
  CHECK(must(Schema::parse(stored)).to_json() == stored);
  CHECK(must(Schema::parse(stored)).hash() !=
        must(Schema::parse(R"({"fields":{"a":{"kind":"timestamp","column":"c"}}})")).hash());
}

TEST_CASE("JSON Schema in Zod's style", "[validator]") {
  const Schema schema =
      must(Schema::parse(R"({"$ref": "#/definitions/Order", "definitions": {"Order": {"type": "object", "properties": {
    "fields": {"type": ["number", "null"], "examples": [1.5]}, "on": {"type": "string", "format": "date"},
    "kind": {"anyOf": [{"type": "string", "const": "a"}, {"type": "string", "const": "b"}]},
    "again": {"$ref": "#/definitions/Order/properties/on"}, "code": {"enum": [1, 2]}}}}})"));
  CHECK(
      schema.to_json() ==
      R"({"fields":{"fields":{"kind":"number","examples":[1.5]},"on":"date","kind":{"enum":["a","b"]},"again":"date","code":"integer"}})");
}

TEST_CASE("unions, intersections and settings in odd places", "[validator]") {
  const Schema schema = must(Schema::parse(R"({"$ref": "#/$defs/a%20b", "$defs": {
    "A": {"enum": ["a", "b", "a"]}, "B": {"enum": ["b", "c"]}, "Loop": {"anyOf": [{"$ref": "#/$defs/Loop"}, {"type": "string"}]},
    "a b": {"x-stipule": {"timezone": "UTC"}, "allOf": [{"properties": {"n": {"type": "integer"}}}], "properties": {
      "n": {"type": "integer"}, "parent": {"$ref": "#/$defs/a%20b"}, "loop": {"$ref": "#/$defs/Loop"},
      "e": {"anyOf": [{"$ref": "#/$defs/A"}, {"$ref": "#/$defs/B"}]}, "x": {"anyOf": [{"type": "integer"}, {"type": "number"}]},
      "at": {"anyOf": [{"type": "string", "format": "date-time"}, {"type": "string", "format": "date"}]},
      "tags": {"type": "array", "items": {"type": "string", "x-stipule": {"ignoreCase": true}}}}}}})"));
  CHECK(
      schema.to_json() ==
      R"({"timezone":"UTC","fields":{"n":"integer","e":{"enum":["a","b","c"]},"x":"number","tags":{"kind":"string[]","ignoreCase":true}},)"
      R"("untestable":{"parent":"defined in terms of itself","loop":"defined in terms of itself","at":"of several types"}})");
}

TEST_CASE("a bad schema is refused with its cause", "[validator]") {
  const std::vector<std::pair<const char*, const char*>> cases{
      {R"({"fields": {"a": "strng"}})", "did you mean `string`?"},
      {R"({"fields": {"a": {"kind": "string", "ignorecase": true}}})", "did you mean `ignoreCase`?"},
      {R"({"fields": {"a": {"kind": "integer", "ordered": true}}})", "only an enum"},
      {R"({"fields": {"a": {"kind": "timestamp", "storedAs": "unixSecond"}}})", "did you mean `unixSeconds`?"},
      {R"({"fields": {"a": {"kind": "date", "storedAs": "unixSeconds"}}})", "only for the kind `timestamp`"},
      {R"({"fields": {"a": {"kind": "string", "storedAs": "uuid", "columnPath": ["b"]}}})", "lies inside its column"},
      {R"({"fields": {"a": {"kind": "string", "columnPath": []}}})", "at least one key"},
      {R"({"fields": {"a": {"enum": []}}})", "no values"},
      {R"({"fields": {"a": {"enum": ["x", "x"]}}})", "listed twice"},
      {R"({"fields": {"a": "date[]"}})", "list of times"},
      {R"({"fields": {"$a": "string"}})", "begins with `$`"},
      {R"({"fields": {"a.__proto__": "string"}})", "`__proto__`"},
      {R"({"fields": {"a": "string", "a": "integer"}})", "appears twice"},
      {R"({"fields": {"a": "string", "b": {"kind": "string", "path": ["a"]}}})", "same place"},
      {R"({"fields": {}, "timezone": "/etc/localtime"})", "unknown time zone"},
      {R"({"fields": {}, "timzone": "UTC"})", "did you mean `timezone`?"},
      {R"({"properties": {"a": {"$ref": "#/nowhere"}}})", "leads nowhere"},
      {R"({"fields": {"a": {"kind": "string[]", "list": false}}})", "is a list"},
      {R"({"properties": {"a": {"properties": {"b": {}}, "x-stipule": {"column": "c"}}}})",
       "no effect on the nested object"},
      {R"({"a": "string"})", "neither `fields` nor `properties`"},
      {"{\n\"fields\": {", "line 2"},
      {"\xFF\xFE{", "UTF-16"},
  };
  for (const auto& [json, words] : cases) {
    const auto result = Schema::parse(json);
    INFO(json << "\n" << report_of(result));
    CHECK(code_of(result) == "bad-schema");
    CHECK(has(report_of(result), words));
  }
}

TEST_CASE("a `$ref` bomb is refused", "[validator]") {
  JsonObject definitions;
  for (int level = 0; level < 30; ++level) {
    const std::string next = JsonObject{}.text("$ref", "#/$defs/" + std::to_string(level + 1)).str();
    definitions.raw(std::to_string(level),
                    JsonObject{}.raw("properties", JsonObject{}.raw("a", next).raw("b", next).str()).str());
  }
  const std::string bomb = JsonObject{}.text("$ref", "#/$defs/0").raw("$defs", definitions.raw("30", "{}").str()).str();
  CHECK(code_of(Schema::parse(bomb)) == "bad-schema");
}

TEST_CASE("a schema's hash follows what it declares", "[validator]") {
  const auto hash = [](const char* json) { return must(Schema::parse(json)).hash(); };
  const std::string plain = hash(R"({"fields": {"a": "integer", "b": "string"}})");
  CHECK(plain == "fd3648f3c01cd5a9035ce733dde2afcca46719e4202fe036fec8ddcb83186a73");
  CHECK(plain == hash(R"({"properties": {"b": {"type": "string"}, "a": {"type": "integer"}}})"));
  CHECK(plain != hash(R"({"fields": {"a": "number", "b": "string"}})"));
  CHECK(must(Schema::parse(Generator::schema().to_json())) == Generator::schema());
}

TEST_CASE("inference gives each field the narrowest kind that fits", "[validator]") {
  SchemaInference inference;
  inference
      .add(
          R"({"n": 1, "x": NaN, "u": {"on": "2027-01-01"}, "at": "2027-01-01T00:00:00Z", "s": "2027-01-01", "l": [], "m": 1, "o": [{}], "$id": 1})")
      .value();
  inference.add(R"({"n": null, "x": 1.5, "u.on": "2027-01-02", "s": "soon", "l": ["a", null], "m": "a", "z": null})")
      .value();
  CHECK(must(inference.finish()).to_json() ==
        R"({"fields":{"n":"integer","x":"number","u.on":"date","at":"timestamp","s":"string","l":"string[]"},)"
        R"("untestable":{"m":"of several types","o":"a list of objects","z":"null or empty in every sample"}})");
  CHECK(code_of(inference.add("[]")) == "bad-record");
  CHECK(code_of(SchemaInference{}.finish()) == "bad-record");
}

}  // namespace stipule::testing
