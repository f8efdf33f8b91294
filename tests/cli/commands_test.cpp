// The program as a user runs it, through a shell.
#include <fmt/core.h>

#include "intent/runners/process.hpp"
#include "support/catch.hpp"
#include "support/helpers.hpp"
#include "validator/operators.hpp"

namespace stipule::testing {
namespace {

struct Ran {
  int status;
  std::string out;
  std::string err;
};

// In a fresh folder, with `s.json` and `r.jsonl` as the example schema and records.
Ran shell(const std::string& script) {
  const TemporaryFolder folder;
  const std::string setup =
      fmt::format(R"(PATH="{0}/bin:$PATH"; cp "{1}/orders.schema.json" s.json; cp "{1}/orders.jsonl" r.jsonl)",
                  STIPULE_BUILD, STIPULE_SOURCE "/examples");
  const Command command{
      {"/bin/sh", "-c", fmt::format("cd '{}'; {}; ({}) >out 2>err", folder.path.string(), setup, script)}};
  const int status = must(Process::start(command))->wait(std::chrono::minutes{20}).value();
  return {status, read_whole(folder.path / "out"), read_whole(folder.path / "err")};
}

}  // namespace

TEST_CASE("each command prints its result", "[cli]") {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"stipule check -s s.json 'total > 5' --json", "{\"errors\":[],\"warnings\":[]}\n"},
      {R"(stipule fmt -s s.json '[{"fact":"items","op":"$in","value":[2,1]}]' --as text)", "items in (2, 1)\n"},
      {"printf 'items in (2,\\r\\n 1)' >a.txt; stipule fmt -s s.json @a.txt --as canonical",
       "{\"items\":{\"$in\":[1,2]}}\n"},
      {"test $(stipule hash -s s.json id=1) = $(printf '{\"id\":{\"$eq\":1}}' | sha256sum | cut -c-64) && echo same",
       "same\n"},
      {"stipule filter -s s.json 'total >= 200' r.jsonl r.jsonl --count", "8\n"},
      {"stipule filter -s s.json 'id = 2' <r.jsonl >got; sed -n 2p r.jsonl | cmp - got && echo same", "same\n"},
      {R"(stipule filter -s s.json true r.jsonl --count --scope 'paid = false' --scope '[{"fact":"id","op":"$in","value":[1,2,5]}]')",
       "2\n"},
      {"stipule filter -s s.json 'placedAt = now/d' --now 2026-12-19T01:00:00Z --timezone Pacific/Auckland --count "
       "r.jsonl",
       "1\n"},
      {R"(echo '{"id":1} {"id":2} {"id":0}' | stipule filter -s s.json 'id > 0' --json)",
       R"({"matches":[{"id":1},{"id":2}],"count":2,"records":3,"skipped":0,"warnings":[]})"
       "\n"},
      {"stipule compile -s s.json 'id > 2' --to bytecode -o p && stipule filter -s s.json --bytecode p --scope 'id < "
       "5' --count r.jsonl",
       "2\n"},
      {"stipule compile -s s.json 'id > 2' --to bytecode >p && stipule disasm p | tail -n 3",
       "  0  int_compare    id > 2  ? 1 : 2\n  1  accept\n  2  reject\n"},
      {"stipule compile -s s.json 'id > 2' --to sqlite",
       "{\"where\":\"(`id` > CAST(? AS INTEGER) AND `id` IS NOT NULL)\",\"params\":[2]}\n"},
      {"stipule infer r.jsonl >i.json && stipule filter -s i.json \"placedAt > 2026-12-20 and tags contains 'gift'\" "
       "--count r.jsonl",
       "1\n"},
      {R"(echo '{"fields":{"id":"integer"},"params":{"ids":"integer[]"}}' >p.json; stipule filter -s p.json --param 'ids=[1,6]' 'id in :ids' r.jsonl --count)",
       "2\n"},
      {"STIPULE_MODEL='exec:echo id = 1' stipule ask -s s.json 'the first'", "Rule:    id = 1\nMeaning: id is 1\n"},
      {R"(echo '{"total":NaN}' | stipule filter -s s.json 'total is null' --json | cut -c-30)",
       R"({"matches":["{\"total\":NaN}"])"
       "\n"},
      {R"(stipule ask -s s.json 'the first' --model 'exec:echo id = 1' --must-match '{"id":1}' --allowed-fields id,paid --json >a.json
          stipule ask -s s.json --from @a.json 'or the second' --model 'exec:echo id between 1 and 2' --must-not-match '[{"id":3}]')",
       "Rule:    id between 1 and 2\nMeaning: id is from 1 to 2\n"},
      {R"(openssl genpkey -algorithm ed25519 -out k.pem; openssl pkey -in k.pem -pubout >p.pem; echo pepper >h
          stipule ask -s s.json 'the first' --model 'exec:echo id = 1' --sign-key k.pem --intent-key h --json >a.json
          stipule verify -s s.json a.json --public-key p.pem --intent 'the first' --intent-key h)",
       "ok: id is 1\nsigned with the given key\n"},
      {R"(stipule ask -s s.json 'the first' --model 'exec:echo id = 1' --json | stipule verify -s s.json - | grep -c unsigned)",
       "1\n"},
      {R"(for i in 1 2; do stipule ask -s s.json 'tell kim if first' --redact 'k.m' --cache c --model 'exec:cat >>log; echo id = 1' >/dev/null; done
          grep 'if first' log)",
       "The sentence: tell [redacted] if first\n"},
      {"stipule ask -s s.json first --model 'exec:echo idd = 1' --retries 1 --transcript --json | grep -o '\"reply\"' "
       "| wc -l",
       "2\n"},
      {R"(echo '[{"intent": "the first", "accepted": ["id >= 1 and id <= 1"]}, {"intent": "the best", "accepted": []}]' >c.json
          stipule eval c.json -s s.json --model 'exec:echo id = 1' --json | cut -d, -f2-4)",
       "\"right\":1,\"declined\":0,\"wrong\":1\n"},
      {"stipule tool-spec -s s.json --for anthropic | cut -c-20", "{\"name\":\"write_rule\"\n"},
      {"example_backend", "(&(!(team=ops \\28night\\29))(mail=*))\n"},
      {"stipule compile -s s.json 'id = 2' --to postgrest", "and=(id.eq.2)\n"},
      {"example_match", "acme: match\nother: no match\n"},
  };
  for (const auto& [script, expected] : cases) {
    const Ran ran = shell(script);
    INFO(script << "\n" << ran.err);
    CHECK(ran.status == 0);
    CHECK(ran.out == expected);
    CHECK(ran.err.empty());
  }
}

