"""Compiled rules against the queries that a person would write, on a million rows in each engine.

The two run in turn, with equal counts checked, and the ratio is of their fastest runs. Ours binds its parameters. The
hand-written query holds its values, and need not be right about collations, NaN or offsets, as these rows have none.
"""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from tests.engines.drivers import started
from tests.engines.drivers.base import BUILD, Query, SqlEngine
from tests.engines.table import Table

FIELDS = {"placed": "timestamp", "total": "number", "items": "integer", "region": {"enum": ["US", "EU", "APAC"]}}
TABLE = Table({"fields": FIELDS | {"email": "string", "tags": "string[]"}}, [])
DAY = datetime(2027, 1, 3, tzinfo=UTC)


@dataclass
class Workload:
    rule: str
    sql: str
    mongo: dict[str, Any]


WORKLOADS = {
    "Equality": Workload(
        "email = 'user777@example.com'", "email = 'user777@example.com'", {"email": "user777@example.com"}
    ),
    "Time range": Workload(
        "placed = 2027-01-03",
        "placed >= '2027-01-03{midnight}' AND placed < '2027-01-04{midnight}'",
        {"placed": {"$gte": DAY, "$lt": DAY + timedelta(days=1)}},
    ),
    "Three tests": Workload(
        "total >= 500 and region in ('EU', 'APAC') and items < 4",
        "total >= 500 AND region IN ('EU', 'APAC') AND items < 4",
        {"total": {"$gte": 500}, "region": {"$in": ["EU", "APAC"]}, "items": {"$lt": 4}},
    ),
    "Negation": Workload(
        "region != 'EU' or items > 8",
        "region <> 'EU' OR region IS NULL OR items > 8",
        {"$or": [{"region": {"$ne": "EU"}}, {"items": {"$gt": 8}}]},
    ),
    "Substring": Workload("email contains '77@'", "email LIKE '%77@%'", {"email": {"$regex": "77@"}}),
    "Ignoring case": Workload(
        "email contains 'SER77' ignoring case",
        "email {ilike} '%SER77%'",
        {"email": {"$regex": "SER77", "$options": "i"}},
    ),
    "List member": Workload("tags contains 't7'", "{member}", {"tags": "t7"}),
}


@dataclass
class Forms:
    """How an engine makes the rows from `n`, and how a person would spell what differs there."""

    numbers: str
    placed: str
    tags: str
    member: str
    ilike: str = "ILIKE"
    midnight: str = " 00:00:00Z"
    email: str = "concat('user', n % 1000, '@example.com')"
    storage: str = ""
    indexed: bool = True


TAGS = "concat('t', n % 50), concat('t', n % 7 + 50)"
MYSQL = (
    "TIMESTAMP '2027-01-01 00:00:00' + INTERVAL n SECOND",
    f"JSON_ARRAY({TAGS})",
    "JSON_CONTAINS(tags, '\"t7\"')",
    "LIKE",
    "",
)
FORMS = {
    "sqlite": Forms(
        "(WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s LIMIT {rows}) SELECT n FROM s)",
        "strftime('%Y-%m-%dT%H:%M:%SZ', '2027-01-01', n || ' seconds')",
        "json_array('t' || (n % 50), 't' || (n % 7 + 50))",
        "EXISTS (SELECT 1 FROM json_each(tags) WHERE value = 't7')",
        ilike="LIKE",
        midnight="",
        email="'user' || (n % 1000) || '@example.com'",
    ),
    "postgres": Forms(
        "generate_series(0, {rows} - 1) AS n", "to_timestamp(1798761600 + n)", f"ARRAY[{TAGS}]", "tags @> '{t7}'"
    ),
    "mysql": Forms(
        "(WITH RECURSIVE k(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM k WHERE i < 999)"
        " SELECT a.i * 1000 + b.i AS n FROM k a, k b WHERE a.i * 1000 < {rows} ORDER BY n) AS s",
        *MYSQL,
    ),
    "mariadb": Forms("(SELECT seq AS n FROM seq_0_to_{rows} WHERE seq < {rows}) AS s", *MYSQL),
    "duckdb": Forms(
        "range({rows}) AS s(n)", "to_timestamp(1798761600 + n)", f"[{TAGS}]", "list_contains(tags, 't7')", indexed=False
    ),
    "clickhouse": Forms(
        "(SELECT number AS n FROM numbers({rows}))",
        "toDateTime64(1798761600 + n, 6)",
        f"[{TAGS}]",
        "has(tags, 't7')",
        storage="ENGINE = MergeTree ORDER BY placed SETTINGS allow_nullable_key = 1",
        indexed=False,
    ),
    "spark": Forms(
        "range({rows}) AS s(n)",
        "timestamp_seconds(1798761600 + n)",
        f"array({TAGS})",
        "array_contains(tags, 't7')",
        storage="USING parquet",
        indexed=False,
    ),
}


