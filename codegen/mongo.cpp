// MongoDB 5.0 or later. A test is a query operator, which an index can serve, unless it needs an `$expr`: to count a
// list, to compare two fields, to convert a value, to run a repeat, or to reach a key that a dotted path cannot spell.
#include "stipule/mongo.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "codegen/operands.hpp"
#include "codegen/regex.hpp"
#include "codegen/target_writer.hpp"
#include "validator/json.hpp"

namespace stipule::codegen {
namespace {

using namespace primitive;

constexpr RegexEngine pcre{.backtracks = true, .most_classes = pcre_classes};
constexpr std::string_view missing_number = R"([null,{"$numberDouble":"NaN"}])";

struct Filter {
  std::string json;
  /// Levels of objects and lists that its groups take.
  std::size_t depth = 0;
};

std::string object(std::string_view key, std::string_view json) { return JsonObject{}.raw(key, json).str(); }
std::string call(std::string_view op, const std::vector<std::string>& arguments) {
  return object(op, json_list(arguments));
}
std::string literal(std::string_view json) { return object("$literal", json); }
std::string each_of(std::string_view list, std::string_view step) {
  return object("$map", JsonObject{}.raw("input", list).raw("in", step).str());
}

Filter group(std::string_view op, const std::vector<Filter>& members) {
  if (members.empty()) return {op == "$and" ? "{}" : R"({"$nor":[{}]})"};
  if (members.size() == 1 && op != "$nor") return members.front();
  std::vector<std::string> parts;
  parts.reserve(members.size());
  for (const Filter& member : members) parts.push_back(member.json);
  return {call(op, parts), std::ranges::max(members, {}, &Filter::depth).depth + 2};
}

std::vector<std::string> keys_of(const Field& field) {
  if (!field.path.empty() && field.column == field.name && field.column_path.empty()) return field.path;
  std::vector<std::string> keys(1);
  for (const char c : field.column) c == '.' ? void(keys.emplace_back()) : keys.back().push_back(c);
  keys.insert(keys.end(), field.column_path.begin(), field.column_path.end());
  return keys;
}

// A Decimal128 and a UUID compare as the double and the text that they read as.
std::string_view conversion_of(const Field& field) {
  return field.stored_as == StoredAs::numeric ? "$toDouble" : field.stored_as == StoredAs::uuid ? "$toString" : "";
}

// Empty where a key would be read as something else.
std::string dotted_path(const Field& field) {
  const std::vector<std::string> keys = keys_of(field);
  const auto is_plain = [](const std::string& key) {
    return !key.empty() && key.front() != '$' && key.find('.') == std::string::npos;
  };
  return std::ranges::all_of(keys, is_plain) ? join(keys, ".") : "";
}

bool needs_expression(const Field& field) { return dotted_path(field).empty() || !conversion_of(field).empty(); }

// For an `$expr`, with null or an empty list for what is missing.
std::string value_of(const Field& field) {
  std::string value = json_string("$" + dotted_path(field));
  if (dotted_path(field).empty()) {
    value = R"("$$ROOT")";
    for (const std::string& key : keys_of(field))
      value = object("$getField", JsonObject{}.raw("field", literal(json_string(key))).raw("input", value).str());
  }
  if (const std::string_view convert = conversion_of(field); !convert.empty())
    value = field.list ? each_of(value, object(convert, R"("$$this")")) : object(convert, value);
  return call("$ifNull", {value, field.list ? "[]" : "null"});
}

std::string is_present(const Field& field) {
  return call("$not", {call("$in", {value_of(field), std::string{missing_number}})});
}

// A BSON date counts milliseconds.
std::int64_t unit_of(const Field& field) { return unix_unit(field) != 0 ? unix_unit(field) : 1'000; }

std::string encode(const Field& field, const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) return double_text(*number);
  const auto* integer = std::get_if<std::int64_t>(&value);
  if (integer == nullptr) return to_json(value);
  if (field.kind == Kind::date) return json_string(sortable_day(*integer));
  const std::string exact = JsonObject{}.text("$numberLong", to_json(value)).str();
  if (field.kind == Kind::timestamp && unix_unit(field) == 0) return object("$date", exact);
  return is_safe_integer(*integer) ? to_json(value) : exact;
}

// The value, or for a list one of its elements, passes the operator.
Filter test_in_expression(const Field& field, std::string_view op, const std::string& operand) {
  const std::string value = field.list ? R"("$$this")" : value_of(field);
  const std::string passes =
      op == "$regex" ? object("$regexMatch", JsonObject{}.raw("input", value).raw("regex", literal(operand)).str())
                     : call(op, {value, literal(operand)});
  if (!field.list) return {object("$expr", call("$and", {is_present(field), passes}))};
  return {object("$expr", call("$anyElementTrue", {each_of(value_of(field), passes)}))};
}

Filter test(const Field& field, std::string_view op, const std::string& operand) {
  if (needs_expression(field)) return test_in_expression(field, op, operand);
  return {object(dotted_path(field), object(op, operand))};
}

bool has_repeat(const PatternNode& node) {
  return node.type == PatternNode::Type::repeat || std::ranges::any_of(node.children, has_repeat);
}

Result<Filter> search(const Field& field, const Result<std::string>& pattern) {
  if (!pattern) return pattern.error();
  return test(field, "$regex", json_string(pattern.value()));
}

// With several values, the relation is `equal` and one of them must do.
Result<Filter> compare(const Field& field, Relation relation, std::span<const Value> values, bool ignore_case) {
  if (ignore_case) {
    STIPULE_TRY(const auto patterns, equality_regexes(pcre, values, true));
    std::vector<Filter> options;
    options.reserve(patterns.size());
    for (const std::string& pattern : patterns) options.push_back(test(field, "$regex", json_string(pattern)));
    return group("$or", options);
  }
  const std::vector<Value> stored = field.kind == Kind::timestamp ? in_units(values, relation, unit_of(field))
                                                                  : std::vector(values.begin(), values.end());
  std::vector<std::string> operands;
  operands.reserve(stored.size());
  for (const Value& value : stored) operands.push_back(encode(field, value));
  return operands.size() == 1 ? test(field, operator_name(relation), operands.front())
                              : test(field, "$in", json_list(operands));
}

class MongoWriter : public TargetWriter<MongoWriter, Filter> {
 public:
  using TargetWriter::TargetWriter;
  using TargetWriter::operator();

