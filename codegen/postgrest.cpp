// PostgREST 10 or later. A filter cannot name a collation, so text is tested with patterns, which go by code point.
// Only single tests are negated, so a test may be NULL on a missing value until it is.
#include "stipule/postgrest.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "codegen/operands.hpp"
#include "codegen/regex.hpp"
#include "codegen/target_writer.hpp"
#include "validator/json.hpp"

namespace stipule::codegen {
namespace {

using namespace primitive;

// `(?c)` respects case in a citext column too.
constexpr RegexEngine regex{{"^", "$", ascii_boundary, postgres_nothing, postgres_escape}, "(?c)"};

struct Filter {
  std::string text;
  /// Where this is NULL, the filter is too. Empty for a filter that never is.
  std::string column;
};

std::string group(std::string_view op, const std::vector<std::string>& members) {
  return members.size() == 1 ? members.front() : fmt::format("{}({})", op, join(members, ","));
}

std::string name_of(const std::string& name) {
  const bool is_plain = !name.empty() && name.front() >= 'a' && name != "not" && name != "and" && name != "or" &&
                        std::ranges::all_of(name, [](char c) { return is_alphanumeric(c) || c == '_'; });
  return is_plain ? name : backslash_quoted(name, '"');
}

std::string operand_of(const std::string& text) {
  const bool is_plain =
      !text.empty() && std::ranges::all_of(text, [](char c) { return is_alphanumeric(c) || c == '-'; });
  return is_plain ? text : backslash_quoted(text, '"');
}

Result<std::string> column_of(const Field& field) {
  std::string column = name_of(field.column);

  if (field.column == "*") return cannot("it takes the name `*` for all columns");
  if (!field.column_path.empty() && (field.list || !is_text(field.kind)))
    return cannot("inside a JSON column it can test only text", "expose the value as a column of a view");
  for (const std::string& key : field.column_path)
    column += (&key == &field.column_path.back() ? "->>" : "->") + name_of(key);
  return column;
}

std::string test(const std::string& column, std::string_view op, const std::string& operand) {
  return fmt::format("{}.{}.{}", column, op, operand_of(operand));
}

// The grammar has no constant and no empty group.
std::string always(const std::string& column) { return fmt::format("or({0}.is.null,{0}.not.is.null)", column); }
std::string never(const std::string& column) { return "not." + always(column); }

// A numeric column compares decimals, and the rule the doubles that they read as.
std::string compare_decimal(const std::string& column, Relation relation, double number) {
  const Decimals same = decimals_of(number);
  const auto from = [&](bool inside) {
    return test(column, inside == same.inclusive ? "gte" : "gt", inside ? same.low : same.high);
  };
  const auto up_to = [&](bool inside) {
    return test(column, inside == same.inclusive ? "lte" : "lt", inside ? same.high : same.low);
  };
  if (relation == Relation::equal) return group("and", {from(true), up_to(true)});
  return is_lower_bound(relation) ? from(relation == Relation::at_least) : up_to(relation == Relation::at_most);
}

// With several values, the relation is `equal` and one of them must do.
std::string compare_plainly(const Field& field, const std::string& column, Relation relation,
                            std::span<const Value> values) {
  const bool is_decimal = field.stored_as == StoredAs::numeric;
  std::vector<std::string> parts;
  for (const Value& value : values) {
    parts.push_back(is_decimal ? compare_decimal(column, relation, std::get<double>(value))
                               : operand_of(postgres_text(stored_kind(field), value)));
  }
  if (is_decimal) return group("or", parts);
  if (parts.size() > 1) return fmt::format("{}.in.({})", column, join(parts, ","));
  return fmt::format("{}.{}.{}", column, operator_name(relation).substr(1), parts.front());
}

Result<Filter> search(const Field& field, std::string_view op, const Result<std::string>& pattern) {
  STIPULE_TRY(const std::string column, column_of(field));
  if (field.stored_as == StoredAs::uuid) return cannot("it tests a uuid column only for equality");
  if (!pattern) return pattern.error();
  return Filter{test(column, op, pattern.value()), column};
}

Result<Filter> compare(const Field& field, Relation relation, std::span<const Value> given, bool ignore_case) {
  STIPULE_TRY(const std::string column, column_of(field));
  if (field.kind == Kind::string && relation != Relation::equal) {
    const bool or_equal = relation == Relation::at_most || relation == Relation::greater;
    return search(field, is_upper_bound(relation) ? "match" : "not.match",
                  below_regex(regex, std::get<std::string>(given.front()), or_equal));
  }
  std::vector<Value> values = ignore_case ? folded(given) : std::vector(given.begin(), given.end());
  if (unix_unit(field) != 0) values = in_units(values, relation, unix_unit(field));
  if (field.stored_as == StoredAs::uuid) values = only_uuids(values);
  if (values.empty()) return Filter{never(column)};

  // The plain test is the one that an index serves, and the pattern makes it exact.
  std::vector<std::string> parts;
  const bool has_collation = is_text(field.kind) && field.stored_as == StoredAs::usual;
  if (!has_collation || !ignore_case) parts.push_back(compare_plainly(field, column, relation, values));
  if (has_collation) {
    STIPULE_TRY(const std::string pattern, equality_regex(regex, values, ignore_case));
    parts.push_back(test(column, "match", pattern));
  }
  if (field.kind == Kind::number && is_lower_bound(relation)) parts.push_back(test(column, "neq", "NaN"));
  return Filter{group("and", parts), column};
}

class PostgrestWriter : public TargetWriter<PostgrestWriter, Filter> {
 public:
  using TargetWriter::TargetWriter;
  using TargetWriter::operator();

