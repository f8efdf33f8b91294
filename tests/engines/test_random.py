"""Random rules over the whole language select the same awkward rows on each engine as in the reference evaluator."""

import json
import uuid
from decimal import Decimal

import pytest

from tests.engines.checks import cases, expected, refusals_of_agreeing
from tests.engines.drivers import CLASSES
from tests.engines.table import EPOCH, UNIX_UNITS, Table, read_instant


def draw(engine, count):
    drawn = cases("draw", "60", str(count))
    rows = drawn["rows"]
    for row in rows[::2]:
        for name in [name for name, text in row.items() if text == "null"]:
            del row[name]
    if engine.holds_nul:
        rows[1] |= {"value": r'"a\u0000b"', "title": r'"K\u0000"', "path": r'["a\u0000", "\\u0000", "\u0000k"]'}
        rows[3] |= {"value": r'"\u0000"', "title": r'"\u0000A"', "a.b.c": r'"\u0000a"'}
    return Table(drawn["schema"], rows), drawn["rules"]


def settings(table, name):
    fields = table.schema["fields"]
    fields[name] = {"kind": fields[name]} if isinstance(fields[name], str) else fields[name]
    return fields[name]


def rewrite(table, name, change):
    for row in table.rows:
        if row.get(name, "null") != "null":
            row[name] = json.dumps(change(json.loads(row[name])))


def cut(table, name, storage):
    """Drops from each time what the storage cannot hold."""
    unit = UNIX_UNITS[storage]
    rewrite(table, name, lambda text: (EPOCH + (read_instant(text) - EPOCH) // unit * unit).isoformat())


def store_as_unix(table, name, storage):
    settings(table, name)["storedAs"] = storage
    cut(table, name, storage)


def in_columns(engine, table):
    if engine.holds_nan:
        table.rows[5] |= {"x": "NaN"}
        table.rows[6] |= {"x": "NaN", "unit price": "NaN"}


def in_other_types(engine, table):
    store_as_unix(table, "t", "unixSeconds")
    settings(table, "a.b.c")["storedAs"] = "uuid"
    rewrite(table, "a.b.c", lambda text: str(uuid.uuid5(uuid.NAMESPACE_URL, text)))
    settings(table, "x")["storedAs"] = "numeric"
    for name in ("e", "e2", "es"):
        settings(table, name)["storedAs"] = "enum"


def inside_a_column(engine, table):
    keys = {"value": ["it's", "é/\\%s ?"], "i": ["http.status"], "x": ["0"], "path": ["$a", "b[0]"], "e": ["a~b"]}
    for name in table.schema["fields"]:
        path = keys.get(name, name.split("."))
        settings(table, name).update(
            column="doc", columnPath=[".".join(path)] if engine.target == "clickhouse" else path
        )
    store_as_unix(table, "t", "unixMilliseconds")
    if engine.target in ("mysql", "mariadb", "duckdb"):
        store_as_unix(table, "now", "unixMicroseconds")
    if engine.target == "postgres":
        # It fails on an offset of 16 hours or more.
        rewrite(table, "now", lambda text: text.replace("2027-03-29T00:00:00+23:00", "2027-03-28T01:00:00Z"))


def digits(value):
    if isinstance(value, list):
        return [digits(element) for element in value]
    return Decimal(repr(value)) if isinstance(value, float) else value


def run(engine, layout, count, record_property):
    table, rules = draw(engine, count)
    layout(engine, table)
    if engine.target == "mongo":
        for name in ("t", "now"):
            cut(table, name, "unixMilliseconds")
    answers = expected(table, rules)
    assert sum(0 < len(ids) < len(table.rows) for ids in answers) > count / 2
    refused = len(refusals_of_agreeing(engine, table, rules, answers))
    place = layout.__name__.replace("_", " ")
    record_property(
        "result", f"{engine.target} {engine.version}, {place}: {count} rules, {refused} refused, no mismatch"
    )
    # PostgREST cannot compare two columns, and tests little inside one.
    share = 0.02 if engine.target != "postgrest" else 0.8 if layout is inside_a_column else 0.15
    assert refused <= max(count * share, 10)


def test_fields_in_columns(engine, pytestconfig, record_property):
    run(engine, in_columns, pytestconfig.getoption("rules"), record_property)


def test_fields_in_other_types(engine, pytestconfig, record_property):
    run(engine, in_other_types, pytestconfig.getoption("rules") // 2, record_property)


@pytest.mark.on(*CLASSES.keys() - {"spark"})
def test_fields_inside_a_column(engine, pytestconfig, record_property):
    run(engine, inside_a_column, pytestconfig.getoption("rules") // 2, record_property)


@pytest.mark.on("postgres")
def test_types_that_the_schema_does_not_name(engine, monkeypatch):
    engine.run("CREATE EXTENSION citext; CREATE TYPE level AS ENUM ('unlisted', 'low', 'HIGH', 'Mid')")
    monkeypatch.setattr(engine, "types", engine.types | {"string": "citext", "enum": "level", "number": "numeric"})
    monkeypatch.setattr(engine, "hostile_collation", "")
    # PostgreSQL keeps only 15 digits when it stores a double as numeric.
    monkeypatch.setattr(engine, "cell", lambda field, row: digits(field.value(row)))
    assert refusals_of_agreeing(engine, *draw(engine, 1000)) == []
