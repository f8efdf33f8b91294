#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace stipule::cli {
namespace {

Result<void> run(const Arguments& arguments, std::string& open_document) {
  const std::string& command = arguments.command;
  if (command == "ask") return run_ask(arguments, open_document);
  if (command == "eval") return run_eval(arguments);
  if (command == "tool-spec") return run_tool_spec(arguments);
  if (command == "verify") return run_verify(arguments);
  if (command == "check") return run_check(arguments);
  if (command == "fmt") return run_fmt(arguments);
  if (command == "hash") return run_hash(arguments);
  if (command == "filter") return run_filter(arguments, open_document);
  if (command == "compile") return run_compile(arguments);
  if (command == "disasm") return run_disasm(arguments);
  if (command == "infer") return run_infer(arguments);
  return print(arguments.help);
}

int exit_status(Code code) { return code >= Code::model_unavailable ? 3 : code >= Code::bad_usage ? 2 : 1; }

int run_command_line(std::span<const char* const> words) {
  const auto arguments = parse_arguments(static_cast<int>(words.size()), words.data());
  std::string open_document;
  const Result<void> result = arguments ? run(arguments.value(), open_document) : arguments.error();
  if (result) return 0;

  const std::vector<Diagnostic>& faults = result.error().diagnostics;
  const bool json = arguments ? arguments.value().json : std::ranges::count(words, std::string_view{"--json"}) > 0;
  const std::string attempts =
      arguments && arguments.value().command == "ask" ? fmt::format(R"(,"attempts":{})", faults.back().attempt) : "";
  if (!json || !print(fmt::format(R"({}"errors":{},"warnings":[]{}}})"
                                  "\n",
                                  open_document.empty() ? "{" : open_document, to_json(faults), attempts))) {
    tell(result.error());
  }
  return exit_status(faults.back().code);
}

}  // namespace
}  // namespace stipule::cli

int main(int count, char** words) try {
  return stipule::cli::run_command_line({words, static_cast<std::size_t>(count)});
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);  // Out of memory or threads.
  std::fputs("\n", stderr);
  return 2;
}
