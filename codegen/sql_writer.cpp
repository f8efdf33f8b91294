// The one SQL writer. Each test is `(c IS NOT NULL AND ...)`, so it is never NULL, `NOT` is the exact complement, and
// an index can still be used, which `COALESCE` or `IS TRUE` around it would prevent.
#include <fmt/core.h>

#include "codegen/nesting.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

using namespace primitive;

std::string fill(std::string_view form, std::string_view column) { return fmt::format(fmt::runtime(form), column); }

class SqlWriter {
 public:
  SqlWriter(const Schema& schema, const Bound& bound, const SqlDialect& dialect)
      : schema_(schema), bound_(bound), dialect_(dialect) {}

  Result<Expression> operator()(const Condition& condition) { return std::visit(*this, condition.node); }

  Result<Expression> operator()(const All& all) { return group(all.members, "AND", dialect_.always); }
  Result<Expression> operator()(const Any& any) { return group(any.members, "OR", dialect_.never); }
  Result<Expression> operator()(const Not& negation) {
    const auto* exists = std::get_if<Exists>(&negation.test->node);
    if (exists != nullptr && further_guard(exists->field).empty())
      return Expression{fmt::format("({} IS NULL)", column(exists->field))};
    STIPULE_TRY(const Expression test, (*this)(*negation.test));
    return Expression{"NOT " + test.sql};
  }
  Result<Expression> operator()(const Exists& t) { return leaf(t.field, present(t.field)); }
  Result<Expression> operator()(const Compare& t) {
    return guarded(t.field, dialect_.compare(subject(t.field, t.value, t.ignore_case), t.relation));
  }
  Result<Expression> operator()(const OneOf& t) {
    return guarded(t.field, dialect_.one_of(subject(t.field, t.values, t.ignore_case)));
  }
  Result<Expression> operator()(const Substring& t) {
    return guarded(t.field, dialect_.substring(subject(t.field, t.text, t.ignore_case), t.position));
  }
  Result<Expression> operator()(const Matches& t) {
    needs_extension = dialect_.matches_need_extension;
    return guarded(t.field, dialect_.matches(subject(t.field, {}, false), *t.pattern));
  }
  Result<Expression> operator()(const Holds& t) {
    return leaf(t.field, dialect_.holds(subject(t.field, t.values, t.ignore_case), t.all));
  }
  Result<Expression> operator()(const Size& t) {
    const std::string count = parameters.add(bound_.value(t.count), dialect_.integer_type);
    return leaf(t.field, fmt::format("{} {} {}", fill(dialect_.list_size, column(t.field)), symbol(t.relation), count));
  }
  Result<Expression> operator()(const CompareFields& t) {
    const auto side = [&](Slot slot, Slot other) {
      const Kind kind = schema_[slot].kind;
      if (kind == Kind::integer && schema_[other].kind == Kind::number) return fill(dialect_.as_double, column(slot));
      if (kind == Kind::string || kind == Kind::enumeration) return fill(dialect_.as_bytes, column(slot));
      return kind == Kind::timestamp ? fill(dialect_.as_instant, column(slot)) : column(slot);
    };
    return guarded(t.field, fmt::format("{} AND {} {} {}", present(t.other), side(t.field, t.other), symbol(t.relation),
                                        side(t.other, t.field)));
  }
  Result<Expression> operator()(const Changed& t) {
    Diagnostic fault = refusal(schema_[t.field], "`$changed` needs the previous record, which a table does not have");
    fault.op = "$changed";
    return Error{std::move(fault)};
  }
  Result<Expression> operator()(const Ai& /*test*/) {
    return Error{Code::unsupported_by_target, fmt::format("{} cannot judge `$ai`, which needs a model", dialect_.name)};
  }

  [[nodiscard]] Diagnostic refusal(const Field& field, std::string_view reason) const {
    return {Code::unsupported_by_target,
            fmt::format("{} cannot run the test on {}: {}", dialect_.name, ticked(field.name), reason),
            {},
            field.name};
  }

  Parameters parameters;
  bool needs_extension = false;

 private:
  Result<Expression> group(const std::vector<Condition>& members, std::string_view keyword, std::string_view if_empty) {
    if (members.empty()) return Expression{fmt::format("({})", if_empty)};
    std::vector<Expression> written;
    for (const Condition& member : members) {
      STIPULE_TRY(written.emplace_back(), (*this)(member));
    }
    return join_expressions(std::move(written), keyword, dialect_.limits);
  }

  [[nodiscard]] std::string column(Slot slot) const { return enclosed(schema_[slot].column, dialect_.quote); }
  // For a stored value that is not NULL and still counts as missing.
  [[nodiscard]] std::string_view further_guard(Slot slot) const {
    const Kind kind = schema_[slot].kind;
    return kind == Kind::number ? dialect_.is_not_nan : kind == Kind::timestamp ? dialect_.is_instant : "";
  }
  [[nodiscard]] std::string present(Slot slot) const {
    const std::string_view guard = further_guard(slot);
    return column(slot) + " IS NOT NULL" + (guard.empty() ? "" : " AND " + fill(guard, column(slot)));
  }

  Subject subject(Slot slot, const Operand& operand, bool ignore_case) {
    return {schema_[slot], column(slot), bound_.values(operand), operand.late.has_value(), ignore_case, parameters};
  }

  [[nodiscard]] Result<Expression> leaf(Slot slot, const Result<std::string>& test) const {
    if (!test) return Error{refusal(schema_[slot], test.error().message())};
    return Expression{"(" + test.value() + ")"};
  }

  [[nodiscard]] Result<Expression> guarded(Slot slot, const Result<std::string>& test) const {
    return leaf(slot, test ? present(slot) + " AND " + test.value() : test);
  }

  const Schema& schema_;
  const Bound& bound_;
  const SqlDialect& dialect_;
};

bool exceeds(std::size_t amount, std::size_t limit) { return limit != 0 && amount > limit; }

}  // namespace

Result<Query> to_sql(const Predicate& predicate, Dialect target, const SqlOptions& options) {
  const SqlDialect& dialect = target == Dialect::sqlite ? sqlite_dialect : postgres_dialect;
  const EngineLimits& limits = dialect.limits;
  const Schema& schema = predicate.schema();
  STIPULE_TRY(const Bound bound, Bound::make(predicate, options.bindings));
  SqlWriter writer(schema, bound, dialect);
  for (const Slot slot : predicate.fields()) {
    if (!exceeds(schema[slot].column.size(), limits.name_bytes)) continue;
    return Error{writer.refusal(schema[slot], fmt::format("it cuts column names at {} bytes", limits.name_bytes))};
  }
  STIPULE_TRY(Expression root, writer(predicate.condition()));
  if (exceeds(root.stack, limits.parser_stack) || exceeds(root.height, limits.expression_height)) {
    return Error{Code::unsupported_by_target,
                 fmt::format("the rule is nested too deeply for {}'s parser", dialect.name)};
  }
  if (!root.sql.starts_with('(')) root.sql = "(" + root.sql + ")";

  const Placeholders style = options.placeholders == Placeholders::native ? dialect.placeholders : options.placeholders;
  Query query = std::move(writer.parameters).finish(root.sql, style, dialect.numbered_prefix);
  if (exceeds(query.params.size(), limits.parameters)) {
    return Error{Code::unsupported_by_target, fmt::format("the rule needs {} parameters, and {} takes {}",
                                                          query.params.size(), dialect.name, limits.parameters)};
  }
  query.needs_extension = writer.needs_extension;
  return query;
}

}  // namespace stipule
