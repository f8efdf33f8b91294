import subprocess
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import mysql.connector
import pymysql

from tests.engines.drivers.base import Query, SqlEngine, conda_program, serve
from tests.engines.table import Field, Row, Table


class Mysql(SqlEngine):
    """`?` goes through prepared statements, and `%s` through PyMySQL, which writes the values into the text."""

    target = "mysql"
    styles = ["native", "format"]
    holds_nan = False
    placeholder = "%s"
    types = {"boolean": "BOOLEAN", "integer": "BIGINT", "number": "DOUBLE", "string": "VARCHAR(200)"}
    types |= {"enum": "VARCHAR(20)", "timestamp": "DATETIME(6)", "date": "DATE", "doc": "JSON"}
    types |= {"own enum": "ENUM({})"}
    hostile_collation = " COLLATE utf8mb4_unicode_ci"
    binary_collation = "utf8mb4_0900_bin"

    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        (folder / "data").mkdir()
        socket = str(folder / "socket")
        options = [
            "--no-defaults",
            "--user=root",
            f"--datadir={folder}/data",
            f"--socket={socket}",
            "--skip-networking",
        ]
        options += ["--default-time-zone=+05:45", "--skip-log-bin", "--innodb-flush-log-at-trx-commit=0"]
        options += ["--innodb-buffer-pool-size=1G", "--innodb-doublewrite=0", "--performance-schema=0"]
        login: dict[str, Any] = {"unix_socket": socket, "user": "root", "charset": "utf8mb4", "autocommit": True}
        self.connection = serve(self.server(options), folder, cleanup, lambda: pymysql.connect(**login))
        cleanup.callback(self.connection.close)
        self.run("CREATE DATABASE stipule CHARACTER SET utf8mb4")
        self.run("USE stipule")
        self.prepared = mysql.connector.connect(
            **login, database="stipule", collation="utf8mb4_general_ci", ssl_disabled=True
        )
        cleanup.callback(self.prepared.close)
        self.version = self.run("SELECT version()")[0][0].split("-")[0]

    def server(self, options: list[str]) -> list[str]:
        command = [conda_program("mysql", "mysqld"), *options, "--mysqlx=0"]
        subprocess.run([*command, "--initialize-insecure"], check=True, capture_output=True)
        return command

    def run(self, sql: str, params: Any = None, style: str = "native") -> list[Any]:
        prepares = params is not None and style != "format"
        with self.prepared.cursor(prepared=True) if prepares else self.connection.cursor() as cursor:
            cursor.execute(sql, params)
            return list(cursor.fetchall()) if cursor.description else []

    def list_of(self, element: str) -> str:
        return "JSON"

    def type_of(self, field: Field, hostile: bool) -> str:
        return super().type_of(field, hostile).replace("(20) COLLATE utf8mb4_unicode_ci", "(20) CHARACTER SET latin1")

    def cell(self, field: Field, row: Row) -> Any:
        return row.get(field.name) if field.is_list else field.value(row)

    def load(self, table: Table, hostile: bool = True) -> None:
        super().load(table, hostile)
        self.run("ANALYZE TABLE t")

    def is_indexed(self, query: Query) -> bool:
        return any(
            row[2] in ("t", "e") and row[4] in ("ref", "range")
            for row in self.statement(query, "EXPLAIN FORMAT=TRADITIONAL")
        )


class Mariadb(Mysql):
    target = "mariadb"
    types = Mysql.types | {"uuid": "UUID"}
    binary_collation = "utf8mb4_nopad_bin"

    def server(self, options: list[str]) -> list[str]:
        flags = "--default-regex-flags=DOTALL,EXTENDED,MULTILINE,UNGREEDY"
        return ["/usr/sbin/mariadbd", *options, "--skip-grant-tables", flags]

    def is_indexed(self, query: Query) -> bool:
        return any(row[2] in ("t", "e") and row[3] in ("ref", "range") for row in self.statement(query, "EXPLAIN"))
