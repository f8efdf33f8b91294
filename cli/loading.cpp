// From options to the library's objects.
#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "validator/json.hpp"
#include "validator/text.hpp"

namespace stipule::cli {
namespace {

// What `ask --json` wrote stands for its rule, which must not have been edited. Its schema may have grown since.
Result<Predicate> check_file(const Schema& schema, const std::string& text, const CheckOptions& options) {
  const Result<Json> stored =
      text.find(R"("predicateHash")") == std::string::npos ? Json{} : parse_json(without_byte_order_mark(text));
  if (!stored || stored.value()["provenance"].find("predicateHash") == nullptr ||
      stored.value().find("predicate") == nullptr)
    return check(schema, text, options);
  STIPULE_TRY(Predicate rule, check(schema, to_json(stored.value()["predicate"]), options));
  if (rule.hash() == stored.value()["provenance"]["predicateHash"].text) return rule;
  return Error{Code::bad_provenance, "the rule is not the one that its provenance records",
               "to use an edited rule, keep only its `predicate`"};
}

}  // namespace

Result<Predicate> read_rule(const Schema& schema, const std::string& word, const CheckOptions& options,
                            const std::string& label) {
  if (!word.starts_with('@')) return in_file(check(schema, word, options), label);
  STIPULE_TRY(const std::string text, read_file(word.substr(1), options.limits.rule_bytes));
  return in_file(check_file(schema, text, options), word.substr(1));
}

Result<Schema> load_schema(const Arguments& arguments) {
  if (arguments.schema.empty())
    return Error{Code::bad_usage, "--schema is required", "`stipule infer` writes one from sample records"};
  STIPULE_TRY(const std::string text, read_file(arguments.schema, Limits::schema_bytes));
  return in_file(Schema::parse(text), arguments.schema);
}

Result<std::optional<Predicate>> load_scope(const Arguments& arguments, const Schema& schema) {
  std::optional<Predicate> all;
  for (const std::string& word : arguments.scopes) {
    STIPULE_TRY(const Predicate scope, read_rule(schema, word, {}, "--scope"));
    STIPULE_TRY(all, all ? all_of(*all, scope) : scope);
  }
  return all;
}

Result<Predicate> load_rule(const Arguments& arguments) {
  if (!arguments.subject)
    return Error{Code::bad_usage, "a RULE or --bytecode is required", "see `stipule filter --help`"};
  STIPULE_TRY(const Schema schema, load_schema(arguments));
  STIPULE_TRY(const auto scope, load_scope(arguments, schema));
  // Bad bindings are refused even by a command that has no use for them.
  STIPULE_TRY(const Bindings bindings, load_bindings(arguments));
  STIPULE_CHECK(Bound::make(check(schema, "true").value(), bindings));
  const CheckOptions options{arguments.untrusted ? Limits::untrusted() : Limits{}, arguments.allow_ai};
  STIPULE_TRY(const Predicate rule, read_rule(schema, *arguments.subject, options, ""));
  return scope ? all_of(*scope, rule) : rule;
}

Result<Program> load_program(const Arguments& arguments) {
  constexpr std::size_t largest_program = std::size_t{128} << 20;
  std::optional<Schema> schema;
  if (!arguments.schema.empty()) {
    STIPULE_TRY(schema, load_schema(arguments));
  }
  STIPULE_TRY(const std::string bytes, read_file(arguments.bytecode, largest_program));
  STIPULE_TRY(Program program,
              in_file(schema ? Program::load(bytes, *schema) : Program::load(bytes), arguments.bytecode));
  STIPULE_TRY(const auto scope, load_scope(arguments, program.predicate().schema()));
  if (!scope) return program;
  STIPULE_TRY(const Predicate scoped, all_of(*scope, program.predicate()));
  return compile(scoped);
}

Result<Bindings> load_bindings(const Arguments& arguments) {
  Bindings bindings{.timezone = arguments.timezone};
  if (!arguments.now.empty()) {
    STIPULE_TRY(bindings.now, in_file(parse_instant(arguments.now), "--now"));
  }
  for (const std::string& word : arguments.params) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos)
      return Error{Code::bad_usage, fmt::format("--param takes NAME=JSON, not {}", ticked(word)),
                   R"(as in --param 'me="kim"')"};
    if (!bindings.params.emplace(word.substr(0, equals), word.substr(equals + 1)).second) {
      return Error{Code::bad_usage, fmt::format("the parameter {} is given twice", ticked(word.substr(0, equals)))};
    }
  }
  return bindings;
}

std::vector<Input> open_inputs(const std::vector<std::string>& files) {
  std::vector<Input> inputs;
  inputs.reserve(files.size());
  for (const std::string& file : files) inputs.push_back(file == "-" ? Input::standard_input() : Input::file(file));
  if (inputs.empty()) inputs.push_back(Input::standard_input());
  return inputs;
}

}  // namespace stipule::cli
