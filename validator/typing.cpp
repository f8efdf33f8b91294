// Layer 5: every name, operator and operand against the schema. Nothing is coerced.
#include <fmt/core.h>

#include "validator/number.hpp"
#include "validator/rule.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

using Type = Json::Type;
using Takes = Operator::Takes;

bool comparable(const Field& a, const Field& b, bool by_order) {
  const auto numeric = [](const Field& f) { return f.kind == Kind::integer || f.kind == Kind::number; };
  if (b.list || (a.kind != b.kind && !(numeric(a) && numeric(b)))) return false;
  return a.kind != Kind::enumeration || !by_order || (b.ordered && a.values == b.values);
}

bool accepts(const Field& field, const Param& param) {
  const auto textual = [](const Field& f) { return f.kind == Kind::string || f.kind == Kind::enumeration; };
  return field.kind == param.kind || (field.kind == Kind::number && param.kind == Kind::integer) ||
         (textual(field) && textual(param));
}

class Typer {
 public:
  Typer(const Schema& schema, const CheckOptions& options, Faults& faults, Faults& warnings)
      : schema_(schema), options_(options), faults_(faults), warnings_(warnings) {}

  Rule rule(const Syntax& syntax) {
    if (faults_.full()) return {};
    Rule typed{syntax.form};
    at_ = &syntax.test;
    if (syntax.form == Form::test) typed.test = test(syntax.test);
    if (syntax.form == Form::ai) typed.test.terms.push_back(question(syntax.test));
    typed.children.reserve(syntax.children.size());
    for (const Syntax& child : syntax.children) typed.children.push_back(rule(child));
    if (typed.is_group()) return Rule::group(typed.form, std::move(typed.children));
    return typed;
  }

 private:
  Term refuse(Span span, Diagnostic fault) {
    if (fault.field.empty()) fault.field = at_->field;
    if (fault.op.empty()) fault.op = info(at_->of_size ? Op::size : at_->op).name;
    faults_.add(span, std::move(fault));
    return {};
  }

  // Messages use the words of the syntax that the rule was written in.
  [[nodiscard]] std::string spelled(Op op) const {
    const std::string_view written = faults_.text(at_->field_span);
    return std::string{written.starts_with('"') ? info(op).name : info(op).text};
  }

  Term question(const SyntaxTest& syntax) {
    const std::size_t length = count_characters(syntax.operand.text);
    if (!options_.allow_ai) {
      return refuse(syntax.op_span,
                    {Code::operator_not_allowed, "conditions judged by a model are not allowed here", {}, {}, "$ai"});
    }
    if (!syntax.operand.is(Type::string) || length < 5 || length > 500 ||
        syntax.operand.text.find('\0') != std::string::npos) {
      return refuse(syntax.operand.span,
                    {Code::bad_operand, "`$ai` takes a question of 5 to 500 characters", {}, {}, "$ai"});
    }
    return Value{syntax.operand.text};
  }

  std::optional<Slot> find_field(const std::string& name, Span span, std::string fallback_help = {}) {
    if (const auto slot = schema_.slot(name)) return slot;
    Diagnostic fault{Code::unknown_field,       fmt::format("unknown field {}", ticked(name)), {}, name, {},
                     names_of(schema_.fields())};
    fault.help = did_you_mean(name, fault.allowed);
    if (fault.help.empty()) fault.help = std::move(fallback_help);
    const auto inside =
        std::ranges::find_if(fault.allowed, [&](const std::string& known) { return known.starts_with(name + "."); });
    if (inside != fault.allowed.end())
      fault.help = fmt::format("it is an object; test a field inside it, such as {}", ticked(*inside));
    for (const Untestable& property : schema_.untestable()) {
      if (name != property.name && !name.starts_with(property.name + ".")) continue;
      fault.message = fmt::format("{} cannot be tested: it is {}", ticked(property.name), property.reason);
      fault.help.clear();
    }
    refuse(span, std::move(fault));
    return std::nullopt;
  }

