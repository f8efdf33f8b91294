import re
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import Any

import duckdb

from tests.engines.drivers.base import Query, SqlEngine
from tests.engines.table import Field, Row, Table


class Duckdb(SqlEngine):
    target = "duckdb"
    version = duckdb.__version__
    styles = ["native", "numbered", "named"]
    quote_mark = '"'
    types = {"boolean": "BOOLEAN", "integer": "BIGINT", "number": "DOUBLE", "string": "VARCHAR", "enum": "VARCHAR"}
    types |= {"timestamp": "TIMESTAMPTZ", "date": "DATE", "doc": "JSON", "uuid": "UUID", "own enum": "ENUM({})"}
    hostile_collation = " COLLATE NOCASE.NOACCENT"

    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        self.connection = cleanup.enter_context(
            duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
        )
        self.run("SET TimeZone = 'Asia/Kathmandu'")

    def run(self, sql: str, params: Any = None, style: str = "native") -> list[Any]:
        return list(self.connection.execute(sql, params).fetchall())

    def cell(self, field: Field, row: Row) -> Any:
        value = field.value(row)
        # The driver would turn NaN into NULL, and round a decimal on its own.
        if field.kind == "number" and not field.is_list and value is not None:
            return repr(float(value))
        return value.isoformat() if isinstance(value, datetime) else value

    def load(self, table: Table, hostile: bool = True) -> None:
        self.run("RESET default_collation")
        super().load(table, hostile)
        if hostile:
            self.run("SET default_collation = 'nocase'")

    def is_indexed(self, query: Query) -> bool:
        """Whether a test of a value reaches the scan, which skips row groups by it."""
        plan = self.statement(query, "EXPLAIN (ANALYZE, FORMAT JSON)")[0][1]
        return re.search(r'Filters": (\[[^\]]*|.*)([=<>]| IN )', plan) is not None
