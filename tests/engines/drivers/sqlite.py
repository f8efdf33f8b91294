import _sqlite3
import ctypes
import json
import sqlite3
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tests.engines.drivers.base import BUILD, Query, SqlEngine
from tests.engines.table import Field, Row


class Sqlite(SqlEngine):
    target = "sqlite"
    version = sqlite3.sqlite_version
    styles = ["native", "numbered", "named"]
    types = dict.fromkeys(["string", "enum", "timestamp", "date", "doc"], "TEXT")
    types |= {"boolean": "INTEGER", "integer": "INTEGER", "number": "REAL"}
    hostile_collation = " COLLATE NOCASE"

    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        # Some builds of Python have no `load_extension`, so SQLite itself is told to load it into each connection.
        self.extension = ctypes.CDLL(str(BUILD / "lib/stipule_sqlite.so"))
        ctypes.CDLL(getattr(_sqlite3, "__file__", None)).sqlite3_auto_extension(self.extension.sqlite3_extension_init)
        self.connection = sqlite3.connect(":memory:", isolation_level=None)
        cleanup.callback(self.connection.close)

    def run(self, sql: str, params: Any = None, style: str = "native") -> list[Any]:
        return self.connection.execute(sql, params or []).fetchall()

    def list_of(self, element: str) -> str:
        return "TEXT"

    def cell(self, field: Field, row: Row) -> Any:
        if field.is_list:
            return row.get(field.name)
        return json.loads(field.text(row)) if field.storage in ("timestamp", "date") else field.value(row)

    def is_indexed(self, query: Query) -> bool:
        steps = [row[-1] for row in self.statement(query, "EXPLAIN QUERY PLAN")]
        return any(step.startswith(("SEARCH t ", "SEARCH e ")) for step in steps)
