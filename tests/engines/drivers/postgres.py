import os
import subprocess
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import psycopg

from tests.engines.drivers.base import Query, SqlEngine, serve
from tests.engines.table import Field, Row, Table


class Postgres(SqlEngine):
    target = "postgres"
    styles = ["native", "format"]
    holds_nul = False
    quote_mark = '"'
    placeholder = "%s"
    types = {"boolean": "boolean", "integer": "bigint", "number": "float8", "string": "text", "enum": "varchar"}
    types |= {"timestamp": "timestamptz", "date": "date", "doc": "jsonb"}
    types |= {"uuid": "uuid", "numeric": "numeric", "own enum": "label"}
    hostile_collation = " COLLATE loose"

    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        # PostgreSQL refuses to run as root.
        user = 65534 if os.geteuid() == 0 else None
        os.chown(folder, user or -1, -1)
        programs = subprocess.check_output(["pg_config", "--bindir"], text=True).strip()
        setup = ["--no-sync", "--username=test", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8"]
        subprocess.run(
            [f"{programs}/initdb", "data", *setup], check=True, stdout=subprocess.DEVNULL, cwd=folder, user=user
        )
        settings = ["jit=off", "TimeZone=Asia/Kathmandu", "DateStyle=SQL,DMY", "dynamic_shared_memory_type=mmap"]
        self.connection = serve(
            [f"{programs}/postgres", "-D", "data", "-F", "-k", str(folder), "-h", "", *(f"-c{s}" for s in settings)],
            folder,
            cleanup,
            lambda: psycopg.connect(
                host=str(folder), user="test", dbname="postgres", autocommit=True, prepare_threshold=None
            ),
            user,
        )
        cleanup.callback(self.connection.close)
        self.version = self.run("SHOW server_version")[0][0].split()[0]
        self.run("CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)")

    def run(self, sql: str, params: Any = None, style: str = "native") -> list[Any]:
        cursor = psycopg.Cursor(self.connection) if style == "format" else psycopg.RawCursor(self.connection)
        cursor.execute(sql, params)
        return cursor.fetchall() if cursor.description else []

    def has_collation(self, field: Field) -> bool:
        return field.storage in ("string", "enum")

    def cell(self, field: Field, row: Row) -> Any:
        return row[field.name] if field.storage == "numeric" and field.value(row) is not None else field.value(row)

    def load(self, table: Table, hostile: bool = True) -> None:
        labels = {"unlisted"}.union(*(field.values for field in table.fields if field.stored_as == "enum"))
        self.run("DROP TYPE IF EXISTS label CASCADE")
        self.run(f"CREATE TYPE label AS ENUM ({', '.join(map(repr, sorted(labels)))})")
        super().load(table, hostile)
        self.run("ANALYZE t")

    def is_indexed(self, query: Query) -> bool:
        # `IS NOT NULL` alone would be an index condition too, but the planner scans the table for that.
        return any("Index Cond" in row[0] for row in self.statement(query, "EXPLAIN"))