  bool allow_operator(const Field& field, const SyntaxTest& syntax) {
    const Op op = syntax.of_size ? Op::size : syntax.op;
    const bool case_allowed = !syntax.ignore_case || field.kind == Kind::string;
    if (info(op).allows(field) && case_allowed) return true;
    const std::string subject =
        fmt::format("{}, which is {} {}", ticked(field.name),
                    field.kind == Kind::integer || field.kind == Kind::enumeration ? "an" : "a", kind_name(field));
    if (info(op).allows(field)) {
      refuse(syntax.case_span, {Code::operator_not_allowed,
                                "case can be ignored only in strings, not in " + subject,
                                {},
                                {},
                                "$ignoreCase"});
      return false;
    }
    Diagnostic fault{Code::operator_not_allowed, fmt::format("`{}` does not apply to {}", spelled(op), subject)};
    for (const Operator& row : operators) {
      if (row.allows(field)) fault.allowed.push_back(spelled(row.op));
    }
    if (field.kind == Kind::enumeration && info(op).fields == Operator::Fields::ordered)
      fault.help = "only an enum declared `ordered` has an order";
    if (field.list && info(op).fields == Operator::Fields::scalars) {
      fault.help =
          fmt::format("did you mean `{}`{}?", spelled(op == Op::eq || op == Op::ne ? Op::contains : Op::contains_any),
                      op == Op::ne || op == Op::nin ? ", negated" : "");
    }
    refuse(syntax.op_span, std::move(fault));
    return false;
  }

  Test test(const SyntaxTest& syntax) {
    const auto slot = find_field(syntax.field, syntax.field_span);
    if (!slot || !allow_operator(schema_[*slot], syntax)) return {};
    const Field& field = schema_[*slot];
    const bool ignore_case = syntax.ignore_case.value_or(field.ignore_case);
    Test test{*slot, syntax.op, syntax.of_size};
    test.terms = terms(syntax.of_size ? size_field() : field, syntax.operand, ignore_case);
    test.ignore_case = ignore_case && case_applies(field, test);
    if (syntax.ignore_case.value_or(false) && !test.ignore_case && !(syntax.op == Op::exists || syntax.of_size)) {
      warnings_.add(syntax.op_span,
                    {Code::no_effect, "this test never ignores case", {}, field.name, std::string{info(test.op).name}});
    }
    return test;
  }

  std::vector<Term> terms(const Field& field, const Json& operand, bool ignore_case) {
    const Takes takes = info(at_->op).takes;
    const auto needs = [&](std::string_view what) {
      return std::vector{
          refuse(operand.span, {Code::bad_operand, fmt::format("`{}` takes {}", spelled(at_->op), what)})};
    };
    if (takes == Takes::flag)
      return operand.is(Type::boolean) ? std::vector<Term>{Value{operand.is_true()}} : needs("true or false");
    if (takes == Takes::pattern)
      return operand.is(Type::string) && operand.key != bare_time ? std::vector{pattern(operand, ignore_case)}
                                                                  : needs("a pattern in quotes");
    if (takes == Takes::value || takes == Takes::value_or_null)
      return {term(field, operand, takes == Takes::value_or_null)};
    if (takes == Takes::bounds && (!operand.is(Type::list) || operand.items.size() != 2))
      return needs("two bounds: [low, high]");
    if (operand.find("$param") != nullptr) return {param(field, operand, true)};
    if (!operand.is(Type::list)) return needs("a list");

    std::vector<Term> members;
    members.reserve(operand.items.size());
    for (const Json& item : operand.items) {
      if (!faults_.full()) members.push_back(term(field, item, takes == Takes::list_with_nulls));
    }
    if (takes == Takes::bounds && members.size() == 2 && reversed(field, members[0], members[1])) {
      refuse(operand.span, {Code::bad_operand, "the lower bound is above the upper bound", "swap them"});
    }
    return members;
  }

  Term term(const Field& field, const Json& operand, bool nullable) {
    if (operand.is(Type::null) && nullable && !at_->of_size) return Value{};
    if (operand.find("$param") != nullptr) return param(field, operand, false);
    if (operand.find("$field") != nullptr) return other_field(field, operand);
    auto typed = type_literal(operand, field);
    if (!typed) return refuse(operand.span, std::move(typed.error().diagnostics.front()));
    if (at_->of_size && !is_whole(operand.text))
      return refuse(operand.span, {Code::bad_operand, "a size is a whole number"});
    return std::move(typed.value());
  }

  const std::string* referenced_name(const Json& operand) {
    if (operand.items.size() == 1 && operand.items.front().is(Type::string)) return &operand.items.front().text;
    refuse(operand.span, {Code::bad_operand, "`$field` and `$param` take a name, and nothing stands beside them"});
    return nullptr;
  }

