import signal
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar

from tests.engines.table import Field, Row, Table, json_document

BUILD = Path(__file__).parents[3] / "build"
Query = dict[str, Any]
Connection = TypeVar("Connection")


class Engine(ABC):
    """Holds one table, `t`, whose column `row_id` counts from 0."""

    target: str
    version: str
    styles: Sequence[str] = ["native"]
    holds_nul = True
    holds_nan = True

    @abstractmethod
    def load(self, table: Table, hostile: bool = True) -> None:
        """Replaces the table and indexes its columns. If `hostile`, text has a collation that ignores case."""

    @abstractmethod
    def select(self, query: Query, negated: bool = False) -> list[int]:
        """The ids of the rows that the compiled rule selects, or that its negation in the engine does."""

    @abstractmethod
    def is_indexed(self, query: Query) -> bool:
        """Whether the engine's plan leaves rows unread, by an index or by pruning."""

    def select_both(self, queries: list[Query]) -> list[tuple[list[int], list[int]]]:
        """For each query, the rows where it is true and those where it is false."""
        return [(self.select(query), self.select(query, negated=True)) for query in queries]


class SqlEngine(Engine):
    quote_mark = "`"
    placeholder = "?"
    # By `Field.storage`, and for `doc`.
    types: dict[str, str]
    hostile_collation = ""

    @abstractmethod
    def run(self, sql: str, params: Any = None, style: str = "native") -> list[Any]:
        """Sends a statement through the driver that takes this style of placeholder."""

    def statement(self, query: Query, head: str = "", negated: bool = False) -> list[Any]:
        alias = f" AS {self.quote(query['alias'])}" if query.get("alias") else ""
        sql = f"{head} SELECT row_id FROM t{alias} WHERE {'NOT ' if negated else ''}{query['where']}"
        return self.run(sql, query["params"], query.get("placeholders", "native"))

    def select(self, query: Query, negated: bool = False) -> list[int]:
        return sorted(row[0] for row in self.statement(query, negated=negated))

    def quote(self, name: str) -> str:
        return self.quote_mark + name.replace(self.quote_mark, self.quote_mark * 2) + self.quote_mark

    def type_of(self, field: Field, hostile: bool) -> str:
        labels = ", ".join(f"'{value}'" for value in [*field.values, "unlisted"])
        name = self.types.get(field.storage) or self.types[field.kind]
        name = self.list_of(name.format(labels)) if field.is_list else name.format(labels)
        return name + (self.hostile_collation if hostile and self.has_collation(field) else "")

    def list_of(self, element: str) -> str:
        return element + "[]"

    def has_collation(self, field: Field) -> bool:
        return field.storage in ("string", "enum") and not field.is_list

    def cell(self, field: Field, row: Row) -> Any:
        return field.value(row)

    def columns(self, table: Table, hostile: bool) -> str:
        own = "".join(f", {self.quote(field.column)} {self.type_of(field, hostile)}" for field in table.own_columns)
        return f"row_id INTEGER, doc {self.types['doc']}{own}"

    def load(self, table: Table, hostile: bool = True) -> None:
        self.run("DROP TABLE IF EXISTS t")
        self.run(f"CREATE TABLE t ({self.columns(table, hostile)})")
        marks = "(" + ", ".join([self.placeholder] * (len(table.own_columns) + 2)) + ")"
        rows = [
            [number, json_document(table.inside(row)), *(self.cell(field, row) for field in table.own_columns)]
            for number, row in enumerate(table.rows)
        ]
        for start in range(0, len(rows), 500):
            batch = rows[start : start + 500]
            style = "format" if self.placeholder == "%s" else "qmark"
            self.run(f"INSERT INTO t VALUES {', '.join([marks] * len(batch))}", sum(batch, []), style)
        for number, field in enumerate(table.own_columns):
            if not field.is_list:
                self.run(f"CREATE INDEX by_{number} ON t ({self.quote(field.column)})")


def conda_program(package: str, name: str) -> str:
    """Where `./dev test engines` installs it."""
    return str(BUILD.parent / ".cache" / package / "bin" / name)


def serve(
    command: list[str], folder: Path, cleanup: ExitStack, connect: Callable[[], Connection], user: int | None = None
) -> Connection:
    """Starts a server that `cleanup` stops, and waits until it takes a connection."""
    log = folder / "log"
    # The server must not outlive a test run that is killed.
    guard = ["setpriv", "--pdeathsig=KILL"]
    with log.open("w") as output:
        server = subprocess.Popen(guard + command, stdout=output, stderr=output, cwd=folder, user=user)
    cleanup.callback(server.wait)
    # PostgreSQL would leave its shared memory behind if it were killed.
    cleanup.callback(server.send_signal, signal.SIGQUIT if command[0].endswith("postgres") else signal.SIGKILL)
    deadline = time.monotonic() + 120
    while True:
        try:
            return connect()
        except Exception as error:
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()}") from error
            time.sleep(0.1)
