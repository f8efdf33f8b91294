#include "intent/local/draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "intent/reading/units.hpp"
#include "validator/json.hpp"

namespace stipule::local {
namespace {

// Removes " words" from the front of the reply, if they end at a word's end.
bool take(std::string_view& rest, std::string_view words) {
  const std::size_t end = words.size() + 1;
  if (rest.size() <= end || rest[0] != ' ' || rest.substr(1, words.size()) != words) return false;
  if (rest[end] != ' ' && rest[end] != '\n') return false;
  rest.remove_prefix(end);
  return true;
}

std::string_view next_word(std::string_view rest) {
  return rest.empty() ? rest : rest.substr(1, rest.find_first_of(" \n", 1) - 1);
}

// The model may write "lifetime spend" for "stats lifetime spend".
bool take_shortened(std::string_view& rest, std::string_view name) {
  std::size_t taken = 0;
  for (const Stretch word : words_of(name)) taken += take(rest, word.of(name)) ? 1 : 0;
  return taken > 1;
}

// In quotation marks, or one word without them. The sentence's own capitals are used.
std::optional<Operand> take_text(std::string_view& rest, std::string_view sentence) {
  const std::size_t close = rest.find(" \"", 3);
  const bool is_quoted = rest.starts_with(" \" ") && close != std::string_view::npos;
  const std::string_view written = is_quoted ? rest.substr(3, close - 3) : next_word(rest);
  std::vector<Stretch> places = find_phrase(sentence, written);
  if (places.empty()) places = find_phrase(lower_case(sentence), lower_case(written));
  if (places.empty() ||
      (!is_quoted && (is_function_word(written) || written.find_first_of("\"':") != std::string_view::npos)))
    return std::nullopt;
  rest.remove_prefix(is_quoted ? close + 2 : written.size() + 1);
  const std::string text{places.front().of(sentence)};
  return Operand{text, json_string(text), json_string(text), places, true};
}

// The longest phrase wins: "in progress" over "in".
std::optional<Operand> take_listed(std::string_view& rest, const std::vector<Operand>& operands) {
  const Operand* best = nullptr;
  for (const Operand& operand : operands) {
    std::string_view probe = rest;
    if (take(probe, operand.words) && (best == nullptr || operand.words.size() > best->words.size())) best = &operand;
  }
  if (best == nullptr) return std::nullopt;
  take(rest, best->words);
  return *best;
}

// The model may write "100 m2" or "3 tries" where there is no unit to convert to.
void skip_noun(std::string_view& rest, std::string_view sentence) {
  const std::string_view word = next_word(rest);
  if (!word.empty() && is_word_byte(word.front()) && !is_function_word(word) && !find_phrase(sentence, word).empty())
    take(rest, word);
}

bool take_operands(std::string_view& rest, const Vocabulary& vocabulary, DraftTest& test) {
  const Shape shape = test.op->shape;
  if (shape == Shape::nothing) return true;
  do {
    std::optional<Operand> operand = take_listed(rest, shape == Shape::count ? vocabulary.counts : test.term->operands);
    if (!operand && test.term->takes_text()) operand = take_text(rest, vocabulary.sentence);
    if (!operand) return false;
    test.operands.push_back(*operand);
    if (!operand->sources.empty() && is_digit(operand->first.back()) && !is_unit(unit_of(*test.term->field)))
      skip_noun(rest, vocabulary.sentence);
  } while (shape != Shape::one && shape != Shape::count && take(rest, separator(shape)));
  test.ignoring_case = test.term->takes_text() && take(rest, "ignoring case");
  return shape != Shape::two || test.operands.size() == 2;
}

// The reading that takes most of the reply, unless two fields share it.
std::optional<DraftTest> take_test(std::string_view& rest, const Vocabulary& vocabulary, decltype(&take) take_name) {
  std::multimap<std::size_t, DraftTest> by_rest;
  for (const Term& term : vocabulary.terms) {
    std::string_view after_name = rest;
    if (!take_name(after_name, term.words)) continue;
    for (const Operator& op : operators()) {
      std::string_view probe = after_name;
      DraftTest test{&term, &op, {}, false};
      if (op.applies(*term.field) && take(probe, op.words) && take_operands(probe, vocabulary, test))
        by_rest.emplace(probe.size(), std::move(test));
    }
  }
  if (by_rest.empty()) return std::nullopt;
  const auto& [left, best] = *by_rest.begin();
  if (std::prev(by_rest.upper_bound(left))->second.term != best.term) return std::nullopt;
  rest.remove_prefix(rest.size() - left);
  return best;
}

// One operand's worth of a test. A range such as "March 2025" gives whichever of its ends the operator needs.
std::string comparison(const std::string& field, std::string_view op, const Operand& operand) {
  if (op == "=" && operand.is_list) return fmt::format("{} in {}", field, operand.first);
  if (op == "=" && operand.first != operand.last) {
    return fmt::format("{} between {} and {}", field, operand.first, operand.last);
  }
  return fmt::format("{} {} {}", field, op, op == ">" || op == "<=" ? operand.last : operand.first);
}

std::string test_syntax(const DraftTest& test) {
  const Operator& op = *test.op;
  const std::string field = field_syntax(*test.term->field);
  const std::string_view any_case = test.ignoring_case ? " ignoring case" : "";
  const auto negated = [&](const std::string& text) { return op.negated ? fmt::format("not ({})", text) : text; };
  if (op.shape == Shape::nothing) return negated(fmt::format("{} {}", field, op.syntax));
  if (op.shape == Shape::count) return comparison(fmt::format("size({})", field), op.syntax, test.operands[0]);
  if (op.shape == Shape::two) {
    return negated(fmt::format("{} between {} and {}", field, test.operands[0].first, test.operands[1].last));
  }

  std::vector<std::string> values;
  for (const Operand& operand : test.operands) {
    if (operand.is_literal && operand.first == operand.last) values.push_back(operand.first);
  }
  if (values.size() > 1 && values.size() == test.operands.size()) {
    const auto listed = [&](std::string_view words) {
      return fmt::format("{} {} ({}){}", field, words, join(values, ", "), any_case);
    };
    if (op.syntax == "=") return listed(op.negated ? "not in" : "in");
    if (test.term->field->list) return negated(listed(op.shape == Shape::all_of ? "contains all" : "contains any"));
  }
  if (op.name == "!=" && test.operands.size() == 1 && test.operands[0].first == test.operands[0].last &&
      !test.operands[0].is_list) {
    return fmt::format("{} != {}{}", field, test.operands[0].first, any_case);
  }
  std::vector<std::string> parts;
  parts.reserve(test.operands.size());
  for (const Operand& operand : test.operands) parts.push_back(comparison(field, op.syntax, operand).append(any_case));
  const std::string joined = join(parts, op.shape == Shape::all_of ? " and " : " or ");
  return parts.size() > 1 && !op.negated ? fmt::format("({})", joined) : negated(joined);
}

}  // namespace

std::optional<Draft> read_draft(const Vocabulary& vocabulary, std::string_view reply) {
  Draft draft;
  int depth = 0;
  while (true) {
    const bool negated = take(reply, "not (");
    if (negated || take(reply, "(")) {
      draft.rule += negated ? "not (" : "(";
      draft.negates_group = draft.negates_group || negated;
      ++depth;
      continue;
    }
    std::optional<DraftTest> test = take_test(reply, vocabulary, take);
    if (!test) test = take_test(reply, vocabulary, take_shortened);
    if (!test) {
      if (!take(reply, "cannot")) return std::nullopt;
      draft.cannot = one_line(reply);
      return draft;
    }
    draft.tests.push_back(*test);
    draft.rule += test_syntax(*test);
    for (; depth > 0 && take(reply, ")"); --depth) draft.rule += ')';
    if (take(reply, "and")) {
      draft.rule += " and ";
    } else if (take(reply, "or")) {
      draft.rule += " or ";
    } else {
      return reply == "\n" && depth == 0 ? std::optional{draft} : std::nullopt;
    }
  }
}

}  // namespace stipule::local