  Result<Filter> operator()(const All& all) { return joined("and", all.members); }
  Result<Filter> operator()(const Any& any) { return joined("or", any.members); }
  Result<Filter> operator()(const Not& negation) {
    STIPULE_TRY(const Filter inner, write(*negation.test));
    return Filter{
        fmt::format("not.and({}{})", inner.text, inner.column.empty() ? "" : "," + inner.column + ".not.is.null")};
  }
  Result<Filter> operator()(const Exists& t) {
    STIPULE_TRY(const std::string column, column_of(field(t.field)));
    return field(t.field).kind == Kind::number ? Filter{test(column, "neq", "NaN"), column}
                                               : Filter{column + ".not.is.null"};
  }
  Result<Filter> operator()(const Compare& t) {
    return compare(field(t.field), t.relation, values(t.value), t.ignore_case);
  }
  Result<Filter> operator()(const OneOf& t) {
    return compare(field(t.field), Relation::equal, values(t.values), t.ignore_case);
  }
  Result<Filter> operator()(const Substring& t) {
    const auto& text = std::get<std::string>(values(t.text).front());
    return search(field(t.field), "match", substring_regex(regex, text, t.position, t.ignore_case));
  }
  Result<Filter> operator()(const Matches& t) {
    return search(field(t.field), "match", write_regex(regex, *t.pattern));
  }
  Result<Filter> operator()(const Holds& t) {
    const Field& list = field(t.field);
    STIPULE_TRY(const std::string column, column_of(list));
    if (t.ignore_case) return cannot("it cannot ignore case in a list");
    if (list.stored_as == StoredAs::numeric) return cannot("it cannot read the elements of a list as doubles");
    std::vector<Value> wanted(values(t.values).begin(), values(t.values).end());
    if (list.stored_as == StoredAs::uuid) wanted = only_uuids(wanted);
    if (t.all && wanted.size() < values(t.values).size()) return Filter{never(column)};
    if (t.all && wanted.empty()) return Filter{always(column)};
    return Filter{test(column, t.all ? "cs" : "ov", postgres_array(list.kind, wanted)), column};
  }
  // `->` reads an array as JSON, where a null element is not NULL.
  Result<Filter> operator()(const Size& t) {
    STIPULE_TRY(const std::string column, column_of(field(t.field)));
    const auto count = std::clamp<std::int64_t>(std::get<std::int64_t>(values(t.count).front()), -1, INT32_MAX);
    const auto longer = [&](std::int64_t than, bool wanted) {
      if (than < 0) return wanted ? always(column) : never(column);
      return fmt::format("{}->{}.{}is.null", column, than, wanted ? "not." : "");
    };
    if (t.relation == Relation::equal) return Filter{group("and", {longer(count - 1, true), longer(count, false)})};
    const bool from_below = t.relation == Relation::at_least || t.relation == Relation::less;
    return Filter{longer(count - (from_below ? 1 : 0), is_lower_bound(t.relation))};
  }
  Result<Filter> operator()(const CompareFields& /*test*/) {
    return cannot("it cannot compare two columns", "expose the comparison as a column of a view");
  }

 private:
  Result<Filter> joined(std::string_view op, const std::vector<Condition>& members) {
    if (members.empty())
      return Filter{op == "and" ? always(name_of(field(0).column)) : never(name_of(field(0).column))};
    STIPULE_TRY(const auto written, write_each(members));
    std::vector<std::string> parts;
    parts.reserve(written.size());
    for (const Filter& member : written) parts.push_back(member.text);
    return Filter{group(op, parts)};
  }
};

}  // namespace
}  // namespace stipule::codegen

namespace stipule {

Result<std::string> to_postgrest(const Predicate& predicate, const Bindings& bindings) {
  if (predicate.schema().fields().empty())
    return codegen::cannot("PostgREST needs a column to test, and the schema has none");
  STIPULE_TRY(const Bound bound, Bound::make(predicate, bindings));
  const codegen::Target target{"PostgREST", predicate.schema(), bound};
  STIPULE_TRY(const codegen::Filter filter, codegen::PostgrestWriter(target).write(predicate.condition()));
  const std::string members = filter.text.starts_with("and(") ? filter.text.substr(3) : "(" + filter.text + ")";
  std::string query =
      "and=" + codegen::percent_encoded(members, [](char c) {
        return codegen::is_alphanumeric(c) || std::string_view{"(),.:_-"}.find(c) != std::string_view::npos;
      });
  // Its web server reads 50 KiB of a request's head.
  STIPULE_CHECK(target.check_limit(query.size(), 48'000, "bytes of URL"));
  return query;
}

}  // namespace stipule
