// Good input with a few bytes changed. These find most when built with the `sanitize` preset.
#include "stipule/filter.hpp"
#include "support/catch.hpp"
#include "support/generator.hpp"
#include "support/helpers.hpp"

namespace stipule::testing {
namespace {

std::string damaged(std::string text, Generator& generator) {
  constexpr std::string_view bytes = "{}[]():,\"'`\\ 0-.e$*\xFF\xC3\x01";
  const std::size_t at = generator.below(text.size());
  const char byte = bytes[generator.below(bytes.size())];
  switch (generator.below(5)) {
    case 0: return text.substr(0, at);
    case 1: return text.erase(at, 1 + generator.below(3));
    case 2: return text.insert(at, 1, byte);
    case 3: return text.insert(at, text.substr(generator.below(text.size()), generator.below(20)));
    default: return text.replace(at, 1, 1, byte);
  }
}

}  // namespace

TEST_CASE("a damaged record gets the same answer alone and in a stream", "[compiler]") {
  Generator generator(25);
  for (int round = 0; round < rounds(2000); ++round) {
    const Program program = compile(must(check(Generator::schema(), generator.rule())));
    const Bindings bindings = generator.bindings();
    Matcher matcher{program};
    matcher.bind(bindings).value();
    const std::string good = generator.sample().json;
    const std::string bad = damaged(good, generator);
    // Brackets that close early leave two records on the line, which a stream allows.
    const Verdict alone = matcher.matches(bad);
    if (alone.has_error() && has(alone.error().message(), "more text")) continue;

    const std::size_t expected = (must(matcher.matches(good)) ? 2 : 0) + (alone.has_value() && alone.value() ? 1 : 0);
    const std::string lines = join(std::array{good, bad, good}, "\n");
    const FilterOptions options{.bindings = bindings, .on_bad_record = [](const Diagnostic&) {}, .threads = 1};
    INFO(program.predicate().to_text() << "\n" << bad);
    REQUIRE(must(filter(program, std::array{Input::text(lines)}, options)).matches == expected);
  }
}

TEST_CASE("a damaged rule is refused in valid JSON, or is a rule like any other", "[compiler]") {
  Generator generator(26);
  for (int round = 0; round < rounds(4000); ++round) {
    const std::string json = generator.rule();
    const std::string text =
        damaged(round % 2 == 0 ? json : must(check(Generator::schema(), json)).to_text(), generator);
    INFO(text);
    const auto checked = check(Generator::schema(), text);
    if (!checked) {
      REQUIRE(parse_json(to_json(checked.error().diagnostics)).has_value());
      continue;
    }
    REQUIRE(must(check(Generator::schema(), checked.value().to_text())).hash() == checked.value().hash());
    const Bindings bindings = generator.bindings();
    const Record record = generator.sample().record;
    Matcher matcher{compile(checked.value())};
    if (matcher.bind(bindings))
      REQUIRE(must(matcher.matches(record)) == must(evaluate(checked.value(), record, bindings)));
  }
}

TEST_CASE("a damaged schema is refused, or reads back as itself", "[compiler]") {
  Generator generator(27);
  for (int round = 0; round < rounds(1000); ++round) {
    const auto schema = Schema::parse(damaged(Generator::schema().to_json(), generator));
    REQUIRE(
        (schema ? must(Schema::parse(schema.value().to_json())) == schema.value() : code_of(schema) == "bad-schema"));
  }
}

}  // namespace stipule::testing
