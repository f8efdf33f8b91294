// The one step that resolves `now`, the time zone and parameters, for every back end.
#include <fmt/core.h>

#include <cmath>

#include "validator/rule.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

Error about(const Param& param, Error error) {
  Diagnostic& fault = error.diagnostics.front();
  return Error{Diagnostic{Code::bad_binding,
                          fmt::format("the parameter {} has a bad value: {}", ticked(param.name), fault.message),
                          std::move(fault.help),
                          {},
                          {},
                          std::move(fault.allowed)}};
}

// Null is refused: a tenant bound to null by mistake must not match the rows that have no tenant.
Result<std::vector<Term>> read_param(const Param& param, std::string_view text) {
  auto parsed = parse_json(text, {.depth = 2});
  if (!parsed)
    return Error{Code::bad_binding, fmt::format("{} is not JSON", ticked(text)), "text needs double quotes around it"};
  const Json& json = parsed.value();
  if (json.is(Json::Type::list) != param.list) {
    return Error{Code::bad_binding,
                 fmt::format("it is declared as {} but is {}", kind_name(param), describe(json.type))};
  }
  std::vector<Term> terms;
  for (const Json& literal : param.list ? std::span{json.items} : std::span{&json, 1}) {
    STIPULE_TRY(Term term, type_literal(literal, param));
    if (param.kind == Kind::integer && std::holds_alternative<double>(std::get<Value>(term))) {
      return Error{Code::bad_binding, fmt::format("{} is not an integer", ticked(literal.text))};
    }
    terms.push_back(std::move(term));
  }
  return terms;
}

}  // namespace

Bindings& Bindings::set(std::string_view param, const Value& value) {
  const auto* number = std::get_if<double>(&value);
  params.insert_or_assign(std::string{param}, number != nullptr && !std::isfinite(*number) ? "null" : to_json(value));
  return *this;
}

Result<Environment> Environment::make(const Schema& schema, const Bindings& bindings) {
  const auto zone = find_zone(bindings.timezone.empty() ? schema.timezone() : bindings.timezone);
  if (!zone) {
    return Error{Code::bad_binding, fmt::format("unknown time zone {}", ticked(bindings.timezone)),
                 "use an IANA name such as Europe/Berlin"};
  }
  const auto declared = schema.params();
  Environment environment{bindings.now ? *bindings.now : clock_now(), *zone, {}};
  environment.params.resize(declared.size());
  for (const auto& [name, text] : bindings.params) {
    const auto param = std::ranges::find(declared, name, &Param::name);
    if (param == declared.end()) {
      const std::vector<std::string> names = names_of(declared);
      return Error{Diagnostic{Code::bad_binding,
                              fmt::format("the schema declares no parameter {}", ticked(name)),
                              did_you_mean(name, names),
                              {},
                              {},
                              names}};
    }
    auto terms = read_param(*param, text);
    if (!terms) return about(*param, std::move(terms.error()));
    environment.params[static_cast<std::size_t>(param - declared.begin())] = std::move(terms.value());
  }
  return environment;
}

Result<std::vector<Term>> Environment::resolve(const Schema& schema, ParamRef param, const Field& field) const {
  const Param& declared = schema.params()[param.index];
  if (!params[param.index])
    return Error{Code::bad_binding, fmt::format("the parameter {} is not bound", ticked(declared.name))};
  std::vector<Term> terms = *params[param.index];
  if (field.kind != Kind::enumeration && field.kind == declared.kind) return terms;
  for (Term& term : terms) {
    const Value& value = std::get<Value>(term);
    const auto* text = std::get_if<std::string>(&value);
    auto typed = type_literal(
        text != nullptr ? Json{Json::Type::string, *text} : Json{Json::Type::number, to_json(value)}, field);
    if (!typed) return about(declared, std::move(typed.error()));
    term = std::move(typed.value());
  }
  return terms;
}

struct Bound::Times {
  struct Edge {
    std::size_t index;
    TimeOperand time;
    bool end;
  };
  Zone zone;
  std::vector<Edge> edges;
};

Result<Bound> Bound::make(const Predicate& predicate, const Bindings& bindings) {
  const Schema& schema = predicate.schema();
  STIPULE_TRY(const Environment environment, Environment::make(schema, bindings));
  Bound bound;
  Times times{environment.zone};
  for (const Late& late : predicate.data().late) {
    const Field& field = late.of_size ? size_field() : schema[late.field];
    std::vector<Term> terms{late.source};
    if (const auto* param = std::get_if<ParamRef>(&late.source)) {
      STIPULE_TRY(terms, environment.resolve(schema, *param, field));
    }
    std::vector<Value>& values = bound.late_.emplace_back();
    if (late.use == Late::Use::enum_range) {
      values = enum_range(field, late.relation, std::get<std::string>(std::get<Value>(terms.front())));
    } else if (late.use == Late::Use::value) {
      for (Term& term : terms) values.push_back(std::get<Value>(std::move(term)));
      sort_distinct(values);
    } else {
      values.emplace_back(std::int64_t{0});
      times.edges.push_back({bound.late_.size() - 1, *time_of(terms.front()), late.use == Late::Use::period_end});
    }
  }
  bound.times_ = std::make_shared<const Times>(std::move(times));
  STIPULE_CHECK(bound.set_now(environment.now));
  return bound;
}

bool Bound::uses_now() const {
  return std::ranges::any_of(times_->edges,
                             [](const Times::Edge& edge) { return edge.time.form == TimeOperand::Form::maths; });
}

Result<void> Bound::set_now(Instant now) {
  for (const Times::Edge& edge : times_->edges) {
    STIPULE_TRY(const Period period, edge.time.period(now, times_->zone));
    late_[edge.index].front() = edge.end ? period.end : period.start;
  }
  return success();
}

}  // namespace stipule
