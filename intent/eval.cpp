#include "stipule/eval.hpp"

#include <array>
#include <map>

#include "intent/behaviour.hpp"
#include "intent/document.hpp"
#include "validator/faults.hpp"

namespace stipule {
namespace {

class CaseReader {
 public:
  CaseReader(std::string_view source, std::size_t first_line, std::optional<Schema> fallback, std::vector<Case>& cases)
      : places_{source, 1}, first_line_{first_line}, fallback_{std::move(fallback)}, cases_{cases} {}

  Result<void> read(const Json& document) {
    for (const Json& declared : document["schemas"].items) {
      STIPULE_TRY(const Schema schema, read_schema(declared));
      named_.emplace(declared.key, schema);
    }
    const Json& list = document.find("cases") != nullptr ? document["cases"] : document;
    if (!list.is(Json::Type::list)) return read_case(list);
    for (const Json& item : list.items) STIPULE_CHECK(read_case(item));
    return success();
  }

 private:
  [[nodiscard]] Error fault(const Json& where, std::string message, std::string help = {}) const {
    Error error{Code::bad_file, std::move(message), std::move(help)};
    Place& place = error.diagnostics.front().place = places_.place(where.span);
    place.line += first_line_ - 1;
    return error;
  }

  [[nodiscard]] Result<Schema> read_schema(const Json& declared) const {
    if (declared.is(Json::Type::string)) {
      const auto found = named_.find(declared.text);
      if (found != named_.end()) return found->second;
      return fault(declared, ticked(declared.text) + " is not among the `schemas`");
    }
    Result<Schema> schema = Schema::parse(to_json(declared));
    if (schema) return schema;
    return fault(declared, "the schema is refused: " + schema.error().message());
  }

  Result<void> read_case(const Json& item) {
    if (!item["intent"].is(Json::Type::string) || !item["accepted"].is(Json::Type::list)) {
      return fault(item, "a case needs an `intent`, the sentence, and `accepted`, a list of rules",
                   "an empty list means that the model should decline");
    }
    const Json* declared = item.find("schema");
    if (declared == nullptr && !fallback_) return fault(item, "the case names no `schema`", "give one for all with -s");
    STIPULE_TRY(const Schema schema, declared != nullptr ? read_schema(*declared) : *fallback_);
    Case read{schema, item["intent"].text};
    for (const Json& label : item["accepted"].items) {
      const Result<Predicate> rule = check(schema, label.is(Json::Type::string) ? label.text : to_json(label));
      if (!rule)
        return fault(label, "an accepted rule is refused: " + rule.error().message(),
                     rule.error().diagnostics.front().help);
      read.accepted.push_back(rule.value());
    }
    cases_.push_back(std::move(read));
    return success();
  }

  Faults places_;
  std::size_t first_line_;
  std::optional<Schema> fallback_;
  std::map<std::string, Schema> named_;
  std::vector<Case>& cases_;
};

}  // namespace

Result<std::vector<Case>> read_cases(std::string_view text, const std::optional<Schema>& schema) {
  text = without_byte_order_mark(text);
  const std::string_view opening = trim(text).substr(0, trim(text).find('\n'));
  const bool one_a_line = text.size() <= largest_document && parse_json(opening).has_value();
  std::vector<Case> cases;
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::string_view part = text.substr(0, one_a_line ? text.find('\n') : text.size());
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    if (trim(part).empty()) continue;
    Result<Json> document = parse_document(part);
    if (!document) {
      for (Diagnostic& fault : document.error().diagnostics) fault.place.line += line - 1;
      return document.error();
    }
    STIPULE_CHECK(CaseReader{part, line, schema, cases}.read(document.value()));
  }
  if (cases.empty()) return Error{Code::bad_file, "there are no cases"};
  return cases;
}

std::string_view name(Outcome outcome) {
  return std::array{"right", "declined", "wrong"}[static_cast<std::size_t>(outcome)];
}

Result<Score> score(Model& model, const Case& test_case, const AskOptions& options) {
  const auto started = std::chrono::steady_clock::now();
  Score result{.transcript = ask_with_transcript(model, test_case.schema, test_case.sentence, options)};
  result.duration = std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - started);
  const Result<Answer>& answer = result.transcript.answer;
  if (!answer) {
    if (answer.error().diagnostics.back().code >= Code::bad_usage) return Error{answer.error().diagnostics.back()};
    result.outcome = test_case.accepted.empty() ? Outcome::right : Outcome::declined;
    return result;
  }
  result.outcome = Outcome::wrong;
  for (const Predicate& accepted : test_case.accepted) {
    STIPULE_TRY(const bool alike, behave_alike(answer.value().predicate, accepted));
    if (alike) result.outcome = Outcome::right;
  }
  return result;
}

}  // namespace stipule
