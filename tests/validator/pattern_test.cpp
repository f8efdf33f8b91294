#include "validator/pattern.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "compiler/fast_pattern.hpp"
#include "support/catch.hpp"
#include "support/generator.hpp"
#include "support/helpers.hpp"
#include "validator/text.hpp"

namespace stipule::testing {

TEST_CASE("a pattern means what it means to RE2", "[validator]") {
  Generator generator(13);
  int found = 0;
  for (int round = 0; round < rounds(1500); ++round) {
    const std::string source = (round % 3 == 0 ? "(?i)" : "") + generator.pattern();
    const PatternNode tree = must(Pattern::parse(source, false)).tree;
    const Regex ours(tree);
    const FastPattern fast(tree);
    const re2::RE2 theirs(source);
    for (int i = 0; i < 20; ++i) {
      std::string text = generator.text() + generator.text();
      if (i % 2 == 0) std::erase_if(text, [](char c) { return (c & 0x80) != 0; });
      INFO(source << " on " << text);
      REQUIRE(ours.search(text) == re2::RE2::PartialMatch(text, theirs));
      REQUIRE(fast.search(text) == ours.search(text));
      found += ours.search(text) ? 1 : 0;
    }
  }
  CHECK(found > rounds(1500));
}

TEST_CASE("what is outside the subset is refused", "[validator]") {
  for (const char* source :
       {"(?=a)", "(?P<n>a)", "a(?i)b",        "(?s).",       "a*?",   "a**",     "*a",   "a{256}",   "a{2,1}",
        "a{,2}", "a{02}",    "(a{200}){200}", "[[:alpha:]]", "[b-a]", "[a",      "(a",   "a)",       "\\",
        "\\B",   "\\pL",     "\\z",           "\\1",         "[\\b]", "[a-\\d]", "\\xZ", "\\x{D800}"}) {
    INFO(source);
    CHECK(code_of(Pattern::parse(source, false)) == "bad-regex");
  }
}

TEST_CASE("the largest accepted patterns compile", "[validator]") {
  for (const char* part : {".{255}", "(?:\\W{30}){33}", "[\\x{81}-\\x{10FFFE}]{255}", "k{0,255}"}) {
    std::string source = part;
    while (source.size() < 980 && Pattern::parse(source + part, true)) source += part;
    CHECK(FastPattern(must(Pattern::parse("(?:" + source + ")|z", false)).tree).search("z"));
  }
}

TEST_CASE("case folding agrees with RE2's for every character", "[validator]") {
  int folded = 0;
  for (char32_t c = 1; c < 0x1F000; c = c == 0xD7FF ? 0xE000 : c + 1) {
    const std::vector<char32_t> set = fold_set(c);
    std::string letter;
    append_character(letter, c);
    if (set.size() == 1) continue;
    folded += fold_case(letter) != letter ? 1 : 0;
    REQUIRE(with_other_cases({{c, c}}) == normalised([&] {
              std::vector<CharRange> ranges;
              ranges.reserve(set.size());
              for (const char32_t other : set) ranges.push_back({other, other});
              return ranges;
            }()));
    REQUIRE(re2::RE2::FullMatch(fold_case(letter), fmt::format("(?i)\\x{{{:X}}}", unsigned{c})));
  }
  CHECK(folded == 1454);  // The C and S lines of Unicode 15.0's CaseFolding.txt.
  CHECK(fold_case("ÉLAN ẞ \u212A Σς İ") == "élan ß k σσ İ");
}

}  // namespace stipule::testing
