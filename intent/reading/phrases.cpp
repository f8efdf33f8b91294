// Quotations, and the turns of phrase that have only one meaning.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "intent/reading/mentions.hpp"

namespace stipule::reading {

std::vector<Stretch> find_quotations(std::string_view sentence) {
  const RE2 quotation{R"re((?:^|[ (=,:])("[^"]+"|'[^']+'|“[^”]+”|‘[^’]+’|«[^»]+»|`[^`]+`)(?:$|[^\pL\pN]))re"};
  std::vector<Stretch> found;
  re2::StringPiece rest{sentence.data(), sentence.size()};
  for (re2::StringPiece quoted; RE2::FindAndConsume(&rest, quotation, &quoted);) {
    const auto begin = static_cast<std::size_t>(quoted.data() - sentence.data());
    const std::size_t end = begin + quoted.size();
    const std::size_t mark = atoms({quoted.data(), quoted.size()}).front().end;
    found.push_back({begin + mark, end - mark});
    rest = {sentence.data() + end, sentence.size() - end};
  }
  return found;
}

std::vector<Stretch> find_negations(std::string_view lower_sentence) {
  static const RE2 negation{
      R"((!=?|<>|n['’]t\b|\b(?:not?|non|none|nor|neither|never|nobody|nothing|cannot|cant|wont|dont|doesnt|isnt|except|exclud\w+)"
      R"(|but|other|outside|without|unless|apart|aside|besides|skip|omit|ignore|hide|drop|remove|block|reject|deny|out)\b))"};
  std::vector<Stretch> found;
  re2::StringPiece rest{lower_sentence.data(), lower_sentence.size()};
  for (re2::StringPiece word; RE2::FindAndConsume(&rest, negation, &word);) {
    const auto begin = static_cast<std::size_t>(word.data() - lower_sentence.data());
    found.push_back({begin, begin + word.size()});
  }
  return found;
}

bool speaks_of_calendar(std::string_view lower_sentence) {
  static const RE2 calendar{
      R"(\b(?:today|tonight|tomorrow|yesterday|quarter|q[1-4]|week(?:end|day)s?|(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
      R"(|noon|midnight|morning|evening|christmas|(?:this|last|next|current|previous) (?:week|month|year))s?\b)"};
  return RE2::PartialMatch(std::string{lower_sentence}, calendar);
}

Stretch find_action(std::string_view lower_sentence) {
  const std::string text{lower_sentence};
  std::string opening;
  const bool found = RE2::PartialMatch(
      text,
      R"(^((?:please )?(?:give|take|offer|apply|add|grant|charge|award|waive|deduct|credit|wait|retry|set|reply|respond)"
      R"(|(?:tag|label|mark|flag) (?:it |them )?as)(?: \S+){1,6}?) (?:if|when|whenever|once|for|to|on|where)\b)",
      &opening);
  const char* selects = R"(\b(?:me|us|over|under|above|below|than|least|most|with|whose|that|from|up|between)\b|[<>+])";
  if (found && !RE2::PartialMatch(opening, selects)) return {0, opening.size()};
  RE2::PartialMatch(text, R"(^((?:\S+ )?\S*\d\S* (?:off|discount))\b)", &(opening = ""));
  return {0, opening.size()};
}

std::string_view stated_bound(std::string_view lower_sentence, Stretch number) {
  struct Wording {
    Wording(std::string_view bound, const char* before, const char* after = nullptr)
        : bound{bound},
          before{before == nullptr ? "" : fmt::format("(?:^| )(?:{}) ?$", before)},
          after{after == nullptr ? "" : fmt::format(R"(^ (?:{})(?:$|[,.?]| (?:and|or|but)\b))", after)} {}
    std::string_view bound;
    RE2 before;
    RE2 after;
  };
  static const std::array<Wording, 10> wordings{{
      {">=", "not? (?:less than|fewer than|lower than|under|below)"},
      {"<=", "not? (?:more than|greater than|higher than|over|above)"},
      // After a negation further back, "more than" may well mean `<=`.
      {"", R"((?:\S+n't|dont|wont|cant|not?|nobody|never|nothing|unless|except|excluding|without|skip) .*)"},
      {">=", "at least|(?:at|equal to) or (?:above|over|more than|greater than)|>="},
      {"<=", "at most|(?:at|equal to) or (?:below|under|less than)|<="},
      {">=", nullptr, "or (?:more|higher|above|over|greater)|and (?:up|above|over)"},
      {">=", "from", "on|onwards?|upwards?"},
      {"<=", nullptr, "or (?:less|fewer|lower|below|under)|and (?:below|under)"},
      {">", "more than|greater than|higher than|over|above|>"},
      {"<", "less than|fewer than|lower than|under|below|<"},
  }};
  const std::string before{lower_sentence.substr(0, number.begin)};
  const std::string after{lower_sentence.substr(number.end)};
  const auto* found = std::ranges::find_if(wordings, [&](const Wording& wording) {
    return RE2::PartialMatch(before, wording.before) && RE2::PartialMatch(after, wording.after);
  });
  return found == wordings.end() ? "" : found->bound;
}

}  // namespace stipule::reading
