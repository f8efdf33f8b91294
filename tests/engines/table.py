"""A schema and its rows, in the forms that engines load."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any

# Each member as JSON text, so that an engine that stores text gets the awkward spelling too.
Row = dict[str, str]

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
UNIX_UNITS = {
    "unixSeconds": timedelta(seconds=1),
    "unixMilliseconds": timedelta(milliseconds=1),
    "unixMicroseconds": timedelta(microseconds=1),
}


def read_instant(text: str) -> datetime:
    """Unlike `fromisoformat`, it takes a leap second and lower-case letters."""
    text, leaps = re.subn(r"(?<=^.{17})60", "59", text.upper())
    return datetime.fromisoformat(text).astimezone(UTC) + timedelta(seconds=leaps)


@dataclass
class Field:
    name: str
    kind: str
    is_list: bool
    column: str
    column_path: list[str]
    stored_as: str
    values: list[str]

    @staticmethod
    def declared(name: str, setting: Any) -> "Field":
        if isinstance(setting, str):
            setting = {"kind": setting}
        kind = setting.get("kind", "enum")
        return Field(
            name,
            kind.removesuffix("[]"),
            kind.endswith("[]") or setting.get("list", False),
            setting.get("column", name),
            setting.get("columnPath", []),
            setting.get("storedAs", ""),
            setting.get("enum", []),
        )

    @property
    def storage(self) -> str:
        """The kind, or what is stored in its place. `enum` is text, and `own enum` the engine's type."""
        return "integer" if self.stored_as in UNIX_UNITS else self.stored_as.replace("enum", "own enum") or self.kind

    def text(self, row: Row) -> str:
        return json.dumps(self.value(row)) if self.stored_as in UNIX_UNITS else row.get(self.name, "null")

    def value(self, row: Row) -> Any:
        value = json.loads(row.get(self.name, "null"), parse_float=Decimal)
        return [self._typed(element) for element in value] if isinstance(value, list) else self._typed(value)

    def _typed(self, value: Any) -> Any:
        if value is None:
            return None
        if self.stored_as in UNIX_UNITS:
            return (read_instant(value) - EPOCH) // UNIX_UNITS[self.stored_as]
        readers: dict[str, Callable[[Any], Any]] = {
            "integer": int,
            "number": float,
            "numeric": float,
            "timestamp": read_instant,
            "date": date.fromisoformat,
        }
        return readers.get(self.storage, lambda same: same)(value)


@dataclass
class Table:
    schema: dict[str, Any]
    rows: list[Row]

    @cached_property
    def fields(self) -> list[Field]:
        return [Field.declared(name, setting) for name, setting in self.schema["fields"].items()]

    @property
    def own_columns(self) -> list[Field]:
        """All other fields lie inside the column `doc`."""
        return [field for field in self.fields if not field.column_path]

    def inside(self, row: Row) -> list[tuple[list[str], str]]:
        """The path and JSON text of each member of `doc`."""
        return [
            (field.column_path, field.text(row)) for field in self.fields if field.column_path and field.name in row
        ]


def json_document(members: list[tuple[list[str], str]]) -> str:
    """Keys are escaped as Python and PHP do, and values keep their spelling."""
    parts = []
    for key in dict.fromkeys(path[0] for path, _ in members):
        below = [(path[1:], text) for path, text in members if path[0] == key]
        parts.append(json.dumps(key).replace("/", "\\/") + ":" + (json_document(below) if below[0][0] else below[0][1]))
    return "{" + ",".join(parts) + "}"
