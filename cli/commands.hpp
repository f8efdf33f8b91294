// The commands: thin faces over the library.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "stipule/filter.hpp"
#include "stipule/predicate.hpp"

namespace stipule::cli {

Result<void> run_ask(const Arguments& arguments);
Result<void> run_check(const Arguments& arguments);
Result<void> run_fmt(const Arguments& arguments);
Result<void> run_hash(const Arguments& arguments);
Result<void> run_compile(const Arguments& arguments);
Result<void> run_disasm(const Arguments& arguments);
Result<void> run_infer(const Arguments& arguments);
/// Once part of a JSON document is printed, `open_document` is what must come before that document's next member.
Result<void> run_filter(const Arguments& arguments, std::string& open_document);

// What the options that several commands share stand for.
Result<Schema> load_schema(const Arguments& arguments);
/// All of `--scope`, if any.
Result<std::optional<Predicate>> load_scope(const Arguments& arguments, const Schema& schema);
/// The rule within its scope.
Result<Predicate> load_rule(const Arguments& arguments);
/// Within its scope, and checked against `--schema` if that is given.
Result<Program> load_program(const Arguments& arguments);
Result<Bindings> load_bindings(const Arguments& arguments);
std::vector<Input> open_inputs(const std::vector<std::string>& files);

}  // namespace stipule::cli