TEST_CASE("each failure has its exit status and its cause, as text and as JSON", "[cli]") {
  const std::vector<std::tuple<std::string, int, const char*>> cases{
      {"stipule check -s s.json 'totl > 5'", 1, "did you mean `total`?"},
      {"stipule check -s s.json @/dev/zero", 1, "too-large"},
      {"stipule compile -s s.json 'id changed' --to postgres", 1, "unsupported-by-target"},
      {"stipule ask -s s.json anything --model 'exec:echo no idea'", 1, "no-rule"},
      {"stipule ask -s s.json 'over 5' --model 'exec:echo id = 1'", 1, "leaves out `5`"},
      {"stipule ask -s s.json first --model 'exec:echo id = 1' --json | sed s/:1}/:2}/ >a; stipule verify -s s.json a",
       1, "bad-provenance"},
      {"stipule verify -s s.json s.json", 2, "no stored rule"},
      {"stipule eval r.jsonl", 2, "a case needs an `intent`"},
      {"stipule ask -s s.json first --redact '('", 2, "no pattern"},
      {"stipule ask -s s.json first --sign-key s.json", 2, "openssl genpkey"},
      {"stipule ask -s s.json first --model 'exec:sleep 600' --deadline 0.1", 3, "deadline-passed"},
      {"stipule chek", 2, "did you mean `check`?"},
      {"stipule check -s s.json", 2, "RULE is required"},
      {"stipule compile -s s.json true --to oracle", 2, "oracle"},
      {"stipule compile -s s.json true --to mongo --alias o", 2, "are for SQL, not for mongo"},
      {"stipule compile -s s.json true --to spark --table t --select totl", 2, "did you mean `total`?"},
      {"stipule check -s nowhere.json true", 2, "cannot read `nowhere.json`: No such file"},
      {"stipule check -s r.jsonl true", 2, "bad-schema"},
      {"stipule filter -s s.json true .", 2, "Is a directory"},
      {"stipule filter -s s.json true r.jsonl --now today", 2, "`today` is not an instant"},
      {R"(echo '{"id":"7"}' >>r.jsonl; stipule filter -s s.json 'id > 0' r.jsonl)", 2, "`id` is declared as integer"},
      {"stipule check -s s.json true --timezone Mars", 2, "unknown time zone"},
      {"stipule check -s s.json true --now ''", 2, "the value is empty"},
      {"stipule disasm s.json", 2, "not a stored program"},
      {"stipule compile -s s.json true --to bytecode -o p; stipule infer r.jsonl >i; stipule filter -s i --bytecode p "
       "r.jsonl",
       2, "another schema"},
      {"stipule ask -s s.json anything --model 'exec:exit 1'", 3, "model-unavailable"},
  };
  for (const auto& [script, status, words] : cases) {
    const Ran text = shell(script);
    const Ran json = shell(script + " --json");
    INFO(script << "\n" << text.err << json.out);
    CHECK(text.status == status);
    CHECK(json.status == status);
    CHECK(has(text.err, words));
    CHECK(has(to_json(must(parse_json(json.out))["errors"]), words));
  }
  CHECK(has(shell("stipule filter -s s.json true r.jsonl >/dev/full").err, "No space left"));
}

