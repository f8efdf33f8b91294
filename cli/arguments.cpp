#include "cli/arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "validator/text.hpp"

namespace stipule::cli {
namespace {

// An unset shell variable must not quietly mean the default.
std::string not_empty(const std::string& value) { return value.empty() ? "the value is empty" : ""; }

class Parser {
 public:
  Parser() {
    app_.set_version_flag("--version", "stipule " STIPULE_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "A RULE is JSON or text, inline or as @FILE.\n"
        "Exit status: 0 done; 1 the rule was refused; 2 wrong usage, schema, file or record; 3 no answer from the "
        "model.");

    add_ask();
    with_rule("check", "Check a rule against a schema");
    with_rule("fmt", "Print a rule in another form")
        ->add_option("--as", out_.form, "The form (text)")
        ->check(CLI::IsMember({"text", "json", "canonical", "english"}));
    with_rule("hash", "Print a rule's hash");

    CLI::App* filter = with_rule("filter", "Print the records that match a rule", false);
    filter->add_option("FILE", out_.files, "JSON Lines, a JSON array or concatenated objects (standard input)");
    filter->add_option("--bytecode", out_.bytecode, "A stored program, in place of RULE");
    filter->add_flag("--count", out_.count, "Print only how many match");
    filter->add_option("--threads", out_.threads, "How many threads to use (one a core)")->check(CLI::Range(1, 256));
    filter->add_flag("--skip-bad", out_.skip_bad, "Report bad records and go on");
    filter
        ->add_option("--key", out_.key, "`changed` compares with the last record that has the same value in this field")
        ->check(not_empty);

    CLI::App* compile = with_rule("compile", "Compile a rule for a database, or to bytecode");
    compile->add_option("--to", out_.target, "The target")
        ->required()
        ->check(CLI::IsMember({"sqlite", "postgres", "mysql", "mariadb", "duckdb", "clickhouse", "spark", "mongo",
                               "postgrest", "bytecode"}));
    compile->add_option("--placeholders", out_.placeholders, "The style (the engine's own)")
        ->check(CLI::IsMember({"qmark", "numbered", "format", "named"}));
    compile->add_option("--first-param", out_.first_param, "The number of the first placeholder (1)")
        ->check(CLI::Range(1, 1'000'000));
    compile->add_option("--alias", out_.alias, "Qualify each column with this table alias")->check(not_empty);
    compile->add_option("--table", out_.table, "Also write a whole SELECT from this table")->check(not_empty);
    repeatable(compile, "--select", out_.select, "A field whose column that SELECT returns (all columns)");
    compile->add_option("-o,--output", out_.output, "Write to this file");

    CLI::App* disasm = command("disasm", "List a stored program");
    disasm->add_option("FILE", out_.bytecode, "The program")->required();
    disasm->add_option("-s,--schema", out_.schema, "Refuse a program that was compiled for another schema");
    command("infer", "Write a schema from sample records")->add_option("FILE", out_.files, "Records (standard input)");
    add_model_tools();
  }

  Result<Arguments> parse(int count, const char* const* words) {
    std::vector<std::string> names;
    for (const CLI::App* each : app_.get_subcommands([](const CLI::App*) { return true; }))
      names.push_back(each->get_name());
    if (count > 1 && words[1][0] != '-' && std::ranges::count(names, words[1]) == 0) {
      return Error{Diagnostic{.code = Code::bad_usage,
                              .message = "unknown command " + ticked(words[1]),
                              .help = did_you_mean(words[1], names),
                              .allowed = names}};
    }
    try {
      app_.parse(count, words);
    } catch (const CLI::Success& request) {
      std::ostringstream text;
      app_.exit(request, text, text);
      return Arguments{.help = text.str()};
    } catch (const CLI::ParseError& error) {
      const auto chosen = app_.get_subcommands();
      return Error{Code::bad_usage, error.what(),
                   "see `stipule " + (chosen.empty() ? "" : chosen.front()->get_name() + " ") + "--help`"};
    }
    if (app_.get_subcommands().empty()) {
      return Error{Diagnostic{
          .code = Code::bad_usage, .message = "a command is needed", .help = "see `stipule --help`", .allowed = names}};
    }
    const CLI::App* chosen = app_.get_subcommands().front();
    out_.command = chosen->get_name();
    for (const char* name : {"RULE", "SENTENCE", "--intent"}) {
      const CLI::Option* subject = chosen->get_option_no_throw(name);
      if (subject != nullptr && subject->count() > 0) out_.subject = subject_;
    }
    return std::move(out_);
  }

 private:
  void add_model_options(CLI::App* to) {
    to->add_option("--model", out_.model,
                   "local, local:FILE.gguf, local:hf/OWNER/REPOSITORY[/FILE.gguf], openai:NAME, openai-chat:NAME, "
                   "anthropic:NAME, ollama:NAME or exec:PROGRAM")
        ->envname("STIPULE_MODEL");
    to->add_option("--base-url", out_.base_url, "The provider's server")->check(not_empty);
    to->add_option("--retries", out_.retries, "Attempts after the first (3)")->check(CLI::Range(0, 100));
    to->add_option("--timeout", out_.timeout, "Seconds for each attempt (120)")->check(CLI::Range(0.001, 86400.0));
    to->add_flag("--no-structured-output", out_.unstructured, "Leave the form of the reply to the prompt alone");
    to->add_option("--cache", out_.cache, "A folder in which to keep answers")->check(not_empty);
  }

