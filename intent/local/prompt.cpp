#include "intent/local/prompt.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "validator/json.hpp"

namespace stipule::local {
namespace {

// Longer explanations cost training time and tell the user no more than their own sentence does.
constexpr std::size_t longest_reason = 6;

std::string kind_words(const Term& term) {
  const Field& field = *term.field;
  const std::string_view list = field.list ? "list of " : "";
  switch (field.kind) {
    case Kind::boolean: return fmt::format("{}flag", list);
    case Kind::integer:
    case Kind::number: return fmt::format("{}{}", list, field.unit.empty() ? "number" : one_line(field.unit));
    case Kind::string: return field.list ? "list" : "text";
    case Kind::enumeration: return fmt::format("{}{}", list, fmt::join(term.values, field.ordered ? " < " : " | "));
    case Kind::timestamp:
    case Kind::date: break;
  }
  return "date";
}

// The stretch of the sentence whose text syntax is `literal`.
std::optional<std::string> find_quoted(const Vocabulary& vocabulary, std::string_view literal) {
  const Result<Json> parsed = parse_json(literal);
  if (!parsed || !parsed.value().is(Json::Type::string)) return std::nullopt;
  const std::string& text = parsed.value().text;
  if (text.empty() || text.find('"') != std::string::npos || find_phrase(vocabulary.sentence, text).empty())
    return std::nullopt;
  return fmt::format("\" {} \"", text);
}

// "Before March" uses the month's first day, and "after March" its last.
std::optional<std::string> find_operand(const std::vector<Operand>& operands, const std::string& value, bool as_first,
                                        bool as_last) {
  const auto same = [&](const std::string& meaning) {
    const bool numeric = is_digit(value.back()) && (is_digit(value[0]) || value[0] == '-');
    return meaning == value || meaning == "`" + value + "`" || (numeric && meaning == number_text(number_value(value)));
  };
  const auto found = std::ranges::find_if(operands, [&](const Operand& operand) {
    return (!as_first || same(operand.first)) && (!as_last || same(operand.last));
  });
  return found == operands.end() ? std::nullopt : std::optional{found->words};
}

std::optional<std::string> write_test(const Vocabulary& vocabulary, const Piece& test) {
  const auto term = std::ranges::find(vocabulary.terms, test.field, [](const Term& t) { return t.field->name; });
  const auto op = std::ranges::find(operators(), test.op, &Operator::name);
  if (term == vocabulary.terms.end() || op == operators().end() || !op->applies(*term->field)) return std::nullopt;
  const std::vector<Operand>& operands = op->shape == Shape::count ? vocabulary.counts : term->operands;
  if (op->shape == Shape::two) {
    for (const Operand& range : operands) {
      if (range.first == test.operands.front() && range.last == test.operands.back()) {
        return fmt::format(" {} {} {}", term->words, op->negated ? "!=" : "=", range.words);
      }
    }
  }
  std::string reply = fmt::format(" {} {}", term->words, op->words);
  for (std::size_t i = 0; i < test.operands.size(); ++i) {
    const bool as_last = op->shape == Shape::two ? i == 1 : op->name != "<" && op->name != ">=";
    const bool as_first = op->shape == Shape::two ? i == 0 : op->name != ">" && op->name != "<=";
    std::optional<std::string> words = find_operand(operands, test.operands[i], as_first, as_last);
    if (!words && term->takes_text()) words = find_quoted(vocabulary, test.operands[i]);
    if (!words) return std::nullopt;
    reply += i == 0 ? " " + *words : fmt::format(" {} {}", separator(op->shape), *words);
  }
  return reply;
}

std::string write_cannot(const Vocabulary& vocabulary, const std::string& reason) {
  const bool quotable = !reason.empty() && atoms(reason).size() <= longest_reason &&
                        reason.find('"') == std::string::npos && !find_phrase(vocabulary.sentence, reason).empty();
  return quotable ? " cannot " + reason : " cannot";
}

}  // namespace

std::string prompt_head(const Schema& schema, const Vocabulary& vocabulary) {
  // The first token soaks up attention in this kind of model, so it must not be a field's name.
  std::string head = "Fields\n";
  for (const Term& term : vocabulary.terms) {
    const std::string description = one_line(term.field->description);
    head += fmt::format(" {}: {}{}{}\n", term.words, kind_words(term), description.empty() ? "" : ", ", description);
  }
  for (const Param& param : schema.params()) head += fmt::format(" :{}\n", plain_words(param.name));
  return head + "Q:";
}

std::string prompt_question(const Vocabulary& vocabulary) { return fmt::format(" {} =>", vocabulary.sentence); }

std::optional<std::string> write_reply(const Vocabulary& vocabulary, const std::vector<Piece>& rule) {
  std::string reply;
  for (const Piece& piece : rule) {
    if (piece.op == "cannot") {  // declines the whole sentence, so nothing need follow
      return reply + write_cannot(vocabulary, piece.operands.at(0)) + "\n";
    }
    const auto words = piece.field.empty() ? std::optional{" " + piece.op} : write_test(vocabulary, piece);
    if (!words) return std::nullopt;
    reply += *words;
  }
  return reply + "\n";
}

}  // namespace stipule::local
