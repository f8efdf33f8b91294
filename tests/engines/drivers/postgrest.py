"""No package of PostgREST's server is at hand, so its documented grammar is read here, and run on real PostgreSQL."""

import re
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from tests.engines.drivers.base import Query
from tests.engines.drivers.postgres import Postgres
from tests.engines.table import Field, Table

OPERATORS = {
    "eq": "=",
    "neq": "<>",
    "gt": ">",
    "gte": ">=",
    "lt": "<",
    "lte": "<=",
    "match": "~",
    "cs": "@>",
    "ov": "&&",
}
QUOTED = r'"(?:[^"\\]|\\.)*"'


class Filter:
    """Accepts less than PostgREST does: a name or value with any character that might be reserved must be quoted."""

    def __init__(self, query: str, arrays: set[str]) -> None:
        [(key, value)] = parse_qsl(query, strict_parsing=True, errors="strict")
        self.rest, self.arrays = key + value, arrays
        self.params: list[str] = []
        self.sql = self.tree()
        if self.rest:
            raise ValueError(f"left over: {self.rest}")

    def take(self, pattern: str) -> str:
        found = re.match(pattern, self.rest, re.DOTALL | re.ASCII)
        self.rest = self.rest[found.end() :] if found else self.rest
        return found[0] if found else ""

    def need(self, pattern: str) -> str:
        if not (text := self.take(pattern)):
            raise ValueError(f"expected {pattern} at {self.rest}")
        return re.sub(r"\\(.)", r"\1", text[1:-1], flags=re.DOTALL) if text.startswith('"') else text

    def bind(self, pattern: str = rf"{QUOTED}|[\w-]+") -> str:
        """As text of no type, which takes the column's."""
        self.params.append(self.need(pattern))
        return f"${len(self.params)}"

    def members(self, read: Any) -> list[str]:
        members = [read()]
        while self.take(","):
            members.append(read())
        self.need(r"\)")
        return members

    def tree(self) -> str:
        if head := self.take(r"(not\.)?(and|or)\("):
            keyword = " AND " if "and" in head else " OR "
            return f"{'NOT' if 'not' in head else ''} ({keyword.join(self.members(self.tree))})"
        name = self.need(rf"{QUOTED}|\w+")
        column = '"' + name.replace('"', '""') + '"'
        while arrow := self.take("->>?"):
            column = f"to_jsonb({column})" if name in self.arrays else column
            column += arrow + (self.take(r"\d+") or self.bind(rf"{QUOTED}|\w+") + "::text")
        self.need(r"\.")
        negation = "NOT " if self.take(r"not\.") else ""
        if self.take(r"is\.null"):
            return f"{negation}{column} IS NULL"
        if self.take(r"in\.\("):
            return f"{negation}{column} IN ({', '.join(self.members(self.bind))})"
        operator = OPERATORS[self.need(r"\w+\.")[:-1]]
        return f"{negation}({column}) {operator} {self.bind()}"


class Postgrest(Postgres):
    target = "postgrest"
    styles = ["native"]
    # Under a collation that ignores case, PostgreSQL refuses patterns. This one orders text unlike its bytes.
    hostile_collation = ' COLLATE "und-x-icu"'

    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        super().__init__(folder, cleanup)
        self.run("CREATE EXTENSION citext")

    def type_of(self, field: Field, hostile: bool) -> str:
        return (
            "citext" if hostile and field.storage == "string" and not field.is_list else super().type_of(field, hostile)
        )

    def load(self, table: Table, hostile: bool = True) -> None:
        self.arrays = {field.column for field in table.own_columns if field.is_list}
        super().load(table, hostile)

    def statement(self, query: Query, head: str = "", negated: bool = False) -> list[Any]:
        read = Filter(query["query"], self.arrays)
        # A query string cannot be negated, so it may be NULL.
        return self.run(f"{head} SELECT row_id FROM t WHERE {read.sql}{' IS NOT TRUE' if negated else ''}", read.params)
