import json
import sys
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import quote
from uuid import UUID

import pymongo
from bson import Binary, Decimal128, json_util

from tests.engines.drivers.base import Engine, Query, conda_program, serve
from tests.engines.table import Field, Table

# Python's own `datetime` ends with the year 9999.
EXTENDED = json_util.JSONOptions(datetime_conversion=json_util.DatetimeConversion.DATETIME_AUTO)


def stored(field: Field, value: Any) -> Any:
    if isinstance(value, list):
        return [stored(field, element) for element in value]
    if value is not None and field.stored_as == "uuid":
        return Binary.from_uuid(UUID(value))
    # MongoDB fails on a decimal that is too small for a normal double.
    if field.stored_as == "numeric" and value is not None and not 0 < abs(value) < sys.float_info.min:
        return Decimal128(repr(value))
    return str(value) if type(value) is date else value


class Mongo(Engine):
    target = "mongo"

    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        socket = str(folder / "mongo.sock")
        command = [conda_program("mongodb", "mongod"), "--dbpath", str(folder), "--bind_ip", socket, "--nounixsocket"]
        client: Any = pymongo.MongoClient(f"mongodb://{quote(socket, safe='')}", serverSelectionTimeoutMS=2000)
        self.version = serve([*command, "--quiet"], folder, cleanup, client.server_info)["version"]
        cleanup.callback(client.close)
        self.connection = client.stipule

    def load(self, table: Table, hostile: bool = True) -> None:
        self.connection.t.drop()
        self.connection.create_collection("t", collation={"locale": "en", "strength": 1} if hostile else None)
        documents = []
        for number, row in enumerate(table.rows):
            documents.append({"_id": number})
            for field in (field for field in table.fields if field.name in row):
                *parents, last = field.column.split(".") + field.column_path
                place: Any = documents[-1]
                for key in parents:
                    place = place.setdefault(key, {})
                place[last] = stored(field, field.value(row))
        self.connection.t.insert_many(documents)
        for field in table.own_columns:
            self.connection.t.create_index(field.column, collation={"locale": "simple"})

    def filter_of(self, query: Query) -> Any:
        return json_util.loads(json.dumps(query["filter"]), json_options=EXTENDED)

    def find(self, query: Query, negated: bool = False) -> Any:
        chosen = self.filter_of(query)
        return self.connection.t.find({"$nor": [chosen]} if negated else chosen, ["_id"], collation=query["collation"])

    def select(self, query: Query, negated: bool = False) -> list[int]:
        return sorted(document["_id"] for document in self.find(query, negated))

    def is_indexed(self, query: Query) -> bool:
        work = self.find(query).explain()["executionStats"]
        return bool(
            max(work["totalKeysExamined"], work["totalDocsExamined"]) * 2 < self.connection.t.count_documents({})
        )
