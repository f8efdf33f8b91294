"""Runs rules on an engine, and compares the rows with the reference evaluator's."""

import functools
import json
import subprocess

from tests.engines.drivers.base import BUILD
from tests.engines.table import Table

SQL = ("sqlite", "postgres", "mysql", "mariadb", "duckdb", "clickhouse", "spark")


@functools.lru_cache(maxsize=8)
def _cases(arguments, text):
    return subprocess.run(
        [BUILD / "bin/engine_cases", *arguments], input=text, text=True, stdout=subprocess.PIPE, check=True
    ).stdout


def cases(*arguments, **given):
    return json.loads(_cases(arguments, json.dumps(given)))


def table_of(fields, rows, **settings):
    """From plain values."""
    return Table(
        {"fields": fields, **settings}, [{name: json.dumps(value) for name, value in row.items()} for row in rows]
    )


def as_case(rule):
    return rule if isinstance(rule, dict) else {"rule": rule}


def compiled(engine, table, rules):
    """Goes round the engine's styles of placeholder, and gives every third rule an alias."""
    options = [
        {"placeholders": engine.styles[n % len(engine.styles)], "alias": "e" if n % 3 == 2 else ""}
        for n in range(len(rules))
    ]
    tests = [as_case(rule) | chosen for rule, chosen in zip(rules, options, strict=True)]
    queries = cases("compile", engine.target, schema=table.schema, rules=tests)
    return [query | chosen for query, chosen in zip(queries, options, strict=True)]


def expected(table, rules):
    return cases("expect", schema=table.schema, rows=table.rows, rules=[as_case(rule) for rule in rules])


def refusals_of_agreeing(engine, table, rules, answers=None):
    """Asserts that each rule that is not refused is true on the expected rows, and false on all others."""
    answers = expected(table, rules) if answers is None else answers
    queries = compiled(engine, table, rules)
    run = [n for n, query in enumerate(queries) if "refused" not in query]
    engine.load(table)
    faults = []
    for n, (true, false) in zip(run, engine.select_both([queries[n] for n in run]), strict=True):
        wrong = [i for i in range(len(table.rows)) if (i in true, i not in false) != (i in answers[n],) * 2]
        if wrong:
            rule = as_case(rules[n])["rule"]
            row = {name: text for name, text in table.rows[wrong[0]].items() if name in rule}
            faults.append(f"{rule[:600]}\n  {str(queries[n])[:1500]}\n  should be {wrong[0] in answers[n]} on {row}")
    assert not faults, f"{len(faults)} mismatches, the shortest:\n" + "\n".join(sorted(faults, key=len)[:4])
    return [query["refused"] for query in queries if "refused" in query]


def assert_agrees(engine, table, rules, answers=None):
    assert refusals_of_agreeing(engine, table, rules, answers) == []
