#include "codegen/sql/writer.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "codegen/sql/nesting.hpp"
#include "validator/json.hpp"
#include "validator/text.hpp"

namespace stipule::codegen {
namespace {

using namespace primitive;

// Its guards are kept apart, so that tests that are joined by AND can share them.
struct Guarded {
  Expression test;
  std::vector<std::string> guards;
  bool is_closed = false;  // one term, with no guards, that needs no more brackets
};

Guarded closed(Expression expression) { return {std::move(expression), {}, true}; }

Expression close(Guarded open) {
  if (open.is_closed) return std::move(open.test);
  if (!open.test.sql.empty()) open.guards.insert(open.guards.begin(), std::move(open.test.sql));
  return {"(" + join(open.guards, " AND ") + ")"};
}

std::size_t count_terms(std::string_view sql) {
  std::size_t terms = 1;
  for (std::size_t at = 0; (at = sql.find(" AND ", at)) != std::string_view::npos; ++at) ++terms;
  return terms;
}

// An upper estimate of what a test takes of an LR parser's stack.
std::size_t stack_of(std::string_view sql) {
  std::size_t deepest = 0;
  std::vector<std::size_t> open{0};
  for (; !sql.empty(); sql.remove_prefix(1)) {
    if (sql.front() == '(')
      deepest = std::max(deepest, open.emplace_back(open.back() + (sql.starts_with("(SELECT") ? 8 : 4)));
    if (sql.front() == ')' && open.size() > 1) open.pop_back();
  }
  return deepest;
}

bool is_past_year_9999(Kind kind, const Value& value) {
  return kind >= Kind::timestamp && text_of(kind, value).starts_with("10000");
}

class SqlWriter : public TargetWriter<SqlWriter, Guarded> {
 public:
  SqlWriter(const Target& target, const SqlDialect& dialect, std::string_view qualifier, Parameters& parameters)
      : TargetWriter(target), dialect_(dialect), qualifier_(qualifier), parameters_(parameters) {}
  using TargetWriter::operator();

  Result<Guarded> operator()(const All& all) {
    if (all.members.empty()) return Guarded{{std::string{dialect_.always}}};
    STIPULE_TRY(auto members, write_each(all.members));
    std::vector<Expression> terms;
    for (Guarded& member : members) {
      if (!member.test.sql.empty()) terms.push_back(std::move(member.test));
    }
    std::set<std::string_view> seen;
    for (const Guarded& member : members) {
      for (const std::string& guard : member.guards) {
        if (seen.insert(guard).second) terms.push_back({guard});
      }
    }
    return closed(join_expressions(std::move(terms), "AND", dialect_.limits));
  }
  Result<Guarded> operator()(const Any& any) {
    if (any.members.empty()) return never();
    STIPULE_TRY(auto members, write_each(any.members));
    std::vector<Expression> options;
    options.reserve(members.size());
    for (Guarded& member : members) options.push_back(close(std::move(member)));
    return closed(join_expressions(std::move(options), "OR", dialect_.limits));
  }
  Result<Guarded> operator()(const Not& negation) {
    STIPULE_TRY(Guarded inner, write(*negation.test));
    const auto* exists = std::get_if<Exists>(&negation.test->node);
    if (exists != nullptr && inner.guards.size() == 1) return Guarded{{columns_.at(exists->field).sql + " IS NULL"}};
    return closed({"NOT " + close(std::move(inner)).sql});
  }
  Result<Guarded> operator()(const Exists& t) {
    STIPULE_CHECK(subject(t.field));
    return leaf("", guards(t.field, true));
  }
  Result<Guarded> operator()(const Compare& t) {
    STIPULE_TRY(Subject s, subject(t.field, t.value, t.relation, t.ignore_case));
    // NaN is above every number, where it is in order at all.
    const auto needed = guards(t.field, s.kind == Kind::number && is_lower_bound(t.relation));
    // A late value that is no UUID must leave the SQL as it is, which an empty list does.
    if (t.relation == Relation::equal && use_own_type(s) && s.late) return leaf(dialect_.one_of(s), needed);
    return s.values.empty() ? never() : leaf(dialect_.compare(s, t.relation), needed);
  }
  Result<Guarded> operator()(const OneOf& t) {
    STIPULE_TRY(Subject s, subject(t.field, t.values, Relation::equal, t.ignore_case));
    use_own_type(s);
    return s.values.empty() && !s.late ? never() : leaf(dialect_.one_of(s), guards(t.field, s.kind == Kind::timestamp));
  }
  Result<Guarded> operator()(const Substring& t) {
    STIPULE_TRY(const Subject s, subject(t.field, t.text, Relation::equal, t.ignore_case));
    return leaf(dialect_.substring(s, t.position), guards(t.field));
  }
  Result<Guarded> operator()(const Matches& t) {
    STIPULE_TRY(const Subject s, subject(t.field));
    return leaf(dialect_.matches(s, *t.pattern), guards(t.field));
  }
  Result<Guarded> operator()(const Holds& t) {
    STIPULE_TRY(const Subject s, subject(t.field, t.values, Relation::equal, t.ignore_case));
    return leaf(dialect_.holds(s, t.all), {});
  }
  Result<Guarded> operator()(const Size& t) {
    STIPULE_TRY(const Subject s, subject(t.field));
    const std::string count = parameters_.add(values(t.count).front(), dialect_.type(Kind::integer));
    return leaf(fmt::format("{} {} {}", fill(dialect_.list_size, s.column), symbol(t.relation), count), {});
  }
  Result<Guarded> operator()(const CompareFields& t) {
    STIPULE_TRY(const Subject left, subject(t.field));
    STIPULE_TRY(const Subject right, subject(t.other));
    std::vector<std::string> needed = guards(t.field, true);
    if (t.other != t.field) std::ranges::move(guards(t.other, true), std::back_inserter(needed));
    return leaf(fmt::format("{} {} {}", side(left, right.field), symbol(t.relation), side(right, left.field)), needed);
  }

