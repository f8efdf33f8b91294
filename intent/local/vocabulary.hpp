// Everything that the model may say about one schema and one sentence, with the meaning of each
// phrase in the text syntax. The prompt, the grammar and the reply's reader all work from this.
//
// Names are spelled as a sentence would spell them (`cartTotal` is "cart total") and every phrase
// has a space before it, so that a reply is mostly tokens copied from the prompt.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "intent/reading/mentions.hpp"
#include "stipule/schema.hpp"

namespace stipule::local {

using namespace reading;

struct Operand {
  std::string words;
  std::string first;             ///< in the text syntax
  std::string last;              ///< differs from `first` for a range such as "March 2025"
  std::vector<Stretch> sources;  ///< where the sentence says it, for a number or a date
  bool is_literal = true;        ///< not a field or a parameter
  bool is_list = false;          ///< a parameter that holds several values
};

struct Term {
  const Field* field = nullptr;
  std::string words;
  std::vector<std::string> values;  ///< an enum's values, as spelled for the model
  std::vector<Operand> operands;    ///< besides quoted stretches of the sentence

  [[nodiscard]] bool takes_text() const { return field->kind == Kind::string; }
};

/// What follows an operator.
enum class Shape : std::uint8_t { nothing, one, two, any_of, all_of, count };

struct Operator {
  std::string_view name;  ///< in the training data
  std::string_view words;
  std::string_view syntax;  ///< of the positive form
  bool negated;
  Shape shape;
  bool (*applies)(const Field&);
};

std::span<const Operator> operators();

/// The words between an operator's operands.
std::string_view separator(Shape shape);

/// Holds pointers into the schema, which must outlive it.
struct Vocabulary {
  Vocabulary(const Schema& schema, std::string_view sentence);

  std::string sentence;  ///< on one line
  std::vector<Quantity> quantities;
  std::vector<Dates> dates;
  std::vector<Term> terms;
  std::vector<Operand> counts;  ///< for the size of a list
};

std::string field_syntax(const Field& field);

}  // namespace stipule::local
