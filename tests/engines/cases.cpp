// The library's side of the tests on real engines. It works on many rules at once, which the command does not.
//
//   engine_cases draw ROWS RULES   prints {"schema", "rows", "rules"}; a row holds each member as JSON text
//   engine_cases expect            reads that, and prints for each rule the rows that the reference evaluator matches
//   engine_cases compile TARGET    reads that, and prints for each rule its query, or {"refused": message}
#include <iostream>
#include <iterator>

#include "stipule/mongo.hpp"
#include "stipule/postgrest.hpp"
#include "stipule/sql.hpp"
#include "support/generator.hpp"
#include "support/helpers.hpp"
#include "validator/number.hpp"
#include "validator/time.hpp"

namespace stipule::testing {
namespace {

std::string draw(std::size_t row_count, std::size_t rule_count) {
  Generator generator(31);
  std::vector<std::string> rows(row_count);
  for (std::string& row : rows) {
    const Sample sample = generator.sample();
    JsonObject members;
    for (Slot slot = 0; slot < sample.members.size(); ++slot)
      members.text(Generator::schema()[slot].name, sample.members[slot]);
    row = members.str();
  }
  std::vector<std::string> rules(rule_count);
  for (std::size_t i = 0; i < rule_count; ++i) {
    const Bindings bindings = generator.bindings();
    JsonObject params;
    for (const auto& [name, json] : bindings.params) params.raw(name, json);
    rules[i] = JsonObject{}
                   .text("rule", generator.rule(false, static_cast<int>(i % 4)))
                   .text("now", to_string(bindings.now.value()))
                   .text("timezone", bindings.timezone)
                   .raw("params", params.str())
                   .str();
  }
  return JsonObject{}
      .raw("schema", Generator::schema().to_json())
      .raw("rows", json_list(rows))
      .raw("rules", json_list(rules))
      .str();
}

Value value_of(Kind kind, const Json& json) {
  if (json.is(Json::Type::null) || (kind == Kind::number && json.text == "NaN")) return {};
  switch (kind) {
    case Kind::boolean: return json.is_true();
    case Kind::integer: return read_integer(json.text).value();
    case Kind::number: return read_double(json.text).value();
    case Kind::timestamp: return must(parse_instant(json.text)).time_since_epoch().count();
    case Kind::date: return read_day(json.text).value();
    default: return json.text;
  }
}

Record record_of(const Schema& schema, const Json& row) {
  Record record{schema};
  for (const Json& member : row.items) {
    const Slot slot = schema.slot(member.key).value();
    const Json json = must(parse_json(member.text, {.allow_nan = true}));
    std::vector<Value> elements;
    elements.reserve(json.items.size());
    for (const Json& element : json.items) elements.push_back(value_of(schema[slot].kind, element));
    (schema[slot].list ? record.set_list(slot, elements) : record.set(slot, value_of(schema[slot].kind, json))).value();
  }
  return record;
}

std::string expect(const Predicate& predicate, const Bindings& bindings, const std::vector<Record>& records) {
  std::vector<std::string> ids;
  for (std::size_t id = 0; id < records.size(); ++id) {
    if (must(evaluate(predicate, records[id], bindings))) ids.push_back(std::to_string(id));
  }
  return json_list(ids);
}

Result<std::string> compile(const Predicate& predicate, const Bindings& bindings, const std::string& target,
                            const Json& test) {
  if (target == "mongo") {
    STIPULE_TRY(const MongoQuery query, to_mongo(predicate, bindings));
    return query.to_json();
  }
  if (target == "postgrest") {
    STIPULE_TRY(const std::string query, to_postgrest(predicate, bindings));
    return JsonObject{}.text("query", query).str();
  }
  const SqlOptions options{.bindings = bindings,
                           .placeholders = find_placeholders(test["placeholders"].text).value(),
                           .alias = test["alias"].text};
  STIPULE_TRY(const Query query, to_sql(predicate, find_dialect(target).value(), options));
  return query.to_json();
}

std::string answer(const std::vector<std::string>& arguments) {
  if (arguments.at(0) == "draw") return draw(std::stoul(arguments.at(1)), std::stoul(arguments.at(2)));
  const Json input = must(parse_json(std::string{std::istreambuf_iterator<char>{std::cin}, {}}));
  const Schema schema = must(Schema::parse(to_json(input["schema"])));
  std::vector<Record> records;
  for (const Json& row : input["rows"].items) records.push_back(record_of(schema, row));
  std::vector<std::string> answers;
  for (const Json& test : input["rules"].items) {
    const Predicate predicate = must(check(schema, test["rule"].text));
    Bindings bindings = bindings_of(test);
    bindings.timezone = test["timezone"].text;
    const Result<std::string> result = arguments.at(0) == "expect"
                                           ? expect(predicate, bindings, records)
                                           : compile(predicate, bindings, arguments.at(1), test);
    const bool refused = code_of(result) == "unsupported-by-target";
    answers.push_back(refused ? JsonObject{}.text("refused", result.error().message()).str() : must(result));
  }
  return json_list(answers);
}

}  // namespace
}  // namespace stipule::testing

int main(int count, char** words) try {
  std::cout << stipule::testing::answer({words + 1, words + count}) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
