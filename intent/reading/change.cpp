// The usual ways to word a change to a rule.
#include <fmt/core.h>
#include <re2/re2.h>

#include <array>

#include "intent/reading/mentions.hpp"

namespace stipule::reading {

Change read_change(std::string_view sentence) {
  constexpr auto openings = std::to_array<std::pair<Change::Kind, const char*>>({
      {Change::Kind::replace, R"((?:make it |use |only )?(.+?),? instead\.?)"},
      {Change::Kind::renumber, R"((?:raise|lower|increase|decrease|reduce|bump|change|set) (.+))"},
      {Change::Kind::remove,
       R"((?:remove|drop|delete) (the .*(?:condition|check|test|filter|clause|requirement|restriction|limit).*))"},
      {Change::Kind::exclude,
       R"((?:exclude|excluding|except(?: for)?|skip|leave out|omit|filter out|(?:do not|don't) include) (.+))"},
      {Change::Kind::widen, R"((?:or(?: also)?|include|including|allow|accept) (.+))"},
      {Change::Kind::narrow,
       R"((?:only (?:include |allow |keep |match )?|just |requires? (?:that )?|(?:restrict|limit) (?:it )?to )(.+))"},
      {Change::Kind::narrow, R"(((?:not|no|without|must|(?:it|they) must) .+))"},
  });
  const std::string line = one_line(sentence);
  for (const auto& [kind, pattern] : openings) {
    std::string rest;
    if (!RE2::FullMatch(line, fmt::format("(?i)(?:(?:and|but|also|now|please),? )*{}", pattern), &rest)) continue;
    if (lower_case(rest).starts_with("not just") || lower_case(rest).starts_with("no longer")) break;
    // A second change in the same sentence would be read as part of the first.
    if (RE2::PartialMatch(
            rest,
            R"((?i)(?:[,;]|\b(?:and|but|also|then)) (?:also|only|exclude|include|allow|raise|lower|change|make|remove|drop)\b)"))
      break;
    return {kind, rest};
  }
  return {Change::Kind::unknown, line};
}

}  // namespace stipule::reading
