#include "intent/reply.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "intent/prompts/structured.hpp"
#include "intent/reply_parts.hpp"
#include "validator/json.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool has_match(std::string_view text, const char* pattern, std::string* group = nullptr) {
  const re2::StringPiece piece{text.data(), text.size()};
  return group != nullptr ? RE2::PartialMatch(piece, pattern, group) : RE2::PartialMatch(piece, pattern);
}

std::string shortened(std::string_view reason) { return printable(reason.substr(0, 500)); }

bool is_syntax_error(const Result<Predicate>& result) { return !result && result.error().code() == Code::syntax; }

// A `$cannot` anywhere declines the whole sentence: the rest of the rule would be a wrong answer.
const Json* find_decline(const Json& json) {
  for (const Json& item : json.items) {
    if (const Json* found = item.key == "$cannot" ? &item : find_decline(item)) return found;
  }
  return nullptr;
}

Result<Predicate> read_plain(const Schema& schema, std::string_view text, const Limits& limits) {
  const auto json = parse_json(text);
  const Json* reason = json ? find_decline(json.value()) : nullptr;
  if (reason == nullptr) return check(schema, text, {limits});
  return Error{Code::cannot_express, "the model found no rule for the sentence: " + shortened(reason->text),
               "say it in terms of the schema's fields, or add the field that it needs"};
}

Result<Predicate> read_rule(const Schema& schema, std::string_view text, const Limits& limits) {
  const auto json = parse_json(text);
  if (json && is_structured(schema, json.value())) {
    STIPULE_TRY(const std::string converted, from_structured(schema, json.value()));
    return read_plain(schema, converted, limits);
  }
  return read_plain(schema, text, limits);
}

// Whether prose joins the rule after it to something else, or makes it the value of a key.
bool leads_into_rule(std::string_view prose, const Schema& schema) {
  if (has_match(prose, R"((?i)(?:(?:(?:^|\W)(?:and|or|not)|&&|\|\|)["':(\s`]*|!\(?)$)")) return true;
  std::string key;
  if (!has_match(prose, R"re((?:^|[\s,])(?:"([^"]*)"|\$\w+)\s*:[\s\[]*$)re", &key)) return false;
  return key.empty() || key.starts_with('$') || std::ranges::any_of(schema.fields(), [&](const Field& field) {
           return field.name == key || field.name.starts_with(key + ".");
         });
}

// Whether prose carries on from the rule before it.
bool continues_rule(std::string_view prose) {
  return has_match(prose, R"((?i)^[\s`)]*(?:,\s*(?:["']|$)|[\]}]|,?\s*(?:(?:and|or)\b|&&|\|\|)))") ||
         has_match(prose, R"(^\s*"[^"]*"\s*:)");
}

// Whether a line of prose, or its end after a colon, is a different rule in the text syntax.
bool states_other_rule(std::string_view prose, const Predicate& rule, const Limits& limits) {
  while (!prose.empty()) {
    const std::string_view line = prose.substr(0, prose.find('\n'));
    prose.remove_prefix(std::min(line.size() + 1, prose.size()));
    for (std::string_view text : {line, line.substr(std::min(line.find(": "), line.size() - 1) + 1)}) {
      text = text.substr(std::min(text.find_first_not_of(" \t`-*"), text.size()));
      const auto other = check(rule.schema(), text.substr(0, text.find_last_not_of(" \r`.") + 1), {limits});
      if (other && !other.value().fields().empty() && other.value().canonical() != rule.canonical()) return true;
    }
  }
  return false;
}

}  // namespace

Result<Predicate> read_reply(const Schema& schema, const Reply& reply, const Limits& limits) {
  const Error cut_off{Code::cut_off, "the reply was cut off before its end", "reply with the rule alone"};
  const Error several{Code::several_rules, "the reply holds more than one rule", "give one rule and no examples"};
  if (reply.text.size() > limits.rule_bytes)
    return Error{Code::too_large, fmt::format("the reply is larger than {} bytes", limits.rule_bytes)};
  if (reply.refusal) return Error{Code::model_refused, "the model refused the request: " + shortened(*reply.refusal)};
  if (reply.cut_off) return cut_off;
  if (auto whole = read_rule(schema, reply.text, limits); !is_syntax_error(whole)) return whole;

  const ReplyParts parts = split_reply(reply.text);
  auto answer = read_rule(schema, parts.after_thinking, limits);
  if (!is_syntax_error(answer) && !parts.has_rule_before_thinking) return answer;
  if (parts.unclosed) return cut_off;
  if (parts.rules.empty()) {
    const std::string_view text = trim(parts.after_thinking);
    if (schema.slot(text.substr(0, text.find_first_of(" =<>!")))) return answer;
    return Error{Code::no_rule, "the reply holds no rule: " + ticked(text)};
  }

  auto first = read_rule(schema, parts.rules.front(), limits);
  for (const std::string_view text : parts.rules) {
    auto other = read_rule(schema, text, limits);
    if (!other && other.error().code() == Code::cannot_express) return other;
    if (text != parts.rules.front() && (!first || !other || first.value().canonical() != other.value().canonical()))
      return several;
  }
  for (std::size_t i = 0; first && i < parts.prose.size(); ++i) {
    const std::string& prose = parts.prose[i];
    if ((i > 0 && continues_rule(prose)) || (i < parts.rules.size() && leads_into_rule(prose, schema))) {
      return Error{Code::syntax, "part of the rule stands outside its brackets or code fence",
                   "reply with the rule alone"};
    }
    if (states_other_rule(prose, first.value(), limits)) return several;
  }
  return first;
}

}  // namespace stipule
