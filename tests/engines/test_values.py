"""The places where engines are known to disagree, more densely than random rules reach them."""

import json
import math
import random
from pathlib import Path

import pytest

from tests.engines.checks import SQL, assert_agrees, compiled, refusals_of_agreeing, table_of
from tests.engines.table import Table

BACKTRACKING = ("mysql", "mariadb", "spark", "mongo")


def rule(field, op, operand, **more):
    return json.dumps({field: {op: operand, **more}})


def test_published_cases(engine):
    for line in (Path(__file__).parents[1] / "data/meaning.jsonl").read_text().splitlines():
        case = json.loads(line)
        rows = [dict(record) for record in case["records"]]
        for row in rows:
            for parent in [key for key, value in row.items() if isinstance(value, dict)]:
                row |= {f"{parent}.{key}": value for key, value in row.pop(parent).items()}
        fields = case["schema"].pop("fields")
        table = table_of(
            fields, [{name: row[name] for name in fields if name in row} for row in rows], **case["schema"]
        )
        if engine.target == "mongo" and any(
            getattr(field.value(row), "microsecond", 0) % 1000 for field in table.fields for row in table.rows
        ):
            continue  # A BSON date cannot hold the record.
        refusals = refusals_of_agreeing(engine, table, [case | {"rule": json.dumps(case["rule"])}], [case["matches"]])
        assert all("PostgREST" in refusal for refusal in refusals), case["about"]


def test_hostile_operands_stay_data(engine):
    texts = [
        "') OR 1=1 --",
        '") OR 1=1 /*',
        "\\' OR 1=1 #",
        "\\",
        "\\N",
        "a\\tb",
        "%s %(p1)s %41",
        "? :p1 $1 {p1:String}",
    ]
    texts += [
        "${env:HOME}",
        "$value",
        "a,b)",
        "a&or=(x.eq.1)+",
        "*",
        "null",
        "NULL",
        " ",
        "",
        "\r\n",
        "`;",
        '{"$ne":1}',
    ]
    table = table_of({"s": "string", "l": "string[]"}, [{"s": text, "l": [text]} for text in texts])
    rules = [rule("s", op, text) for text in texts for op in ("$eq", "$contains")]
    rules += [rule(name, op, [text, "z"]) for text in texts for name, op in (("s", "$in"), ("l", "$containsAny"))]
    assert_agrees(engine, table, rules)


def test_hostile_names_stay_names(engine):
    names = [
        "a` OR 1=1 --",
        'a" OR 1=1 --',
        "a' b",
        "a\\",
        "50% ?",
        ":p1",
        "a,b)",
        "or",
        "not",
        "é",
        "_e",
        "c",
        "key",
        "true",
    ]
    table = table_of(
        {f"f{n}": {"kind": "string[]" if n % 2 == 0 else "string", "column": name} for n, name in enumerate(names)},
        [{f"f{n}": ["x"] if n % 2 == 0 else "x"} for n in range(len(names))],
    )
    rules = [f"f{n} contains 'x'" for n in range(len(names)) for _ in range(3)]
    refusals = refusals_of_agreeing(engine, table, rules)
    assert len(refusals) <= 3 and all("for a placeholder" in refusal for refusal in refusals)


def test_doubles_are_told_from_their_neighbours(engine):
    rng = random.Random(5)
    # SQLite 3.40 misreads the first two.
    numbers = [4.91e-06, 1.7091e-300, 1.0, 1e22, 1e23, 1000.0, 5e-324, 1e308, -0.1]
    numbers += [rng.uniform(-1, 1) * 10 ** rng.randint(-30, 30) for _ in range(15)]
    near = [math.nextafter(number, toward) for number in numbers for toward in (-math.inf, number, math.inf)]
    rows = [{"x": number, "xs": [number], "j": number} for number in near]
    fields = {"x": "number", "xs": "number[]", "j": {"kind": "number", "column": "doc", "columnPath": ["j"]}}
    rules = [rule(*test, number) for number in numbers for test in (("x", "$gt"), ("xs", "$contains"))]
    rules += [
        rule("x", "$in", [*numbers, *range(2, size)]) for size in (2, 10_100 if engine.target != "postgrest" else 2)
    ] + [rule("xs", "$containsAny", numbers)]
    if engine.target not in ("spark", "postgrest"):
        rules += [rule("j", "$gte", number) for number in numbers]
    assert_agrees(engine, table_of(fields, rows), rules)


