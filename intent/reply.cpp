#include "intent/reply.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "validator/json.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view fence = "```";
constexpr std::array<std::string_view, 3> thinking_tags{"think>", "thinking>", "reasoning>"};

Error cut_off() { return Error{Code::cut_off, "the reply was cut off before its end", "reply with the rule alone"}; }

// The length of the bracketed text at the start, or npos if it never closes.
std::size_t bracketed_size(std::string_view text) {
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (in_string && c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (!in_string && (c == '{' || c == '[')) ++depth;
    if (!in_string && (c == '}' || c == ']') && --depth == 0) return at + 1;
  }
  return npos;
}

bool ends_in_negation(std::string_view prose) {
  prose = prose.substr(0, prose.find_last_not_of(" \"':(") + 1);
  return fold_case(prose.substr(prose.find_last_of(" \n$(") + 1, 4)) == "not";
}

bool continues_rule(std::string_view line) {
  line = trim(line);
  const std::string word = fold_case(line.substr(0, std::min<std::size_t>(line.find(' '), 4)));
  return (word == "and" || word == "or" || word == "&&" || word == "||") && line.find('{') == npos;
}

// Everything in a reply that is offered as a rule: JSON anywhere, and the text syntax in a code fence.
class Finder {
 public:
  explicit Finder(std::string_view reply) : reply_(reply), rest_(reply) {}

  Result<std::vector<std::string_view>> find() {
    while (!rest_.empty()) {
      if (rest_.starts_with('<')) {
        skip_thinking();
      } else if (rest_.starts_with(fence)) {
        take_fenced();
      } else if (rest_.starts_with('{') || (rest_.starts_with('[') && trim(rest_.substr(1, 200)).starts_with('{'))) {
        take_bracketed();
      } else {
        // More of a rule after its brackets have closed: what came before is only a part of it.
        if (!found_.empty() && (rest_.starts_with('}') || rest_.starts_with("\":"))) leftovers_ = true;
        rest_.remove_prefix(1);
      }
    }
    if (unclosed_) return cut_off();
    if (leftovers_) return Error{Code::syntax, "part of the rule stands outside its JSON object"};
    return found_;
  }

 private:
  void skip_past(std::size_t end, std::size_t size) {
    unclosed_ = unclosed_ || end == npos;
    rest_.remove_prefix(end == npos ? rest_.size() : end + size);
  }

  void skip_thinking() {
    rest_.remove_prefix(1);
    for (const std::string_view tag : thinking_tags) {
      if (rest_.starts_with(tag)) return skip_past(rest_.find(fmt::format("</{}", tag)), tag.size() + 2);
      // Some chat templates open the tag themselves, so all up to here was thinking.
      if (rest_.starts_with(fmt::format("/{}", tag))) {
        found_.clear();
        leftovers_ = false;
      }
    }
  }

  void take_fenced() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of('`'), rest_.size()));
    std::string_view label = rest_.substr(0, rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyzJSON5"));
    const std::string_view after = rest_.substr(label.size());
    if (!trim(after.substr(0, after.find_first_of("\n{["))).empty()) label = {};
    rest_.remove_prefix(label.size());
    // A fence inside a JSON string does not end the block.
    const std::size_t start = std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size());
    const std::size_t json = rest_.substr(start).starts_with('{') ? bracketed_size(rest_.substr(start)) : 0;
    const std::size_t end = json == npos ? npos : rest_.find(fence, start + json);
    if (label != "sql") found_.push_back(trim(rest_.substr(0, end)));
    skip_past(end, fence.size());
  }

  void take_bracketed() {
    const std::size_t size = bracketed_size(rest_);
    const std::string_view text = rest_.substr(0, size);
    const std::string_view before = trim(reply_.substr(0, reply_.size() - rest_.size()));
    skip_past(size, 0);
    if (text.find(':') == npos && text != "{}") return;
    found_.push_back(text);
    leftovers_ = leftovers_ || ends_in_negation(before) || continues_rule(rest_.substr(0, rest_.find('\n')));
  }

  std::string_view reply_;
  std::string_view rest_;
  std::vector<std::string_view> found_;
  bool unclosed_ = false;
  bool leftovers_ = false;
};

// A `$cannot` anywhere declines the whole sentence: the rest of the rule would be a wrong answer.
const Json* find_decline(const Json& json) {
  for (const Json& item : json.items) {
    if (const Json* found = item.key == "$cannot" ? &item : find_decline(item)) return found;
  }
  return nullptr;
}

Result<void> check_not_declined(std::string_view text) {
  const auto json = text.find("$cannot") == npos ? Json{} : parse_json(text);
  const Json* reason = json ? find_decline(json.value()) : nullptr;
  if (reason == nullptr) return success();
  return Error{Code::cannot_express,
               "the model found no rule for the sentence: " + printable(std::string_view{reason->text}.substr(0, 500)),
               "say it in terms of the schema's fields, or add the field that it needs"};
}

}  // namespace

Result<Predicate> read_reply(const Schema& schema, const Reply& reply, const Limits& limits) {
  if (reply.text.size() > limits.rule_bytes)
    return Error{Code::too_large, fmt::format("the reply is larger than {} bytes", limits.rule_bytes)};
  if (reply.cut_off) return cut_off();
  STIPULE_CHECK(check_not_declined(reply.text));
  auto whole = check(schema, reply.text, {limits});
  if (whole || whole.error().code() != Code::syntax) return whole;

  STIPULE_TRY(const auto candidates, Finder(reply.text).find());
  if (candidates.empty()) {
    // What is left after thinking may be a rule in the text syntax.
    for (const std::string_view tag : thinking_tags) {
      const std::size_t end = reply.text.find(fmt::format("</{}", tag));
      if (end != npos) return check(schema, std::string_view{reply.text}.substr(end + tag.size() + 2), {limits});
    }
    return Error{Code::no_rule, "the reply holds no rule: " + ticked(trim(reply.text))};
  }
  for (const std::string_view candidate : candidates) STIPULE_CHECK(check_not_declined(candidate));
  auto first = check(schema, candidates.front(), {limits});
  for (const std::string_view candidate : candidates) {
    if (candidate == candidates.front()) continue;
    const auto other = check(schema, candidate, {limits});
    if (!first || !other || first.value().canonical() != other.value().canonical()) {
      return Error{Code::several_rules, "the reply holds more than one rule", "give one rule and no examples"};
    }
  }
  return first;
}

}  // namespace stipule
