"""The benchmarks' records and rules. Each rule is written twice: for Stipule, and by hand for DuckDB."""

import json
import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

CITIES = [a + b + c for a in "BLM" for b in "AEIO" for c in "DNRW"]
COUNTRIES = ["RU", "DE", "FR", "US", "GB", "JP"]
TIERS = ["free", "plus", "gold"]
TAGS = ["vip", "sale", "family", "late", "refund", "group", "promo", "test"]
WORDS = ["flight", "hotel", "transfer", "window", "seat", "upgrade", "baggage", "urgent", "meal", "gate", "lounge"]
AWKWARD_WORDS = ["café", "Köln", '"quoted"', "line\nbreak", "C:\\trips", "URGENT"]
DOMAINS = ["example.com", "example.org", "mail.example.net"]
NOW = datetime(2027, 1, 1, tzinfo=UTC)

SCHEMA = {
    "fields": {
        "Id": "integer",
        "Origin": "string",
        "Country": "string",
        "Value": "integer",
        "Adults": "integer",
        "Price": "number",
        "Direct": "boolean",
        "Email": "string",
        "Booked": "timestamp",
        "User.Age": "integer",
        "User.Tier": {"enum": TIERS, "ordered": True},
        "Tags": "string[]",
        "Note": "string",
    }
}
DUCKDB_TYPES = {
    "Id": "BIGINT",
    "Origin": "VARCHAR",
    "Country": "VARCHAR",
    "Value": "BIGINT",
    "Adults": "BIGINT",
    "Price": "DOUBLE",
    "Direct": "BOOLEAN",
    "Email": "VARCHAR",
    "Booked": "TIMESTAMP",
    "User": "STRUCT(Age BIGINT, Tier VARCHAR)",
    "Tags": "VARCHAR[]",
    "Note": "VARCHAR",
}


@dataclass(frozen=True)
class Rule:
    text: str
    sql: str


def listed(values: list[str]) -> str:
    return "(" + ", ".join(f"'{value}'" for value in values) + ")"


P1 = "(Origin = 'MOW' or Country = 'RU') and (Value >= 100 or Adults = 1)"
P2 = f"Price >= 20 and Price <= 900 and Origin in {listed(CITIES[:20])} and Direct = true and User.Age >= 21"
PATTERN = r"'^[a-z]+\.[a-z]+[0-9]*@example\.(com|org)$'"
FIXED = {
    "P1": Rule(P1, P1),
    "P2": Rule(
        f"{P2} and Email starts with 's' and Tags contains 'vip' and Note contains 'urgent'",
        f"{P2} and starts_with(Email, 's') and list_contains(Tags, 'vip') and contains(Note, 'urgent')",
    ),
    "P3": Rule(f"Value >= 20 and Email matches {PATTERN}", f"Value >= 20 and regexp_matches(Email, {PATTERN})"),
}


def make_record(rng: random.Random, awkward: bool) -> str:
    words = WORDS + AWKWARD_WORDS if awkward else WORDS
    members: list[tuple[str, object]] = [
        ("Id", rng.randrange(10**7)),
        ("Origin", rng.choice(CITIES + ["MOW"] * 8)),
        ("Country", rng.choice(COUNTRIES)),
        ("Value", rng.randrange(200)),
        ("Adults", rng.randint(1, 4)),
        ("Price", round(rng.uniform(5, 1000), 2)),
        ("Direct", rng.random() < 0.7),
        ("Email", f"{rng.choice(WORDS)}{rng.choice('._')}{rng.choice(WORDS)}{rng.randrange(99)}@{rng.choice(DOMAINS)}"),
        ("Booked", (NOW - timedelta(seconds=rng.randrange(90 * 86400))).strftime("%Y-%m-%dT%H:%M:%SZ")),
        ("User", {"Age": rng.randint(16, 80), "Tier": rng.choice(TIERS)}),
        ("Tags", rng.sample(TAGS, rng.randint(0, 4))),
        ("Note", " ".join(rng.choices(words, k=50))[: 160 if awkward else 200]),
    ]
    if awkward:
        rng.shuffle(members)
        members = [(key, None if rng.random() < 0.03 else value) for key, value in members if rng.random() > 0.05]
    return json.dumps(dict(members), separators=(",", ":"))


def write_records(path: Path, rng: random.Random, count: int, awkward: bool) -> None:
    """Awkward records have shuffled keys, escapes and missing fields."""
    pool = [make_record(rng, awkward) + "\n" for _ in range(min(count, 30_000))]
    with path.open("w") as file:
        file.writelines(rng.choices(pool, k=count))


def random_test(rng: random.Random) -> Rule:
    order = rng.choice(["<", "<=", ">", ">=", "="])
    word, tags, days = rng.choice(WORDS), rng.sample(TAGS, 2), rng.randint(1, 80)
    low = rng.randrange(150)
    since = (NOW - timedelta(days=days)).strftime("%Y-%m-%d")
    field = rng.choice(list(SCHEMA["fields"])[:-2])
    same = [
        f"Value {order} {low}",
        f"User.Age {order} {rng.randint(16, 80)}",
        f"Price between {low} and {low * 5 + 0.5}",
        f"Adults in (1, {rng.randint(2, 4)})",
        f"Direct = {rng.choice(['true', 'false'])}",
        f"Country = '{rng.choice(COUNTRIES)}'",
        f"Origin {order} '{rng.choice(CITIES)}'",
        f"Origin in {listed(rng.sample(CITIES, rng.randint(2, 30)))}",
        f"Price {order} Value",
        f"{field} is null",
    ]
    different = [
        Rule(f"User.Tier >= '{TIERS[1]}'", f"User.Tier in {listed(TIERS[1:])}"),
        Rule(f"Email starts with '{word}'", f"starts_with(Email, '{word}')"),
        Rule("Email ends with '.org'", "ends_with(Email, '.org')"),
        Rule(f"Note contains '{word} gate'", f"contains(Note, '{word} gate')"),
        Rule(f"Note contains 'urgent {word}' ignoring case", f"contains(lower(Note), 'urgent {word}')"),
        Rule(f"Email matches '{word}[0-9]+@'", f"regexp_matches(Email, '{word}[0-9]+@')"),
        Rule(f"Note matches '{word} (seat|meal)'", f"regexp_matches(Note, '{word} (seat|meal)')"),
        Rule(f"Tags contains '{tags[0]}'", f"list_contains(Tags, '{tags[0]}')"),
        Rule(f"Tags contains any {listed(tags)}", f"list_has_any(Tags, {tags})"),
        Rule(f"Tags contains all {listed(tags)}", f"list_has_all(Tags, {tags})"),
        Rule(f"size(Tags) {order} 2", f"coalesce(len(Tags), 0) {order} 2"),
        Rule(f"Booked >= now-{days}d", f"Booked >= '{since}'"),
        Rule(f"Booked = {since}", f"Booked::DATE = '{since}'"),
    ]
    return rng.choice([Rule(text, text) for text in same] + different)


def random_rule(rng: random.Random, depth: int = 2) -> Rule:
    if depth == 0 or (depth < 2 and rng.random() < 0.6):
        rule = random_test(rng)
    else:
        members = [random_rule(rng, depth - 1) for _ in range(rng.randint(2, 3))]
        joint = rng.choice([" and ", " or "])
        rule = Rule(f"({joint.join(m.text for m in members)})", f"({joint.join(m.sql for m in members)})")
    return Rule(f"not ({rule.text})", f"({rule.sql}) is not true") if rng.random() < 0.2 else rule