def test_letters_whose_lower_case_is_not_their_folding(engine):
    letters = [*"kK\u212asS\u017fiI\u0130\u0131σςΣßẞ", "ss", "i\u0307"]
    table = table_of({"s": {"kind": "string", "ignoreCase": True}}, [{"s": f"{letter}.{letter}"} for letter in letters])
    rules = [rule("s", op, letter) for letter in letters for op in ("$startsWith", "$endsWith", "$contains")]
    rules += [rule("s", "$in", [f"{letter}.{letter}", *more]) for letter in letters for more in ([], ["z"])]
    assert_agrees(engine, table, rules)


def test_list_parameters_respect_case(engine):
    texts = ["a", "A", "", "a ", "á", "A", "a"]
    table = table_of({"s": "string", "n": "integer"}, [{"s": text, "n": 1} for text in texts], params={"p": "string[]"})
    rules = ["s in :p", "s in :p or n = 2", "s not in :p and n = 1"]
    assert_agrees(engine, table, [{"rule": text, "params": {"p": p}} for text in rules for p in (["", "A"], ["a"], [])])


def test_random_patterns(engine, pytestconfig, record_property):
    rng = random.Random(7)
    atoms = [
        *"aab.. é😀#",
        r"\w",
        r"\S",
        r"\d",
        r"\s",
        "[^a]",
        "[^😀]",
        "[:a]",
        "[&&a]",
        "[+--]",
        "(ab|a)",
        "(a|)",
        r"(\b)",
    ]

    atoms += ["(a*)", "(a+b?)", "(.|a)", ".*", ".*", r".*\b", "(ab|b)", "(aab|ba)", "(ab|bb|,)", "(abb|b#)"]

    def pattern():
        parts = [rng.choice(atoms) for _ in range(rng.randint(1, 5))]
        parts = [part + ("" if ".*" in part else rng.choice(["", "", "", "*", "+", "?", "{2}"])) for part in parts]
        return rng.choice(["", "^", r"\b", "a.*"]) + "".join(parts) + rng.choice(["", "$", r"\b", ".+b", "|b$"])

    rows = [{"s": "".join(rng.choices("aaabbb é😀\n\r\v\u2028#:&,7٧", k=rng.randint(0, 7)))} for _ in range(150)]
    # On these, a pattern that blows up would lose the row or never end.
    rows += [{"s": run * (60 // len(run)) + "\nb"} for run in ("a", "ab", "aab", " ", "b")]
    rules = [rule("s", "$matches", pattern()) for _ in range(pytestconfig.getoption("rules") // 2)]
    refused = len(refusals_of_agreeing(engine, table_of({"s": "string"}, rows), rules))
    record_property(
        "result", f"{engine.target} {engine.version}: {len(rules)} patterns, {refused} refused, no mismatch"
    )
    assert refused <= (0.5 * len(rules) if engine.target in BACKTRACKING else 0)


def test_no_pattern_loses_a_row_to_backtracking(engine):
    rows = [{"s": "a" * 40 + "b"}, {"s": "a" + "b" * 6000 + "\nabc"}, {"s": "x" + "@." * 3000 + " "}]
    # MySQL cannot index a column that is long enough.
    place = {"column": "doc", "columnPath": ["s"]} if engine.target in ("mysql", "mariadb") else {}
    table = table_of({"s": {"kind": "string", **place}}, rows)
    assert_agrees(engine, table, [rule("s", "$matches", p) for p in ("a.*b.*c", r"^\S+@\S+\.\S+$|b$", ".*b.*")])
    risky = [rule("s", "$matches", p) for p in ("^(a+)+$|b", "^(a|aa)*$|b", "^(a?){30}a{30}$|b", "^[ax]*[ay]*[az]*c|b")]
    assert len(refusals_of_agreeing(engine, table, risky)) == (len(risky) if engine.target in BACKTRACKING else 0)


def test_everyday_patterns_run(engine):
    texts = [
        "error 12ms",
        "error: refused, retry",
        "foo bar baz",
        "foobar baz",
        "user=a id=7 failed",
        "abcd",
        "a-" * 1500,
    ]
    place = {"column": "doc", "columnPath": ["s"]} if engine.target in ("mysql", "mariadb") else {}
    table = table_of({"s": {"kind": "string", **place}}, [{"s": text} for text in texts])
    patterns = [r"^.*(foo|bar).*$", r"^.*\bfoo\b.*$", r"error.*\d+ms", "(?i)error.*(timeout|refused).*retry"]
    patterns += [r"\bfoo\b.*\bbar\b.*\bbaz\b", r"user=.*id=\d+.*failed", r"^(\w|-)+$"]
    assert_agrees(engine, table, [rule("s", "$matches", pattern) for pattern in patterns])
    # The word that starts first ends last here.
    refusals_of_agreeing(engine, table, [rule("s", "$matches", "^.*(abcd|bc).*d")])


@pytest.mark.on("mongo")
def test_mongo_fails_where_it_would_drop_a_document(engine):
    for text, pattern in (("a-" * 5000 + "a", "^a+(-a+)*$"), ("invoice overdue " + "x" * 400_000, "invoice.*overdue")):
        table = table_of({"s": "string"}, [{"s": text}])
        engine.load(table)
        with pytest.raises(Exception, match="regexMatch"):
            engine.select(compiled(engine, table, [rule("s", "$matches", pattern)])[0])


def test_the_ends_of_the_calendar(engine):
    times = ["0001-01-02T00:00:00Z", "1969-12-31T23:59:59Z", "9999-12-30T00:00:00Z"]
    table = table_of({"t": "timestamp"}, [{"t": time} for time in times])
    rules = [
        {"rule": f"t {sign} {day}", "timezone": zone}
        for sign in ("<", ">=", "<=", ">")
        for day in ("0001-01-01", "0001-01-02", "9999-12-31")
        for zone in ("Europe/Berlin", "America/Chicago")
    ]
    assert all("year 9999" in refusal for refusal in refusals_of_agreeing(engine, table, rules))


def test_uuids(engine):
    one, two = "0b1c2d3e-0000-4000-8000-00000000000a", "f0000000-0000-4000-8000-000000000001"
    fields = {"id": {"kind": "string", "storedAs": "uuid"}, "ids": {"kind": "string[]", "storedAs": "uuid"}}
    table = table_of(fields, [{"id": one, "ids": [one]}, {"id": two, "ids": [two, one]}, {}], params={"p": "string"})
    texts = [one, one.upper(), one.replace("-", ""), "soon"]
    rules = [rule("id", "$eq", text, **{"$ignoreCase": loose}) for text in texts for loose in (False, True)]
    rules += [{"rule": "id != :p", "params": {"p": text}} for text in texts]
    rules += [
        rule("id", "$in", texts[1:] + [two]),
        rule("ids", "$containsAny", texts),
        rule("ids", "$containsAll", texts),
    ]
    assert_agrees(engine, table, rules)


def test_decimals_compare_as_the_doubles_that_they_read_as(engine):
    texts = [
        "0.1",
        "0.10000000000000000001",
        "0.09999999999999999999",
        "0.10000000000000002",
        "19.99",
        "9007199254740993",
    ]
    table = Table({"fields": {"x": {"kind": "number", "storedAs": "numeric"}}}, [{"x": text} for text in texts])
    numbers = [0.1, 19.99, 2.0**53, 2.0**53 + 2]
    rules = [rule("x", op, number) for op in ("$eq", "$gt", "$gte", "$lt", "$lte") for number in numbers]
    assert_agrees(engine, table, [*rules, rule("x", "$in", numbers)])


@pytest.mark.on("postgres", "mysql", "mariadb", "duckdb", "clickhouse", "spark")
def test_narrow_columns_do_not_round_the_operand(engine, monkeypatch):
    seconds = {
        "postgres": "timestamptz(0)",
        "mysql": "DATETIME",
        "mariadb": "DATETIME",
        "clickhouse": "DateTime('UTC')",
    }
    narrow = {
        "integer": "SMALLINT",
        "number": "DECIMAL(10, 2)",
        "timestamp": seconds.get(engine.target, engine.types["timestamp"]),
    }
    monkeypatch.setattr(engine, "types", engine.types | narrow)
    table = table_of(
        {"t": "timestamp", "i": "integer", "x": "number"},
        [{"t": "2027-03-01T00:00:00Z", "i": 1, "x": 19.99}, {"i": 32767, "x": 0.07}],
    )
    times = ["2027-03-01T00:00:00.000001Z", "2027-02-28T23:59:59.999999Z"]
    rules = [rule("t", op, time) for op in ("$eq", "$gte", "$lte") for time in times] + [rule("i", "$lt", 65537)]
    rules += [rule("x", op, x) for op in ("$eq", "$gte", "$lte") for x in (19.99, 19.991, 19.989, 0.07, 1e30)]
    for size in (0, 10_100):
        rules += [rule("x", "$in", [x, 0.071, *range(30, size)]) for x in (19.99, 19.991)]
        rules.append(rule("t", "$in", times + [f"2027-03-01T00:00:00.{n + 2:06}Z" for n in range(size)]))
        rules.append(rule("i", "$in", [65537, 2**32 + 1, *range(2, size)]))
    assert_agrees(engine, table, rules)


@pytest.mark.on(*set(SQL) - {"spark", "clickhouse"})
def test_a_value_of_another_kind_inside_json_is_missing(engine):
    kinds = {"s": "string", "i": "integer", "x": "number", "b": "boolean", "l": "string[]"}
    fields = {name: {"kind": kind, "column": "doc", "columnPath": [name]} for name, kind in kinds.items()}
    rows = [
        {"s": 1, "i": "1", "x": "1", "b": "true", "l": "a"},
        {name: {"a": 1} for name in kinds},
        {"i": True, "b": 1},
    ]
    rules = ["s = '1'", "i = 1", "x > 0", "b = true", "l contains 'a'", *(f"{name} is not null" for name in kinds)]
    assert_agrees(engine, table_of(fields, rows), rules, [[]] * len(rules))


@pytest.mark.on("sqlite")
def test_sqlite_reads_short_times_and_other_text_as_missing(engine):
    table = table_of(
        {"t": "timestamp"},
        [{"t": t} for t in ("2027-03-01T05:30+0530", "2027-03-01", "2027-03-01 01:00:00.000 +01:00", "", "soon")],
    )
    rules = ["t = 2027-03-01T00:00:00Z", "not t < 2028-01-01", "t > 2020-01-01", "t is null"]
    assert_agrees(engine, table, rules, [[0, 1, 2], [3, 4], [0, 1, 2], [3, 4]])


@pytest.mark.on("sqlite")
def test_sqlite_needs_its_extension_only_where_it_says_so(engine):
    table = table_of(
        {"s": "string", "xs": "number[]", "j": {"kind": "number", "column": "doc", "columnPath": ["j"]}}, []
    )
    queries = compiled(engine, table, ["s matches 'a'", "j > 1", "s contains 'é' ignoring case", "xs contains 1.5"])
    assert ["extension" in query for query in queries] == [True, True, False, False]
    assert ["stipule_" in query["where"] for query in queries] == [True, True, False, False]
