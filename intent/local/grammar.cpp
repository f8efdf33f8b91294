#include "intent/local/grammar.hpp"

#include <fmt/format.h>

#include <map>

#include "validator/json.hpp"

namespace stipule::local {
namespace {

// The vocabulary holds no control characters, so GBNF's escapes are the same as JSON's.
std::string literal(std::string_view text) { return json_string(text); }
std::string phrase(std::string_view words) { return literal(fmt::format(" {}", words)); }

class Writer {
 public:
  explicit Writer(const Vocabulary& vocabulary) : vocabulary_{vocabulary} {}

  std::string write() {
    const std::string stretch = write_stretches();
    if (!stretch.empty()) text_ = fmt::format(R"(" \" " {} " \"")", stretch);
    std::vector<std::string> tests;
    for (const Term& term : vocabulary_.terms) tests.push_back(phrase(term.words) + " " + write_operators(term));
    // Brackets are counted by the reply's reader, since `cannot` may end a reply inside them.
    return fmt::format(R"gbnf(root ::= (open test close (" and" | " or"))* open (test close | cannot) "\n"
open ::= (" (" | " not (")*
close ::= " )"*
cannot ::= " cannot"{}
test ::= {}
{})gbnf",

                       stretch.empty() ? "" : fmt::format(R"( (" " {})?)", stretch), join(tests, " | "), rules_);
  }

 private:
  // Names a choice. Fields of one kind mostly offer the same, and then share one rule.
  std::string rule(const std::vector<std::string>& choices) {
    if (choices.empty()) return "";
    const auto [entry, is_new] = names_.emplace(join(choices, " | "), fmt::format("r{}", names_.size()));
    if (is_new) rules_ += fmt::format("{} ::= {}\n", entry->second, entry->first);
    return entry->second;
  }

  // A rule for each word says "this word, and perhaps the next one's rule", which covers every stretch.
  std::string write_stretches() {
    const std::string_view sentence = vocabulary_.sentence;
    const std::vector<Stretch> parts = atoms(sentence);
    std::vector<std::string> starts;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (parts[i].of(sentence) == "\"") continue;
      starts.push_back(fmt::format("s{}", i));
      rules_ += fmt::format("s{} ::= {}", i, literal(parts[i].of(sentence)));
      if (i + 1 < parts.size() && parts[i + 1].of(sentence) != "\"") {
        rules_ += fmt::format(" ({}s{})?", parts[i].end < parts[i + 1].begin ? R"(" " )" : "", i + 1);
      }
      rules_ += '\n';
    }
    return rule(starts);
  }

  std::string write_operands(const std::vector<Operand>& operands, bool takes_text) {
    std::vector<std::string> literals;
    std::vector<std::string> choices;
    for (const Operand& operand : operands) (operand.is_literal ? literals : choices).push_back(phrase(operand.words));
    if (!literals.empty()) choices.push_back(rule(literals));
    if (takes_text && !text_.empty()) choices.push_back(text_);
    return rule(choices);
  }

  std::string write_operators(const Term& term) {
    const std::string operand = write_operands(term.operands, term.takes_text());
    const std::string any_case = term.takes_text() ? R"( " ignoring case"?)" : "";
    std::vector<std::string> choices;
    for (const Operator& op : operators()) {
      const bool needs_operand = op.shape != Shape::nothing && op.shape != Shape::count;
      if (!op.applies(*term.field) || (needs_operand && operand.empty())) continue;
      const std::string next = fmt::format("{} {}", phrase(separator(op.shape)), operand);
      std::string choice = phrase(op.words);
      switch (op.shape) {
        case Shape::nothing: break;
        case Shape::count: choice += " " + write_operands(vocabulary_.counts, false); break;
        case Shape::one: choice += " " + operand; break;
        case Shape::two: choice += fmt::format(" {} {}", operand, next); break;
        case Shape::any_of:
        case Shape::all_of: choice += fmt::format(" {} ({})*{}", operand, next, any_case); break;
      }
      choices.push_back(choice);
    }
    return rule(choices);
  }

  const Vocabulary& vocabulary_;
  std::string text_;
  std::string rules_;
  std::map<std::string, std::string> names_;
};

}  // namespace

std::string grammar(const Vocabulary& vocabulary) { return Writer{vocabulary}.write(); }

}  // namespace stipule::local
