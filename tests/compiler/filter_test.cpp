#include "stipule/filter.hpp"

#include <fmt/core.h>

#include "support/catch.hpp"
#include "support/generator.hpp"
#include "support/helpers.hpp"

namespace stipule::testing {
namespace {

// Gives at most `piece` bytes a read, as a slow pipe does.
Input dribbled(std::string_view text, std::size_t piece) {
  return {"in", [whole = Input::text(text), piece](std::span<char> buffer, const std::stop_token& stop) {
            return whole.read(buffer.first(std::min(piece, buffer.size())), stop);
          }};
}

// The matches, then "!LINE" for each fault. It must be the same however the input arrives.
std::string outcome(const char* text, std::string_view input, bool skip_bad = false, FilterOptions options = {}) {
  std::vector<std::string> all;
  for (const std::size_t piece : {SIZE_MAX, std::size_t{1}, std::size_t{7}}) {
    std::string matches;
    std::string faults;
    options.threads = piece == 7 ? 3 : 1;
    options.on_matches = [&](std::string_view lines) -> Result<void> {
      matches += lines;
      return success();
    };
    if (skip_bad)
      options.on_bad_record = [&](const Diagnostic& fault) { faults += fmt::format("!{}", fault.place.line); };
    const auto result = filter(compile(rule(text)), std::array{dribbled(input, piece)}, options);
    if (!result) faults += fmt::format("!{} {}", result.error().diagnostics[0].place.line, result.error().message());
    all.push_back(matches + faults);
    CHECK(all.back() == all.front());
  }
  return all.front();
}

}  // namespace

TEST_CASE("every way to save records gives the same matches", "[compiler]") {
  for (const char* input : {
           "{\"items\":1}\n{\"items\":0}\n{\"items\":2,\"a\":[{}]}\n",
           "\xEF\xBB\xBF{\"items\":1}\r\n\r\n  \n{\"items\":0}\r\n\xEF\xBB\xBF{\"items\":2,\"a\":[{}]}",
           "{\"items\":1}{\"items\":0} {\"items\":2,\"a\":[{}]}",
           "{\n \"items\": 1\n}\n{\n\"items\": 0\n}\n{\n\"items\": 2, \"a\": [\n{}\n]\n}\n",
           "[{\"items\":1},{\"items\":0},{\"items\":2,\"a\":[{}]}]",
           "\xEF\xBB\xBF\n[\r\n  {\r\n    \"items\": 1\r\n  },\n  {\"items\":0}\n]\n[] [{\"items\":2,\"a\":[{}]}]\n",
       }) {
    INFO(input);
    CHECK(outcome("items > 0", input) == "{\"items\":1}\n{\"items\":2,\"a\":[{}]}\n");
  }
  CHECK(outcome("items > 0", "\n  { \"items\" : 1.0 }\t\n") == "  { \"items\" : 1.0 }\t\n");
  for (const char* input : {"", "\n\n", "[]", "\xEF\xBB\xBF"}) CHECK(outcome("true", input).empty());
}

TEST_CASE("a bad record ends the run at its line, after the matches before it", "[compiler]") {
  CHECK(outcome("items > 0", "{\"items\":1}\n\n{\"items\":\n{\"items\":2}\n{\"items\":3}\n") ==
        "{\"items\":1}\n!3 the record is cut off");
  CHECK(outcome("items > 0", "{\"items\":1}\n{\"items\":2") == "{\"items\":1}\n!2 the record is cut off");
  CHECK(outcome("items > 0", "{\n\"a\": 1,\n\"items\": true\n}") ==
        "!3 `items` is declared as integer, but here is `true`");
  CHECK(outcome("items > 0", "[{\"items\":1},\n5]") == "{\"items\":1}\n!2 the record is not a JSON object (record 2)");
  CHECK(outcome("items > 0", "[{\"items\":1}\n") == "{\"items\":1}\n!2 the array is cut off");
  CHECK(outcome("items > 0", "[{\"items\":1},\n]") == "{\"items\":1}\n!2 expected a record, found `]`");
  CHECK(outcome("items > 0", "[{\"items\":1} {}]") == "{\"items\":1}\n!1 expected `,` or `]`, found `{`");
  CHECK(has(outcome("items > 0", "{\"items\":1},\"a\":2}\n"), "!1 the record is not valid JSON"));
  CHECK(has(outcome("items > 0", "\xFF\xFE{"), "UTF-16"));
  CHECK(outcome("items > 0", "{}\n{\"name\":\"" + repeated("a", 300) + "\"}\n", false, {.record_bytes = 100}) ==
        "!2 a record is larger than 100 bytes");
}

TEST_CASE("skipping a bad record loses no good one and invents none", "[compiler]") {
  CHECK(outcome("items > 0",
                "{\"items\":\n{\"items\":1}\nnull\n{\"a\":\"b\n{\"items\":2}\n{\"items\":[]}\n{\"a\":[\n{\"items\":3}",
                true) == "{\"items\":1}\n{\"items\":2}\n{\"items\":3}\n!1!3!4!6!7");
  CHECK(outcome("items > 0", "{\"items\":\ngarbage\n{\"items\":1}\n", true).starts_with("{\"items\":1}\n!"));
  CHECK(outcome("items > 0", "  {\"items\":\n  {\"items\":1}\n", true) == "  {\"items\":1}\n!1");
  CHECK(outcome("items > 0", "{\n  \"a\": [\n    {\"items\":9}\n  \n{\n  \"items\": 1\n}\n", true) ==
        "{\"items\":1}\n!3");
  CHECK(outcome("items > 0", R"([null, {"items":"x"}, {"items":1}])", true) == "{\"items\":1}\n!1!1");
}

TEST_CASE("`changed` compares with the last record of the same key", "[compiler]") {
  const char* input =
      "{\"name\":\"a\",\"items\":1}\n{\"name\":\"b\",\"items\":1}\n{\"name\":\"a\",\"items\":1}\n{\"name\":\"b\"}\n";
  CHECK(outcome("items changed", input) == "{\"name\":\"a\",\"items\":1}\n{\"name\":\"b\"}\n");
  CHECK(outcome("items changed", input, false, {.key = "name"}) ==
        "{\"name\":\"a\",\"items\":1}\n{\"name\":\"b\",\"items\":1}\n{\"name\":\"b\"}\n");
}

TEST_CASE("many threads over many batches keep the order and the line numbers", "[compiler]") {
  Generator generator(23);
  const Predicate predicate = must(check(Generator::schema(), "i > 0 or title contains 'a'"));
  std::string lines;
  std::string expected;
  for (int i = 0; i < 500; ++i) {
    const Sample sample = generator.sample();
    lines += sample.json + "\n";
    if (must(evaluate(predicate, sample.record))) expected += sample.json + "\n";
  }
  const std::string first = repeated(lines, 12);
  const std::string second = first + "{\"i\": 0.5}\n" + first;
  std::string output;
  const FilterOptions options{.on_matches = [&](std::string_view more) -> Result<void> {
                                output += more;
                                return success();
                              },
                              .threads = 4};
  const auto result = filter(compile(predicate), std::array{Input::text(first), Input::text(second)}, options);
  CHECK((output == repeated(expected, 24)));
  CHECK(result.error().diagnostics.at(0).place.line == 6001);
  CHECK(result.error().diagnostics.at(0).place.column == 7);
}

TEST_CASE("a named field that no record has is reported", "[compiler]") {
  const FilterSummary summary = must(filter(compile(rule("items > 0 or name = 'a'")),
                                            std::array{Input::text(R"({"items": null} {"Name": "a"})")}, {}));
  REQUIRE(summary.warnings.size() == 1);
  CHECK(summary.warnings[0].message == "`name` appears in no record");
  CHECK(summary.records == 2);
}

TEST_CASE("damaged streams give one outcome however they arrive", "[compiler]") {
  Generator generator(24);
  for (int round = 0; round < rounds(400); ++round) {
    std::string input = round % 3 == 0
                            ? "[{\"items\":1},\n{\"a\":[\"\\\"\"],\"items\":2}, {}]\n"
                            : "{\"items\":1}\n{\"a\":[{}],\n\"items\":2}\n {\"name\":\"\\\"}\"}\n{\"items\":3}\n";
    for (int edits = 0; edits < 2; ++edits)
      input[generator.below(input.size())] = "{}[],:\"\\\n x"[generator.below(11)];
    INFO(input);
    const auto matches = [&](std::size_t piece) {
      std::uint64_t bad = 0;
      const auto result = filter(compile(rule("items > 0")), std::array{dribbled(input, piece)},
                                 {.on_bad_record = [&](const Diagnostic&) { ++bad; }, .threads = 1});
      return result ? fmt::format("{} {}", result.value().matches, bad) : "stopped";
    };
    REQUIRE(matches(1) == matches(SIZE_MAX));
  }
}

}  // namespace stipule::testing
