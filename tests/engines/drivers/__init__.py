"""Real engines behind their usual drivers. Each is started in a temporary folder and listens only there."""

import importlib
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.engines.drivers.base import Engine

# By target. A module is imported only when it is used, so only that engine needs to be installed.
CLASSES = {
    "sqlite": "sqlite.Sqlite",
    "postgres": "postgres.Postgres",
    "mysql": "mysql.Mysql",
    "mariadb": "mysql.Mariadb",
    "duckdb": "duckdb.Duckdb",
    "clickhouse": "clickhouse.Clickhouse",
    "spark": "spark.Spark",
    "mongo": "mongo.Mongo",
    "postgrest": "postgrest.Postgrest",
}


@contextmanager
def started(target: str) -> Iterator[Engine]:
    module, name = CLASSES[target].split(".")
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="stipule-")))
        yield getattr(importlib.import_module(f"{__name__}.{module}"), name)(folder, cleanup)