  void add_intent_key(CLI::App* to) {
    to->add_option("--intent-key", out_.intent_key, "A file with the secret that makes the intent hash an HMAC")
        ->check(not_empty);
  }

  void add_ask() {
    CLI::App* ask = with_schema("ask", "Turn a sentence into a checked rule");
    ask->add_option("SENTENCE", subject_, "The rule in plain words")->required();
    add_model_options(ask);
    ask->add_option("--deadline", out_.deadline, "Seconds for the whole command")->check(CLI::Range(0.001, 86400.0));
    ask->add_flag("--transcript", out_.transcript, "Show every attempt");
    ask->add_option("--from", out_.from, "A rule to revise; SENTENCE is then the change")->check(not_empty);
    ask->add_option("--allowed-fields", out_.allowed_fields, "The only fields that the model sees, with commas between")
        ->allow_extra_args(false)
        ->delimiter(',');
    repeatable(ask, "--must-match", out_.must_match, "A record, or @FILE of records, that the rule must match");
    repeatable(ask, "--must-not-match", out_.must_not_match, "The same, that it must not match");
    repeatable(ask, "--redact", out_.redact, "An RE2 pattern for text that the model must not see");
    ask->add_flag("--keep-intent", out_.keep_intent, "Put the sentence in the provenance");
    add_intent_key(ask);
    ask->add_option("--sign-key", out_.signing_key, "A PEM file with the Ed25519 key that signs the provenance")
        ->check(not_empty);
  }

  void add_model_tools() {
    CLI::App* eval = command("eval", "Measure a model on sentences whose rules are known");
    eval->add_option("CASES", out_.document, "A file of sentences and their accepted rules")->required();
    eval->add_option("-s,--schema", out_.schema, "The schema of the cases that name none");
    eval->add_option("--now", out_.now, "The instant whose day the model is told (the clock)")->check(not_empty);
    add_model_options(eval);

    CLI::App* tool = command("tool-spec", "Print a function definition with which a model can write rules");
    tool->add_option("-s,--schema", out_.schema, "The schema's file")->required();
    tool->add_option("--for", out_.target, "The API")
        ->required()
        ->check(CLI::IsMember({"openai-chat", "openai-responses", "anthropic"}));

    CLI::App* verify = command("verify", "Check a stored rule against its provenance");
    verify->add_option("-s,--schema", out_.schema, "The schema's file")->required();
    verify->add_option("FILE", out_.document, "What `ask --json` wrote")->required();
    verify
        ->add_option("--public-key", out_.public_key, "The key that must have signed it: a PEM file, or 64 hex digits")
        ->check(not_empty);
    verify->add_option("--intent", subject_, "The sentence that it must have been written from");
    add_intent_key(verify);
  }

  CLI::App* command(const std::string& name, const std::string& about) {
    CLI::App* added = app_.add_subcommand(name, about);
    added->add_flag("--json", out_.json, "One JSON document on standard output, for failures too");
    return added;
  }

  // CLI11 would split a value in square brackets, such as a list of clauses, if it were read into a vector.
  static void repeatable(CLI::App* to, const std::string& name, std::vector<std::string>& values,
                         const std::string& about) {
    to->add_option(name, about)->type_name("TEXT")->expected(1)->take_all()->each([&values](const std::string& value) {
      values.push_back(value);
    });
  }

  CLI::App* with_schema(const std::string& name, const std::string& about) {
    CLI::App* added = command(name, about);
    added->add_option("-s,--schema", out_.schema, "The schema's file")->required(name != "filter");
    repeatable(added, "--scope", out_.scopes, "A rule that is ANDed onto this one");
    repeatable(added, "--param", out_.params, "NAME=JSON binds a parameter");
    added->add_option("--now", out_.now, "The instant that `now` means (the clock)")->check(not_empty);
    added->add_option("--timezone", out_.timezone, "The calendar for days and date maths (the schema's)")
        ->check(not_empty);
    return added;
  }

  CLI::App* with_rule(const std::string& name, const std::string& about, bool required = true) {
    CLI::App* added = with_schema(name, about);
    added->add_option("RULE", subject_, "JSON or text, or @FILE")->required(required);
    added->add_flag("--untrusted", out_.untrusted, "Hold the rule to the stricter limits of a model's reply");
    added->add_flag("--allow-ai", out_.allow_ai, "Accept `$ai` conditions");
    return added;
  }

  CLI::App app_{"Checks rules against a typed schema, and runs them as bytecode or SQL.", "stipule"};
  Arguments out_;
  std::string subject_;
};

}  // namespace

Result<Arguments> parse_arguments(int count, const char* const* words) { return Parser().parse(count, words); }

}  // namespace stipule::cli
