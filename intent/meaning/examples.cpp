#include "intent/meaning/examples.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "stipule/program.hpp"
#include "validator/json.hpp"
#include "validator/schema_reader.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

constexpr std::size_t most_shown_bytes = 2000;

// Calls `failed` with each record that `rule` gets wrong.
Result<void> run_examples(const Predicate& rule, const AskOptions& options,
                          const std::function<void(const std::string& record, bool must_match)>& failed) {
  if (options.must_match.empty() && options.must_not_match.empty()) return success();
  Matcher matcher{compile(rule)};
  STIPULE_CHECK(matcher.bind(options.bindings));
  for (const bool must_match : {true, false}) {
    for (const std::string& record : must_match ? options.must_match : options.must_not_match) {
      STIPULE_TRY(const bool matched, matcher.matches(record));
      if (matched != must_match) failed(record, must_match);
    }
  }
  return success();
}

// Value by value, so that a pattern means the same here as in the sentence.
void redact(Json& value, const AskOptions& options) {
  for (Json& item : value.items) redact(item, options);
  if (!options.redact || (!value.is(Json::Type::string) && !value.is(Json::Type::number))) return;
  if (std::string redacted = options.redact(value.text); redacted != value.text)
    value = {.type = Json::Type::string, .text = printable(redacted), .key = value.key};
}

void collect(const Json& object, const std::string& prefix, const Schema& visible, Json& out) {
  for (const Json& member : object.items) {
    const std::string place = prefix + member.key;
    if (member.is(Json::Type::object)) {
      collect(member, place + ".", visible, out);
      continue;
    }
    const auto field = std::ranges::find(visible.fields(), place, joined_path);
    if (field != visible.fields().end()) out.items.emplace_back(member).key = field->name;
  }
}

// Under their names in the schema.
Json fields_of(const std::string& record, const Schema& schema) {
  const Result<Json> parsed = parse_json(without_byte_order_mark(record), {.allow_nan = true});
  Json fields{.type = Json::Type::object};
  if (parsed) collect(parsed.value(), "", schema, fields);
  return fields;
}

std::string shown(const std::string& record, const Schema& visible, const AskOptions& options) {
  Json fields = fields_of(record, visible);
  redact(fields, options);
  return printable(to_json(fields).substr(0, most_shown_bytes));
}

}  // namespace

Result<void> validate_examples(const Schema& schema, const AskOptions& options) {
  for (const std::string& record : options.must_match) {
    if (std::ranges::find(options.must_not_match, record) != options.must_not_match.end())
      return Error{Code::bad_usage, fmt::format("the record {} must both match and not match", ticked(record))};
  }
  std::string out_of_scope;
  STIPULE_CHECK(run_examples(options.scope.value_or(check(schema, "true").value()), options,
                             [&](const std::string& record, bool must_match) {
                               if (must_match) out_of_scope = record;
                             }));
  for (const auto* records : {&options.must_match, &options.must_not_match}) {
    for (const std::string& record : *records) {
      // A misspelt name would test nothing.
      if (record.find('"') != std::string::npos && fields_of(record, schema).items.empty())
        return Error{Code::bad_record, fmt::format("the record {} has no field of the schema", ticked(record))};
    }
  }
  if (out_of_scope.empty()) return success();
  return Error{Code::bad_usage,
               fmt::format("the record {} must match, but is outside the scope", ticked(out_of_scope))};
}

Result<void> check_examples(const Predicate& rule, const Schema& visible, const AskOptions& options) {
  Error faults;
  STIPULE_CHECK(run_examples(rule, options, [&](const std::string& record, bool must_match) {
    if (faults.diagnostics.size() >= options.limits.diagnostics) return;
    faults.diagnostics.push_back(
        {Code::example_failed, fmt::format("the rule {} this record: {}",
                                           must_match ? "must match, but misses," : "must not match, but matches,",
                                           shown(record, visible, options))});
  }));
  if (faults.diagnostics.empty()) return success();
  return faults;
}

}  // namespace stipule
