import json
import re
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from chdb.session import Session

from tests.engines.drivers.base import Query, SqlEngine
from tests.engines.table import Field, Row, Table


class Clickhouse(SqlEngine):
    target = "clickhouse"
    types = {"boolean": "Bool", "integer": "Int64", "number": "Float64", "string": "String", "enum": "String"}
    types |= {"timestamp": "DateTime64(6, 'America/St_Johns')", "date": "Date32", "doc": "Map(String, String)"}
    types |= {"uuid": "UUID", "own enum": "Enum({})"}

    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        self.connection = cleanup.enter_context(Session(str(folder)))
        self.run("SET session_timezone = 'Asia/Kathmandu', max_threads = 1, date_time_input_format = 'best_effort'")
        self.run("SET output_format_json_quote_64bit_integers = 0")
        self.version = self.run("SELECT version()")[0][0]

    def run(self, sql: str, params: Any = None, style: str = "native") -> list[Any]:
        result = self.connection.query(sql, "JSONCompactEachRow", params=params or None)
        return [json.loads(line) for line in result.bytes().splitlines()]

    def quote(self, name: str) -> str:
        return super().quote(name.replace("\\", "\\\\"))

    def list_of(self, element: str) -> str:
        return f"Array(Nullable({element}))"

    def type_of(self, field: Field, hostile: bool) -> str:
        name = super().type_of(field, hostile)
        name = name if field.is_list else f"Nullable({name})"
        return f"LowCardinality({name})" if field.storage == "enum" and not field.is_list else name

    def document(self, table: Table, row: Row) -> dict[str, str]:
        """As OpenTelemetry's exporter writes attributes: text as it is, all else as JSON, and no null."""
        members = [(path[0], text) for path, text in table.inside(row) if text != "null"]
        return {key: json.loads(text) if text.startswith('"') else text for key, text in members}

    def load(self, table: Table, hostile: bool = True) -> None:
        keys = [self.quote(field.column) for field in table.own_columns if not field.is_list]
        skips = "".join(f", INDEX by_{number} {key} TYPE minmax GRANULARITY 1" for number, key in enumerate(keys))
        self.run(
            f"CREATE OR REPLACE TABLE t ({self.columns(table, hostile)}{skips}) ENGINE = MergeTree"
            f" ORDER BY ({', '.join([*keys[:1], 'row_id'])}) SETTINGS allow_nullable_key = 1, index_granularity = 8"
        )
        lines = [
            json.dumps([number, self.document(table, row), *(f.value(row) for f in table.own_columns)], default=str)
            for number, row in enumerate(table.rows)
        ]
        self.run("INSERT INTO t FORMAT JSONCompactEachRow " + "\n".join(lines))

    def is_indexed(self, query: Query) -> bool:
        plan = "\n".join(row[0] for row in self.statement(query, "EXPLAIN indexes = 1"))
        granules = re.findall(r"Granules: (\d+)/(\d+)", plan)
        return int(granules[-1][0]) * 2 < int(granules[0][1])