  /// What the deepest test takes of an LR parser's stack.
  std::size_t test_stack = 0;

 private:
  [[nodiscard]] Guarded never() const { return {{std::string{dialect_.never}}}; }

  Result<Guarded> leaf(const Result<std::string>& test, std::vector<std::string> guards) {
    if (!test) return test.error();
    test_stack = std::max(test_stack, stack_of(test.value() + join(guards, "")));
    return Guarded{{.sql = test.value(), .terms = count_terms(test.value())}, std::move(guards)};
  }

  // `of_value` adds the one against a stored value that counts as missing, for a test that might not fail on it.
  [[nodiscard]] std::vector<std::string> guards(Slot slot, bool of_value = false) const {
    const Column& column = columns_.at(slot);
    const Kind kind = stored_kind(field(slot));
    const std::string_view is_value = kind == Kind::number      ? dialect_.is_not_nan
                                      : kind == Kind::timestamp ? dialect_.is_instant
                                                                : "";
    std::vector<std::string> all{column.guard, of_value ? fill(is_value, column.sql) : "", column.sql + " IS NOT NULL"};
    std::erase(all, "");
    return all;
  }

  Result<Subject> subject(Slot slot) {
    const Field& tested = field(slot);
    const Kind kind = stored_kind(tested);
    Subject s{dialect_, parameters_, tested, kind, {}, dialect_.type(kind), is_text(kind)};
    if (!columns_.contains(slot)) {
      STIPULE_TRY(const std::string name, quote_name(dialect_, tested.column));
      Column column{s.column = std::string{qualifier_} + name};
      if (!tested.column_path.empty()) {
        if (dialect_.inside == nullptr) return cannot("fields inside a column are not supported there");
        STIPULE_TRY(column, dialect_.inside(s));
      }
      columns_.emplace(slot, std::move(column));
    }
    const bool is_cast = tested.stored_as == StoredAs::uuid || (kind == Kind::enumeration && dialect_.casts_enums);
    s.column = fill(is_cast && !tested.list ? dialect_.as_text : "{0}", columns_.at(slot).sql);
    return s;
  }

  Result<Subject> subject(Slot slot, const Operand& operand, Relation relation, bool ignore_case) {
    STIPULE_TRY(Subject s, subject(slot));
    const auto given = values(operand);
    const std::int64_t unit = unix_unit(s.field);
    s.values = ignore_case ? folded(given)
               : unit != 0 ? in_units(given, relation, unit)
                           : std::vector(given.begin(), given.end());
    s.late = operand.late.has_value();
    s.ignore_case = ignore_case;
    if (dialect_.limits.ends_with_year_9999 && !s.values.empty() && is_past_year_9999(s.kind, s.values.back()))
      return cannot("its calendar ends with the year 9999");
    return s;
  }

  // An index on a uuid or enum column serves equality only in the column's own type.
  bool use_own_type(Subject& s) const {
    const bool is_uuid = s.field.stored_as == StoredAs::uuid && !dialect_.uuid_type.empty();
    if (!is_uuid && !(s.field.stored_as == StoredAs::enumeration && dialect_.infers_enum_type)) return false;
    s.column = std::string{qualifier_} + dialect_.quote(s.field.column);
    s.type = is_uuid ? dialect_.uuid_type : "";
    s.is_text = s.ignore_case = false;
    if (is_uuid) s.values = only_uuids(s.values);
    return is_uuid;
  }

  [[nodiscard]] std::string side(const Subject& s, const Field& other) const {
    const auto cast = [&](Kind kind) { return fill(dialect_.cast, s.column, dialect_.type(kind)); };
    if (s.field.kind == Kind::integer && other.kind == Kind::number) return cast(Kind::number);
    if (s.field.stored_as == StoredAs::numeric) return cast(Kind::number);
    if (unix_unit(s.field) != unix_unit(other)) {
      if (s.kind == Kind::timestamp) return fill(dialect_.as_micros, s.column);
      return fmt::format("{} * {}", cast(Kind::integer), unix_unit(s.field));
    }
    return fill(s.is_text ? dialect_.as_other_bytes : "{0}", s.comparable(s.column));
  }

  const SqlDialect& dialect_;
  std::string_view qualifier_;
  Parameters& parameters_;
  std::map<Slot, Column> columns_;
};

}  // namespace

Result<std::string> quote_name(const SqlDialect& dialect, std::string_view name) {
  const EngineLimits& limits = dialect.limits;
  if (limits.name_bytes != 0 && name.size() > limits.name_bytes)
    return cannot(fmt::format("it cuts names at {} bytes", limits.name_bytes));
  if (!limits.never_in_names.empty() && name.find(limits.never_in_names) != std::string_view::npos)
    return cannot(fmt::format("it replaces `{}` in a name", limits.never_in_names));
  return dialect.quote(name);
}

Result<std::string> write_condition(const Target& target, const Condition& condition, const SqlDialect& dialect,
                                    std::string_view qualifier, Parameters& parameters) {
  SqlWriter writer(target, dialect, qualifier, parameters);
  STIPULE_TRY(Guarded written, writer.write(condition));
  Expression root = close(std::move(written));
  STIPULE_CHECK(
      target.check_limit(root.stack + writer.test_stack, dialect.limits.parser_stack, "levels of a parser's stack"));
  STIPULE_CHECK(target.check_limit(root.height, dialect.limits.expression_height, "levels of expressions"));
  return root.sql.starts_with('(') ? std::move(root.sql) : "(" + root.sql + ")";
}

}  // namespace stipule::codegen
