// The commands that read records.
#include <fmt/core.h>

#include <utility>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "validator/json.hpp"

namespace stipule::cli {
namespace {

// A setting a line and a field a line, since the next thing that a person does with it is to edit it.
std::string spread(const Json& schema) {
  std::vector<std::string> sections;
  for (const Json& section : schema.items) {
    std::vector<std::string> lines;
    for (const Json& member : section.items)
      lines.push_back(fmt::format("    {}: {}", json_string(member.key), to_json(member)));
    sections.push_back(fmt::format("  {}: {{\n{}\n  }}", json_string(section.key), join(lines, ",\n")));
  }
  return "{\n" + join(sections, ",\n") + "\n}\n";
}

// A record can match and still not be strict JSON, as with `NaN`. It is then given as a string.
std::string as_element(std::string_view record) {
  const auto parsed = parse_json(record, {.values = 1'000'000});
  return parsed || parsed.error().code() == Code::duplicate_key ? std::string{record} : json_string(record);
}

Result<Program> program_to_run(const Arguments& arguments) {
  if (!arguments.bytecode.empty()) return load_program(arguments);
  STIPULE_TRY(const Predicate rule, load_rule(arguments));
  return compile(rule);
}

}  // namespace

Result<void> run_infer(const Arguments& arguments) {
  STIPULE_TRY(const Schema schema, infer_schema(open_inputs(arguments.files)));
  return print(spread(parse_json(schema.to_json()).value()));
}

Result<void> run_filter(const Arguments& arguments, std::string& open_document) {
  constexpr std::size_t most_reported = 20;
  STIPULE_TRY(const Program program, program_to_run(arguments));
  std::vector<std::string> files = arguments.files;
  if (!arguments.bytecode.empty() && arguments.subject) files.insert(files.begin(), *arguments.subject);
  FilterOptions options{.key = arguments.key, .threads = arguments.threads};
  STIPULE_TRY(options.bindings, load_bindings(arguments));
  tell(program.warnings());

  std::size_t reported = 0;
  if (arguments.skip_bad) {
    options.on_bad_record = [&](const Diagnostic& fault) {
      if (++reported <= most_reported) tell({&fault, 1});
    };
  }
  // With --json the matches still stream, as the first member of the one document.
  const auto print_elements = [&](std::string_view lines) {
    std::string elements;
    for (std::size_t end = 0; !lines.empty(); lines.remove_prefix(end + 1)) {
      end = lines.find('\n');
      elements +=
          (std::exchange(open_document, "],").empty() ? R"({"matches":[)" : ",") + as_element(lines.substr(0, end));
    }
    return print(elements);
  };
  if (!arguments.count) options.on_matches = print;
  if (!arguments.count && arguments.json) options.on_matches = print_elements;

  STIPULE_TRY(const FilterSummary summary, filter(program, open_inputs(files), options));
  tell(summary.warnings);
  if (summary.skipped > 0)
    tell(fmt::format("skipped {} bad record{} of {}\n", summary.skipped, summary.skipped == 1 ? "" : "s",
                     summary.records));
  if (!arguments.json) return print(arguments.count ? fmt::format("{}\n", summary.matches) : "");
  const std::string_view start = !open_document.empty() ? std::string_view{open_document}
                                 : arguments.count      ? "{"
                                                        : "{\"matches\":[],";
  return print(fmt::format(R"({}"count":{},"records":{},"skipped":{},"warnings":{}}})"
                           "\n",
                           start, summary.matches, summary.records, summary.skipped, to_json(summary.warnings)));
}

}  // namespace stipule::cli
