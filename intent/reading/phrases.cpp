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
      R"(|but|other|outside|without|unless|apart|aside|besides|skip|omit|ignore|hide|drop|remove|block|reject|deny|mute|suppress|disallow|out)\b))"};
  std::vector<Stretch> found;
  re2::StringPiece rest{lower_sentence.data(), lower_sentence.size()};
  for (re2::StringPiece word; RE2::FindAndConsume(&rest, negation, &word);) {
    const auto begin = static_cast<std::size_t>(word.data() - lower_sentence.data());
    found.push_back({begin, begin + word.size()});
  }
  return found;
}

bool is_denied(std::string_view lower_sentence, Stretch place) {
  static const RE2 denial{
      R"((?:\b(?:not?|non|neither|except|excluding|outside|without|other than)|n['’]t|!=))"
      R"((?: (?:yet|from|in|on|at|of|for|by|been|be|have|contain|mention|tagged|the|an?|any))*[ -]?['"“]?$)"};
  return RE2::PartialMatch(std::string{lower_sentence.substr(0, place.begin)}, denial);
}

bool speaks_of_calendar(std::string_view lower_sentence) {
  static const RE2 calendar{
      R"(\b(?:quarter|q[1-4]|h[12]|half of|week(?:end|day)|(?:mon|tues|wednes|thurs|fri|satur|sun)day|tonight|noon|midnight)"
      R"(|morning|evening|christmas|easter|new year|(?:day|week|month|year) (?:before|after))s?\b)"};
  return RE2::PartialMatch(std::string{lower_sentence}, calendar);
}

std::vector<Stretch> find_actions(std::string_view lower_sentence) {
  static const std::string verb =
      "(?:please "
      ")?(?:give|take|offer|apply|add|grant|charge|award|waive|deduct|credit|wait|retry|set|reply|respond|send"
      "|tell|email|notify|alert|page|route|assign|escalate|(?:tag|label|mark|flag) (?:it|them|as))";
  static const std::array<RE2, 5> actions{
      RE2{"^(" + verb + R"((?: \S+){1,6}?) (?:if|when|whenever|once|for|to|on|where)\b)"},
      RE2{"^(" + verb + R"( (?:an? )?\S*\d\S* (?:off|discount))\b)"},
      RE2{R"(^(\S*\d\S* (?:off|discount)|free \w+) (?:if|when|for|on)\b)"},
      RE2{"(?:,|:| then) (" + verb + R"((?: \S+){1,6})$)"},
      RE2{R"( ((?:gets?|receives?|earns?|qualif(?:y|ies) for)(?: \S+){1,5})$)"}};
  static const RE2 selects{
      R"(\b(?:over|under|above|below|than|least|most|exceed\w*|with|whose|that|from|up|between|if|when|and|or)"
      R"(|orders|records|^give (?:me|us))\b|[<>=+])"};
  std::vector<Stretch> found;
  for (const RE2& action : actions) {
    re2::StringPiece words;
    if (!RE2::PartialMatch({lower_sentence.data(), lower_sentence.size()}, action, &words) ||
        RE2::PartialMatch(words, selects))
      continue;
    const auto begin = static_cast<std::size_t>(words.data() - lower_sentence.data());
    found.push_back({begin, begin + words.size()});
  }
  return found;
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
  static const std::array<Wording, 15> wordings{{
      {">=", "not? (?:less than|fewer than|lower than|under|below)"},
      {"<=", "not? (?:more than|greater than|higher than|over|above)"},
      // After a negation further back, "more than" may well mean `<=`.
      {"", R"((?:\S+n't|dont|wont|cant|not?|nobody|never|nothing|unless|except|excluding|without|skip) .*)"},
      {"", nullptr, R"(\(?(?:inclusive|included|exclusive)\)?)"},
      {">=", "at least|since|(?:at|on|in|equal to) or (?:after|above|over|more than|greater than)|>=|=>|≥"},
      {"<=", "at most|(?:at|on|in|equal to) or (?:before|below|under|less than)|<=|≤"},
      {">=", nullptr, "or (?:more|later|higher|above|over|greater)|and (?:up|above|over)"},
      {">=", "from", "on|onwards?|upwards?"},
      {"<=", nullptr, "or (?:less|earlier|fewer|lower|below|under)|and (?:below|under)"},
      {">", "(?:more|greater|higher|longer|heavier|bigger|larger|taller|later) than|over|above|after|>"},
      {"<", "(?:less|fewer|lower|shorter|lighter|smaller|cheaper|earlier) than|under|below|before|<"},
      {">", "exceed(?:s|ing)"},
      {"<=", "up to"},
      {"=", "exactly|precisely"},
      {"=", R"(between(?: \S+ and)?)"},
  }};
  const std::string before{lower_sentence.substr(0, number.begin)};
  const std::string after{lower_sentence.substr(number.end)};
  const auto* found = std::ranges::find_if(wordings, [&](const Wording& wording) {
    return RE2::PartialMatch(before, wording.before) && RE2::PartialMatch(after, wording.after);
  });
  return found == wordings.end() ? "" : found->bound;
}

}  // namespace stipule::reading