  Term other_field(const Field& field, const Json& operand) {
    const std::string* name = referenced_name(operand);
    if (name == nullptr) return {};
    const std::string if_text = field.kind == Kind::string || field.kind == Kind::enumeration
                                    ? fmt::format("if it is text, put it in quotes: {}", json_string(*name))
                                    : "";
    if (!info(at_->op).compares() || at_->op == Op::between || at_->of_size) {
      return refuse(operand.span,
                    {Code::bad_operand,
                     fmt::format("`{}` cannot take a field", spelled(at_->of_size ? Op::size : at_->op)), if_text});
    }
    const auto slot = find_field(*name, operand.span, if_text);
    if (!slot) return {};
    const bool by_order = at_->op != Op::eq && at_->op != Op::ne;
    if (!comparable(field, schema_[*slot], by_order)) {
      return refuse(operand.span,
                    {Code::bad_operand, fmt::format("{} ({}) cannot be compared with {} ({})", ticked(field.name),
                                                    kind_name(field), ticked(*name), kind_name(schema_[*slot]))});
    }
    return FieldRef{*slot};
  }

  Term param(const Field& field, const Json& operand, bool whole_list) {
    const std::string* name = referenced_name(operand);
    if (name == nullptr) return {};
    const auto params = schema_.params();
    const auto found = std::ranges::find(params, *name, &Param::name);
    if (found == params.end()) {
      const std::vector<std::string> names = names_of(params);
      return refuse(operand.span, {Code::bad_operand,
                                   fmt::format("the schema declares no parameter {}", ticked(*name)),
                                   did_you_mean(*name, names),
                                   {},
                                   {},
                                   names});
    }
    if (!accepts(field, *found) || found->list != whole_list) {
      return refuse(
          operand.span,
          {Code::bad_operand, fmt::format("the parameter {} is {}, but {} is needed here", ticked(*name),
                                          kind_name(*found), kind_name({.kind = field.kind, .list = whole_list}))});
    }
    return ParamRef{static_cast<std::size_t>(found - params.begin())};
  }

  Term pattern(const Json& operand, bool ignore_case) {
    if (operand.text.size() > options_.limits.pattern_bytes) {
      return refuse(operand.span, {Code::bad_regex,
                                   fmt::format("the pattern is longer than {} bytes", options_.limits.pattern_bytes)});
    }
    if (operand.text.find('\0') != std::string::npos)
      return refuse(operand.span, {Code::bad_operand, "a string operand cannot hold NUL"});
    auto parsed = Pattern::parse(operand.text, ignore_case);
    if (!parsed) return refuse(operand.span, std::move(parsed.error().diagnostics.front()));
    return std::make_shared<const Pattern>(std::move(parsed.value()));
  }

  [[nodiscard]] bool reversed(const Field& field, const Term& low, const Term& high) const {
    if (const TimeOperand* from = time_of(low), *to = time_of(high); from != nullptr && to != nullptr) {
      if (from->form == TimeOperand::Form::maths || to->form == TimeOperand::Form::maths) return false;
      const Zone zone = *find_zone(schema_.timezone());
      return from->period({}, zone).value().start >= to->period({}, zone).value().end;
    }
    const auto* from = std::get_if<Value>(&low);
    const auto* to = std::get_if<Value>(&high);
    return from != nullptr && to != nullptr && !is_null(low) && !is_null(high) &&
           std::is_gt(compare(field, *from, *to));
  }

  const Schema& schema_;
  const CheckOptions& options_;
  Faults& faults_;
  Faults& warnings_;
  const SyntaxTest* at_ = nullptr;
};

}  // namespace

bool case_applies(const Field& field, const Test& test) {
  const bool literal = std::ranges::any_of(
      test.terms, [](const Term& t) { return !is_null(t) && !std::holds_alternative<FieldRef>(t); });
  return field.kind == Kind::string && info(test.op).can_ignore_case && !test.of_size &&
         (literal || test.terms.empty());
}

Rule type_rule(const Syntax& syntax, const Schema& schema, const CheckOptions& options, Faults& faults,
               Faults& warnings) {
  return Typer(schema, options, faults, warnings).rule(syntax);
}

}  // namespace stipule
