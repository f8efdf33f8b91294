import json
import os
import re
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession

from tests.engines.drivers.base import Query, SqlEngine
from tests.engines.table import Table


class Spark(SqlEngine):
    target = "spark"
    # A list of parameters can be joined with others, so most queries have that style.
    styles = ["native", *["qmark"] * 24]
    types = {"boolean": "BOOLEAN", "integer": "BIGINT", "number": "DOUBLE", "string": "STRING", "enum": "STRING"}
    types |= {"timestamp": "TIMESTAMP", "date": "DATE", "doc": "STRING"}

    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
        self.folder = folder
        settings: dict[str, Any] = {
            "spark.master": "local[1]",
            "spark.ui.enabled": False,
            "spark.ui.showConsoleProgress": False,
            "spark.log.level": "OFF",
            "spark.local.dir": str(folder),
            "spark.driver.memory": "2g",
            "spark.driver.extraJavaOptions": "-XX:+UseSerialGC -XX:TieredStopAtLevel=1",
            "spark.sql.warehouse.dir": str(folder / "warehouse"),
            "spark.sql.session.timeZone": "Asia/Kathmandu",
            "spark.sql.shuffle.partitions": 1,
            "spark.sql.maxMetadataStringLength": 10_000,
            "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
            "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
        }
        self.connection = SparkSession.builder.config(map=settings).getOrCreate()
        cleanup.callback(self.connection.stop)
        self.version = self.connection.version

    def run(self, sql: str, params: Any = None, style: str = "native") -> list[Any]:
        return list(self.connection.sql(sql, params or None).collect())

    def list_of(self, element: str) -> str:
        return f"ARRAY<{element}>"

    def load(self, table: Table, hostile: bool = True) -> None:
        fields = table.own_columns
        rows = [
            {"row_id": n} | {field.column: field.value(row) for field in fields} for n, row in enumerate(table.rows)
        ]
        source = self.folder / "rows.json"
        source.write_text("\n".join(json.dumps(row, default=str) for row in rows))
        plain = self.columns(table, hostile)
        collated = re.sub(r"\bSTRING\b", "STRING COLLATE UNICODE_CI_AI_RTRIM", plain) if hostile else plain
        self.run("DROP TABLE IF EXISTS t")
        self.run(f"CREATE TABLE t ({collated}) USING parquet")
        self.connection.read.json(str(source), plain, mode="FAILFAST").write.insertInto("t")

    def select_both(self, queries: list[Query]) -> list[tuple[list[int], list[int]]]:
        """A query takes Spark a tenth of a second, so most run side by side, as columns of one SELECT."""
        answers: dict[int, tuple[list[int], list[int]]] = {}
        for alias in {query["alias"] for query in queries}:
            batch = [
                n for n, query in enumerate(queries) if query["placeholders"] == "qmark" and query["alias"] == alias
            ]
            # Generating code for so many columns would take longer than all the rest.
            self.run("SET spark.sql.codegen.wholeStage = false")
            self.run("SET spark.sql.codegen.factoryMode = NO_CODEGEN")
            for part in (batch[start : start + 50] for start in range(0, len(batch), 50)):
                columns = ", ".join(f"{queries[n]['where']} AS c{n}" for n in part)
                params = [param for n in part for param in queries[n]["params"]]
                rows = sorted(self.run(f"SELECT row_id, {columns} FROM t AS {self.quote(alias or 't')}", params))
                for at, n in enumerate(part, 1):
                    answers[n] = ([row[0] for row in rows if row[at]], [row[0] for row in rows if row[at] is False])
        self.run("RESET spark.sql.codegen.wholeStage")
        self.run("RESET spark.sql.codegen.factoryMode")
        alone = [n for n in range(len(queries)) if n not in answers]
        answers |= zip(alone, super().select_both([queries[n] for n in alone]), strict=True)
        return [answers[n] for n in range(len(queries))]

    def is_indexed(self, query: Query) -> bool:
        """Whether a test of a value reaches Parquet, which skips files and row groups by it."""
        plan = self.statement(query, "EXPLAIN")[0][0]
        return re.search(r"PushedFilters: \[[^\]]*(EqualTo|In|Than|ThanOrEqual|StartsWith)\(", plan) is not None
