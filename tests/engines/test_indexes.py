"""Equality, membership, range and prefix tests leave rows unread, by each engine's own plan."""

import uuid
from datetime import UTC, datetime, timedelta

import pytest

from tests.engines.checks import compiled, table_of

FIELDS = {
    "s": "string",
    "i": "integer",
    "x": "number",
    "t": "timestamp",
    "d": "date",
    "e": {"enum": ["a", "b", "c"], "ordered": True},
    "own": {"enum": ["a", "b", "c"], "storedAs": "enum"},
    "unix": {"kind": "timestamp", "storedAs": "unixMilliseconds"},
    "id": {"kind": "string", "storedAs": "uuid"},
    "price": {"kind": "number", "storedAs": "numeric"},
    "tags": "string[]",
    "method": {"kind": "string", "column": "doc", "columnPath": ["http.method"]},
}
PARAMS = {"word": "string", "words": "string[]", "counts": "integer[]"}
BINDINGS = {"now": "2027-01-05T12:00:00Z", "params": {"word": "k0100", "words": ["k0100", "k0101"], "counts": [5, 6]}}
TESTS = [
    "i = 5",
    "i in (5, 6)",
    "i between 5 and 9",
    "i > 2990",
    "x < 3.5",
    "x in (1.5, 2)",
    "s = 'k0100'",
    "s = :word",
]
TESTS += [
    "s in ('k0100', 'k0101')",
    "t = 2027-01-05",
    "t < now",
    "d = 2027-01-05",
    "e < 'c'",
    "own = 'a'",
    "unix = now/d",
]
TESTS += [
    f"id = '{uuid.UUID(int=5)}'",
    "price between 1 and 2",
    "price = 2",
    "i = 5 and not s contains 'x'",
    "i in :counts",
]

BY_BYTES = ["s in :words", "s starts with 'k010'", "s starts with :word", "s between 'k0100' and 'k0105'"]


@pytest.fixture
def unindexed(engine):
    """Loads a table with ordinary indexes, and gives a function that finds the rules that read all of it."""
    rows = []
    for n in range(3000):
        time, level = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(days=n), "abc"[min(n // 5, 2)]
        rows.append({"s": f"k{n:04}", "i": n, "x": n / 2, "t": time.isoformat(), "d": str(time.date()), "e": level})
        rows[-1] |= {"own": level, "unix": time.isoformat(), "id": str(uuid.UUID(int=n)), "price": n / 4}
        rows[-1] |= {"tags": [f"t{n}"], "method": f"m{n}"}
    table = table_of(FIELDS, rows, params=PARAMS)
    engine.load(table, hostile=False)

    def find(rules):
        queries = compiled(engine, table, [BINDINGS | {"rule": rule} for rule in rules])
        return [rule for rule, query in zip(rules, queries, strict=True) if not engine.is_indexed(query)]

    return find


def test_ordinary_indexes(engine, unindexed):
    # The last shows that the check can fail. The others that read every row are those that docs/sql.md names.
    converted = {"mysql": ("id ",), "mariadb": ("id ",), "mongo": ("id ", "price ")}.get(engine.target, ())
    rules = [*TESTS, "s contains '010'"]
    assert (found := unindexed(rules)) == [rule for rule in rules if rule.startswith((*converted, "s contains"))], found


def test_text_with_an_index_by_bytes(engine, unindexed):
    if engine.target in ("postgres", "postgrest"):
        engine.run('CREATE INDEX ON t (s COLLATE "C")')
    if engine.target in ("mysql", "mariadb"):
        engine.run(f"ALTER TABLE t MODIFY s VARCHAR(200) COLLATE {engine.binary_collation}")
    scans = {"mariadb": BY_BYTES[:1], "postgrest": BY_BYTES[-1:]}
    assert (found := unindexed(BY_BYTES)) == scans.get(engine.target, []), found


@pytest.mark.on("sqlite")
def test_a_column_that_ignores_case(engine):
    table = table_of({"s": "string"}, [])
    engine.load(table)
    [query] = compiled(engine, table, ["s = 'a'"])
    assert not engine.is_indexed(query)
    engine.run("CREATE INDEX i ON t (s COLLATE BINARY)")
    assert engine.is_indexed(query)


# The indexes that docs/sql.md names.
SPECIAL = {
    "postgres": ["CREATE INDEX ON t USING gin (tags)", "CREATE INDEX ON t ((doc ->> 'http.method'))", "ANALYZE t"],
    "mysql": ["CREATE INDEX by_tags ON t ((CAST(tags AS CHAR(50) ARRAY)))"],
    "clickhouse": [
        "ALTER TABLE t ADD INDEX by_method mapValues(doc) TYPE bloom_filter",
        "ALTER TABLE t MATERIALIZE INDEX by_method SETTINGS mutations_sync = 1",
    ],
}


@pytest.mark.on(*SPECIAL)
def test_lists_and_fields_inside_a_column(engine, unindexed):
    for statement in SPECIAL[engine.target]:
        engine.run(statement)
    rules = [] if engine.target == "clickhouse" else ["tags contains 't5'", "tags contains any ('t5', 't6')"]
    assert (found := unindexed(rules + ([] if engine.target == "mysql" else ["method = 'm5'"]))) == [], found
