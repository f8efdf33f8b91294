#include "stipule/provenance.hpp"

#include <algorithm>

#include "stipule/ask.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"

namespace stipule::testing {
namespace {

// The first key of RFC 8032's test vectors, which is no secret.
constexpr std::string_view test_key =
    "-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIJ1hsZ3v/VpguoRK9JLsLMREScVpezJpGXA7rAMcrn9g\n"
    "-----END PRIVATE KEY-----\n";
constexpr const char* public_key = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a";

std::string stored(AskOptions options) {
  ScriptedModel model({{.text = "total > 50", .confidence = 0.9, .usage = Usage{3, 4}}});
  options.keep_intent = true;
  return must(ask(model, shop(), "over 50", options)).to_json();
}

std::string stored_and_signed() { return stored({.signing_key = must(SigningKey::parse(test_key))}); }

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  return text.replace(text.find(old), old.size(), with);
}

}  // namespace

TEST_CASE("the hashes and the signature are the standard ones", "[intent]") {
  CHECK(hash_intent("what do ya want for nothing?", "Jefe") ==
        "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
  const SigningKey key = must(SigningKey::parse(test_key));
  CHECK(key.public_key() == public_key);
  CHECK(key.sign("").starts_with("e5564300c360ac729086e2cc806e828a"));
  CHECK(code_of(SigningKey::parse("")) == "bad-usage");
}

TEST_CASE("no byte of a signed rule can change unnoticed", "[intent]") {
  const std::string original = stored_and_signed();
  CHECK(must(verify(shop(), original, {public_key})).signed_by == public_key);
  for (std::size_t at = 0; at < original.size(); ++at) {
    std::string changed = original;
    changed[at] = changed[at] == '1' ? '2' : '1';
    INFO(changed);
    CHECK_FALSE(verify(shop(), changed, {public_key}));
  }
  CHECK_FALSE(verify(shop(), replaced(original, R"("version")", R"("approvedBy":"me","version")"), {public_key}));
}

TEST_CASE("a stored rule may be written out again in another way", "[intent]") {
  Json document = must(parse_json(stored_and_signed()));
  std::ranges::reverse(document.items.back().items);
  const std::string rewritten = replaced(replaced(to_json(document), "0.9000", "0.9"), ",", ",\r\n  ");
  CHECK(report_of(verify(shop(), "\xEF\xBB\xBF" + rewritten, {public_key})) == "ok");
}

TEST_CASE("verify says what differs", "[intent]") {
  const std::string plain = stored({});
  CHECK(must(verify(shop(), plain)).signed_by.empty());
  CHECK(has(report_of(verify(shop(), plain, {public_key})), "not signed"));
  CHECK(has(report_of(verify(shop(), stored_and_signed(), {std::string(64, 'a')})), "another key"));
  CHECK(has(report_of(verify(shop(), replaced(stored_and_signed(), "scripted", "other"))), "since it was signed"));
  CHECK(has(report_of(verify(shop(), replaced(plain, ":50", ":5"))), "the rule is not the one"));
  CHECK(has(report_of(verify(shop(), replaced(plain, "> 50", "> 5"))), "`text`"));
  CHECK(has(report_of(verify(shop(), replaced(plain, "more than", "less than"))), "`english`"));
  CHECK(has(report_of(verify(shop(), replaced(plain, "over 50", "over 60"))), "`intentHash`"));
  CHECK(has(report_of(verify(shop(), replaced(plain, R"("version":1)", R"("version":2)"))), "version `2`"));
  CHECK(has(report_of(verify(must(Schema::parse(R"({"fields": {"total": "number"}})")), plain)), "the schema is not"));
  CHECK(code_of(verify(shop(), R"({"total": 5})")) == "bad-file");
  CHECK(code_of(verify(shop(), plain, {"junk"})) == "bad-usage");
}

TEST_CASE("a sentence can be checked against its hash, with the key where it has one", "[intent]") {
  const std::string keyed = stored({.intent_key = "secret"});
  CHECK_FALSE(has(keyed, hash_intent("over 50")));
  CHECK(report_of(verify(shop(), keyed)) == "ok");
  CHECK(report_of(verify(shop(), keyed, {.intent = "over 50", .intent_key = "secret"})) == "ok");
  CHECK(has(report_of(verify(shop(), keyed, {.intent = "over 51", .intent_key = "secret"})), "another sentence"));
  CHECK(code_of(verify(shop(), keyed, {.intent = "over 50"})) == "bad-usage");
}

TEST_CASE("version 1 of the record still verifies", "[intent]") {
  const Schema schema = must(Schema::parse(R"({"fields": {"total": "number"}})"));
  CHECK(report_of(verify(schema, read_whole(STIPULE_SOURCE "/tests/data/provenance-1.json"), {public_key})) == "ok");
}

}  // namespace stipule::testing