def fill_sql(engine: SqlEngine, rows: int) -> None:
    forms = FORMS[engine.target]
    region = "CASE n % 7 WHEN 0 THEN NULL WHEN 1 THEN 'APAC' WHEN 2 THEN 'EU' WHEN 3 THEN 'EU' ELSE 'US' END"
    engine.run(f"CREATE TABLE t ({engine.columns(TABLE, hostile=False)}) {forms.storage}")
    engine.run(
        f"INSERT INTO t (row_id, placed, total, items, region, email, tags) SELECT n, {forms.placed},"
        f" n % 9973 / 10.0, n % 11, {region}, {forms.email}, {forms.tags} FROM {forms.numbers.format(rows=rows)}"
    )
    if forms.indexed:
        for column in ("placed", "email"):
            engine.run(f"CREATE INDEX by_{column} ON t ({column})")
        engine.run({"sqlite": "ANALYZE", "postgres": "VACUUM ANALYZE"}.get(engine.target, "ANALYZE TABLE t"))


def fill_mongo(engine: Any, rows: int) -> None:
    regions = [None, "APAC", "EU", "EU", "US", "US", "US"]
    engine.connection.t.insert_many(
        {"placed": datetime.fromtimestamp(1798761600 + n, UTC), "total": n % 9973 / 10, "items": n % 11}
        | {"region": regions[n % 7], "email": f"user{n % 1000}@example.com", "tags": [f"t{n % 50}", f"t{n % 7 + 50}"]}
        for n in range(rows)
    )
    for key in ("placed", "email"):
        engine.connection.t.create_index(key)


def sides(engine: Any, workload: Workload, query: Query) -> list[Callable[[], Any]]:
    """Ours and the hand-written query. Each totals a column of the rows that it finds."""
    if isinstance(engine, SqlEngine):
        head = "SELECT count(*), sum(items) FROM t WHERE "
        by_hand = head + workload.sql.format(**vars(FORMS[engine.target]))
        return [partial(engine.run, head + query["where"], query["params"]), partial(engine.run, by_hand, [])]

    def total(chosen: Any, **options: Any) -> Any:
        sums = {"$group": {"_id": None, "count": {"$sum": 1}, "items": {"$sum": "$items"}}}
        return list(engine.connection.t.aggregate([{"$match": chosen}, sums], **options))

    return [partial(total, engine.filter_of(query), collation=query["collation"]), partial(total, workload.mongo)]


def race(pair: list[Callable[[], Any]], seconds: float) -> tuple[float, float]:
    fastest = [float("inf")] * 2
    end, rounds = time.monotonic() + seconds, 0
    while rounds < 7 or time.monotonic() < end:
        answers = []
        for at, side in enumerate(pair):
            start = time.perf_counter()
            answers.append(side())
            fastest[at] = min(fastest[at], time.perf_counter() - start)
        if answers[0] != answers[1]:
            raise SystemExit(f"the answers differ: {answers}")
        rounds += 1
    return fastest[0], fastest[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engines", default=",".join([*FORMS, "mongo"]))
    parser.add_argument("--rows", type=int, default=1_000_000, help="a multiple of 1,000")
    parser.add_argument("--seconds", type=float, default=3, help="at least this long on each rule")
    options = parser.parse_args()
    print("Our time over the hand-written query's, and in brackets that query's milliseconds.\n")
    print(f"| Engine | {' | '.join(WORKLOADS)} |\n|{'---|' * (len(WORKLOADS) + 1)}")
    with tempfile.TemporaryDirectory() as folder:
        schema = Path(folder, "schema.json")
        schema.write_text(json.dumps(TABLE.schema))
        for target in options.engines.split(","):
            with started(target) as engine:
                fill_sql(engine, options.rows) if isinstance(engine, SqlEngine) else fill_mongo(engine, options.rows)
                cells = []
                for workload in WORKLOADS.values():
                    command = [str(BUILD / "bin/stipule"), "compile", "-s", str(schema), workload.rule, "--to", target]
                    ours, theirs = race(
                        sides(engine, workload, json.loads(subprocess.check_output(command))), options.seconds
                    )
                    cells.append(f"{ours / theirs:.2f} ({theirs * 1000:.3g})")
                print(f"| {target} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
