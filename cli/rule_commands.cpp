// The commands that check, print and compile a rule.
#include <fmt/core.h>
#include <unistd.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/targets.hpp"
#include "validator/json.hpp"
#include "validator/text.hpp"

namespace stipule::cli {
namespace {

Result<void> print_result(const Arguments& arguments, std::string_view key, const std::string& text) {
  return print((arguments.json ? JsonObject{}.text(key, text).str() : text) + "\n");
}

}  // namespace

Result<void> run_check(const Arguments& arguments) {
  STIPULE_TRY(const Predicate rule, load_rule(arguments));
  const std::vector<Diagnostic> warnings = compile(rule).warnings();
  if (arguments.json) return print(JsonObject{}.raw("errors", "[]").raw("warnings", to_json(warnings)).str() + "\n");
  tell(warnings);
  return print(fmt::format("ok: {}\n", rule.to_english()));
}

Result<void> run_fmt(const Arguments& arguments) {
  STIPULE_TRY(const Predicate rule, load_rule(arguments));
  if (arguments.form == "json") return print(rule.to_json() + "\n");
  if (arguments.form == "canonical") return print(rule.canonical() + "\n");
  return print_result(arguments, arguments.form, arguments.form == "text" ? rule.to_text() : rule.to_english());
}

Result<void> run_hash(const Arguments& arguments) {
  STIPULE_TRY(const Predicate rule, load_rule(arguments));
  return print_result(arguments, "hash", rule.hash());
}

Result<void> run_compile(const Arguments& arguments) {
  STIPULE_CHECK(check_sql_options(arguments));
  const bool binary = arguments.target == "bytecode";
  if (binary && arguments.output.empty() && (arguments.json || isatty(STDOUT_FILENO) != 0)) {
    return Error{Code::bad_usage, "bytecode is not text", "name a file for it with -o"};
  }
  if (binary && !(arguments.now.empty() && arguments.timezone.empty() && arguments.params.empty())) {
    tell("note: a stored program holds no --now, --timezone or --param; give them when it runs\n");
  }
  STIPULE_TRY(const Predicate rule, load_rule(arguments));
  const Program program = compile(rule);
  tell(program.warnings());
  STIPULE_TRY(const std::string bytes, binary ? program.save() : write_query(arguments, rule));
  if (arguments.output.empty()) return print(bytes);
  STIPULE_CHECK(write_file(arguments.output, bytes));
  return arguments.json ? print_result(arguments, "file", printable(arguments.output)) : success();
}

Result<void> run_disasm(const Arguments& arguments) {
  STIPULE_TRY(const Program program, load_program(arguments));
  const Predicate& rule = program.predicate();
  if (arguments.json) {
    return print(JsonObject{}
                     .raw("predicate", rule.canonical())
                     .text("predicateHash", rule.hash())
                     .raw("schema", rule.schema().to_json())
                     .text("schemaHash", rule.schema().hash())
                     .text("listing", program.listing())
                     .str() +
                 "\n");
  }
  return print(fmt::format("; rule    {}\n; hash    {}\n; schema  {}\n{}", printable(rule.to_text()), rule.hash(),
                           rule.schema().hash(), program.listing()));
}

}  // namespace stipule::cli
