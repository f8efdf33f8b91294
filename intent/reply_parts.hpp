// Cuts a reply into thinking, prose and what it offers as a rule: JSON anywhere, and anything in a code fence.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stipule {

struct ReplyParts {
  std::vector<std::string_view> rules;
  /// What stands before each rule, and after the last.
  std::vector<std::string> prose{""};
  /// The whole reply where there is no thinking.
  std::string_view after_thinking;
  bool has_rule_before_thinking = false;
  /// A bracket, a fence or the thinking never ends.
  bool unclosed = false;
};

ReplyParts split_reply(std::string_view reply);

}  // namespace stipule
