// The commands: thin faces over the library.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "stipule/filter.hpp"
#include "stipule/predicate.hpp"

namespace stipule::cli {

Result<void> run_eval(const Arguments& arguments);
Result<void> run_tool_spec(const Arguments& arguments);
Result<void> run_verify(const Arguments& arguments);
Result<void> run_check(const Arguments& arguments);
Result<void> run_fmt(const Arguments& arguments);
Result<void> run_hash(const Arguments& arguments);
Result<void> run_compile(const Arguments& arguments);
Result<void> run_disasm(const Arguments& arguments);
Result<void> run_infer(const Arguments& arguments);
/// For these two, `open_document` is what must come before the next member of a JSON document that they have begun.
Result<void> run_ask(const Arguments& arguments, std::string& open_document);
Result<void> run_filter(const Arguments& arguments, std::string& open_document);

// What the options that several commands share stand for.
Result<Schema> load_schema(const Arguments& arguments);
/// Inline or as `@FILE`. `label` names an inline rule in messages.
Result<Predicate> read_rule(const Schema& schema, const std::string& word, const CheckOptions& options,
                            const std::string& label);
/// All of `--scope`, if any.
Result<std::optional<Predicate>> load_scope(const Arguments& arguments, const Schema& schema);
/// The rule within its scope.
Result<Predicate> load_rule(const Arguments& arguments);
/// Within its scope, and checked against `--schema` if that is given.
Result<Program> load_program(const Arguments& arguments);
Result<Bindings> load_bindings(const Arguments& arguments);
std::vector<Input> open_inputs(const std::vector<std::string>& files);

template <class T>
Result<T> in_file(Result<T> result, const std::string& name) {
  if (result) return result;
  for (Diagnostic& fault : result.error().diagnostics) fault.place.file = name;
  return result;
}

}  // namespace stipule::cli
