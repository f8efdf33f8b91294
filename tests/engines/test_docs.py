"""The example for each target in docs/targets.md runs, through the command."""

import json
import os
import re
from pathlib import Path

from tests.engines.checks import table_of
from tests.engines.drivers.base import BUILD

ROOT = Path(__file__).parents[2]


def test_example(engine, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("PATH", str(BUILD / "bin"), prepend=os.pathsep)
    orders = [json.loads(line) for line in Path("examples/orders.jsonl").read_text().splitlines()]
    engine.load(table_of(json.loads(Path("examples/orders.schema.json").read_text())["fields"], orders))
    if engine.target == "mongo":
        engine.connection.t.rename("orders")
    else:
        engine.run(
            "CREATE TABLE orders " + ("ENGINE = Memory " * (engine.target == "clickhouse")) + "AS SELECT * FROM t"
        )

    page = Path("docs/targets.md").read_text()
    names = {"connection": engine.connection}
    for heading in ("## An example for each", f"### {engine.target}"):
        exec(re.search(rf"{heading}\n.*?```python\n(.*?)```", page, re.DOTALL)[1], names)
    if engine.target == "postgrest":
        names["rows"] = [[orders[n]["id"]] for n in engine.select({"query": names["url"].split("&", 1)[1]})]
    assert sorted(row[0] for row in names["rows"]) == [1, 4]