  Result<Filter> operator()(const All& all) {
    STIPULE_TRY(const auto members, write_each(all.members));
    return group("$and", members);
  }
  Result<Filter> operator()(const Any& any) {
    STIPULE_TRY(const auto members, write_each(any.members));
    return group("$or", members);
  }
  Result<Filter> operator()(const Not& negation) {
    STIPULE_TRY(const Filter inner, write(*negation.test));
    return group("$nor", {inner});
  }
  Result<Filter> operator()(const Exists& t) {
    const Field& tested = field(t.field);
    if (needs_expression(tested)) return Filter{object("$expr", is_present(tested))};
    return tested.kind == Kind::number ? test(tested, "$nin", std::string{missing_number})
                                       : test(tested, "$ne", "null");
  }
  Result<Filter> operator()(const Compare& t) {
    return compare(field(t.field), t.relation, values(t.value), t.ignore_case);
  }
  Result<Filter> operator()(const OneOf& t) {
    return compare(field(t.field), Relation::equal, values(t.values), t.ignore_case);
  }
  Result<Filter> operator()(const Substring& t) {
    const auto& text = std::get<std::string>(values(t.text).front());
    if (t.ignore_case || t.position != Position::start)
      return search(field(t.field), substring_regex(pcre, text, t.position, t.ignore_case));
    std::vector<Filter> bounds{test(field(t.field), "$gte", json_string(text))};
    if (const Value end = successor(text); end != Value{}) bounds.push_back(test(field(t.field), "$lt", to_json(end)));
    return group("$and", bounds);
  }
  // A repeat can reach PCRE's limits on a few kilobytes. `$regex` then drops the document, and `$regexMatch` fails.
  Result<Filter> operator()(const Matches& t) {
    STIPULE_TRY(const std::string pattern, write_regex(pcre, *t.pattern));
    return (has_repeat(*t.pattern) ? test_in_expression : test)(field(t.field), "$regex", json_string(pattern));
  }
  Result<Filter> operator()(const Holds& t) {
    if (!t.all) return compare(field(t.field), Relation::equal, values(t.values), t.ignore_case);
    std::vector<Filter> each;
    for (const Value& value : values(t.values)) {
      STIPULE_TRY(each.emplace_back(), compare(field(t.field), Relation::equal, {&value, 1}, t.ignore_case));
    }
    return group("$and", each);
  }
  Result<Filter> operator()(const Size& t) {
    const std::string count = encode({.kind = Kind::integer}, values(t.count).front());
    return Filter{object("$expr", call(operator_name(t.relation), {object("$size", value_of(field(t.field))), count}))};
  }
  Result<Filter> operator()(const CompareFields& t) {
    const Field& left = field(t.field);
    const Field& right = field(t.other);
    const auto side = [&](const Field& one) {
      if (left.kind != right.kind) return object("$toDouble", value_of(one));
      if (unix_unit(left) == unix_unit(right)) return value_of(one);
      return call("$multiply", {object("$toLong", value_of(one)), std::to_string(unit_of(one))});
    };
    const std::string passes = call(operator_name(t.relation), {side(left), side(right)});
    return Filter{object("$expr", call("$and", {is_present(left), is_present(right), passes}))};
  }
};

}  // namespace
}  // namespace stipule::codegen

namespace stipule {

std::string MongoQuery::to_json() const { return JsonObject{}.raw("filter", filter).raw("collation", collation).str(); }

Result<MongoQuery> to_mongo(const Predicate& predicate, const Bindings& bindings) {
  STIPULE_TRY(const Bound bound, Bound::make(predicate, bindings));
  const codegen::Target target{"MongoDB", predicate.schema(), bound};
  STIPULE_TRY(codegen::Filter filter, codegen::MongoWriter(target).write(predicate.condition()));
  STIPULE_CHECK(target.check_limit(filter.depth, 100, "levels of nesting"));
  STIPULE_CHECK(target.check_limit(filter.json.size(), std::size_t{16} << 20, "bytes"));
  return MongoQuery{std::move(filter.json)};
}

}  // namespace stipule
