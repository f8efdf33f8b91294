"""Large rules run, or are refused for a limit that the engine states."""

import json

from tests.engines.checks import refusals_of_agreeing, table_of

FIELDS = {"n": "integer", "x": "number", "s": "string", "t": "timestamp", "xs": "number[]", "tags": "string[]"}
ROWS = [
    {"n": 7, "x": 0.7, "s": "u7", "t": "2027-01-01T00:00:00Z", "xs": [1], "tags": ["U7"]},
    {"n": -1, "x": -1, "s": "U7", "tags": ["u69999"]},
]


def check(engine, rules, limit, refused_by):
    """`refused_by` gives how many of the rules each target refuses."""
    refusals = refusals_of_agreeing(engine, table_of(FIELDS, ROWS, params={"ns": "integer[]"}), rules)
    assert len(refusals) == refused_by.get(engine.target, 0), refusals
    assert all(limit in refusal for refusal in refusals)


def test_lists_of_70000_values(engine):
    words = [f"u{n}" for n in range(70_000)]
    rules = [
        {"x": {"$in": [n / 10 for n in range(70_000)]}},
        {"s": {"$in": words}},
        {"tags": {"$containsAny": words}},
        {"s": {"$in": words[:3000], "$ignoreCase": True}},
    ]
    late = {"rule": "n in :ns", "params": {"ns": list(range(70_000))}}
    check(engine, [*map(json.dumps, rules), late], "bytes of URL", {"postgrest": 4})


def test_ors_of_1500_branches(engine):
    rules = [" or ".join(f"(n = {n} and x > 0)" for n in range(1500)), " or ".join(f"s = 'u{n}'" for n in range(1500))]
    check(engine, rules, "bytes of URL", {"postgrest": 2})


def test_deep_nesting(engine):
    rules = []
    for rule in ("not xs contains all (2, 3) and n = 7", "t != 2027-01-02T00:00:00Z and s ends with '7' ignoring case"):
        for level in range(36):
            rule = f"n = 1 or n = 2 or ({rule})" if level % 2 == 0 else f"n > 0 and x > 0 and ({rule})"
        rules.append(rule)
    check(engine, rules, "levels", {})


def test_the_deepest_rules_are_refused_before_the_engine_fails(engine):
    rules = ["not xs contains all (2, 3)", "not tags contains all ('u7', 'U7') ignoring case", "t != 2027-01-02"]
    for level in range(62):
        rules += [f"n = 1 or ({rule})" if level % 2 == 0 else f"x > 0 and ({rule})" for rule in rules[-3:]]
    refusals = refusals_of_agreeing(engine, table_of(FIELDS, ROWS), rules[-3:] if engine.target != "sqlite" else rules)
    assert all("levels" in refusal or "PostgREST" in refusal for refusal in refusals)
