// A rule in the text syntax. What is printed parses back to the same hash.
#include <fmt/core.h>

#include "validator/rule.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

std::string write_term_text(const Schema& schema, const Term& term) {
  if (const auto* field = std::get_if<FieldRef>(&term)) return write_name(schema[field->slot].name);
  if (const auto* param = std::get_if<ParamRef>(&term)) return ":" + write_name(schema.params()[param->index].name);
  if (const TimeOperand* time = time_of(term); time != nullptr && time->form == TimeOperand::Form::maths)
    return time->text;
  // Single quotes spare a pattern's backslashes from doubling.
  if (const auto* pattern = std::get_if<std::shared_ptr<const Pattern>>(&term)) {
    const std::string& source = (*pattern)->source;
    if (source.find('\\') != std::string::npos && printable(source) == source) return enclosed(source, '\'');
  }
  return write_term(schema, term);
}

std::string write_test(const Schema& schema, const Test& test) {
  const Field& field = schema[test.field];
  const std::string subject = test.of_size ? fmt::format("size({})", write_name(field.name)) : write_name(field.name);
  if (test.op == Op::exists) return subject + (flag_of(test) ? " is not null" : " is null");
  if (test.op == Op::changed) return subject + (flag_of(test) ? " changed" : " not changed");

  std::vector<std::string> terms;
  for (const Term& term : test.terms) terms.push_back(write_term_text(schema, term));
  std::string operand = join(terms, test.op == Op::between ? " and " : ", ");
  if (test.op != Op::between && has_members(schema, test)) operand = "(" + operand + ")";
  const std::string_view letter_case = !overrides_case(field, test) ? ""
                                       : test.ignore_case           ? " ignoring case"
                                                                    : " respecting case";
  return fmt::format("{} {} {}{}", subject, info(test.op).text, operand, letter_case);
}

std::string write(const Schema& schema, const Rule& rule, bool nested) {
  if (rule.form == Form::test) return write_test(schema, rule.test);
  if (rule.form == Form::ai) return fmt::format("ai({})", json_string(question_of(rule.test)));
  if (rule.form == Form::negation) return fmt::format("not ({})", write(schema, rule.children.front(), false));
  if (rule.children.empty()) return rule.form == Form::all ? "true" : "false";
  std::vector<std::string> members;
  for (const Rule& child : rule.children) members.push_back(write(schema, child, child.form != rule.form));
  const std::string joined = join(members, rule.form == Form::all ? " and " : " or ");
  return nested ? "(" + joined + ")" : joined;
}

}  // namespace

std::string write_name(std::string_view name) { return is_bare_name(name) ? std::string{name} : enclosed(name, '`'); }

std::string write_text(const Schema& schema, const Rule& rule) { return write(schema, rule, false); }

std::string Predicate::to_text() const { return write_text(data_->schema, data_->rule); }

}  // namespace stipule