TEST_CASE("what a user should know goes to standard error", "[cli]") {
  CHECK(has(shell(R"(echo '{"ID":1}' | stipule filter -s s.json 'id = 1')").err, "`id` appears in no record"));
  CHECK(has(shell("stipule compile -s s.json \"coupon matches 'a'\" --to sqlite").err, "lib/stipule_sqlite.so"));
  const Ran skipped = shell("echo oops >>r.jsonl; stipule filter -s s.json true r.jsonl --skip-bad --count");
  CHECK(skipped.out == "6\n");
  CHECK(has(skipped.err, "at r.jsonl, line 7"));
  CHECK(has(skipped.err, "skipped 1 bad record of 7"));
}

TEST_CASE("filter answers a pipe that stays open", "[cli]") {
  const Ran ran = shell(R"(mkfifo in out.pipe; stipule filter -s s.json 'id = 1' <in >out.pipe & exec 3>in 4<out.pipe
                           echo '{"id":1}' >&3; head -n 1 <&4; echo '{"id":[]}' >&3; wait $!)");
  CHECK(ran.out == "{\"id\":1}\n");
  CHECK(ran.status == 2);
}

TEST_CASE("the README's program is the example, and it works with the real model", "[cli]") {
  CHECK(has(read_whole(STIPULE_SOURCE "/README.md"), read_whole(STIPULE_SOURCE "/examples/ask.cpp")));
  const Ran ran = shell("example_ask");
  INFO(ran.err);
  CHECK(ran.out.starts_with("cartTotal >= 50 and region = \"EU\"\nmatch\n(\"cartTotal\" >= $1"));
}

TEST_CASE("the SQL page shows what the command prints", "[cli]") {
  const std::string command = "stipule compile -s examples/orders.schema.json 'items between 2 and 5' --to mysql";
  const Ran ran = shell("cd " STIPULE_SOURCE "; " + command);
  CHECK(has(read_whole(STIPULE_SOURCE "/docs/sql.md"), command + "\n" + ran.out + "```"));
}

TEST_CASE("the language reference has every operator", "[cli]") {
  const std::string page = read_whole(STIPULE_SOURCE "/docs/language.md");
  for (const Operator& row : operators) CHECK(has(page, fmt::format("`{}`", row.name)));
}

}  // namespace stipule::testing
