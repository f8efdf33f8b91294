"""`stipule filter` against DuckDB on JSON Lines: interleaved, as medians, with equal match counts checked.

Stipule is timed as a whole process. DuckDB is timed for its query alone, on an open connection, and is told the
types of just the columns that the rule names.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import duckdb

from bench.workloads import DUCKDB_TYPES, FIXED, NOW, SCHEMA, Rule, random_rule, write_records


def race(schema: Path, records: Path, rule: Rule, threads: int, runs: int) -> tuple[float, float]:
    """Returns Stipule's and DuckDB's MB/s."""
    command = ["build/bin/stipule", "filter", "-s", str(schema), rule.text, str(records), "--count"]
    command += ["--threads", str(threads), "--now", NOW.isoformat()]
    columns = {name: kind for name, kind in DUCKDB_TYPES.items() if re.search(rf"\b{name}\b", rule.sql)}
    query = f"select count(*) from read_ndjson('{records}', columns={columns}) where {rule.sql}"
    with duckdb.connect(config={"threads": threads}) as connection:
        sides: list[Callable[[], int]] = [
            lambda: int(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout),
            lambda: int(connection.execute(query).fetchall()[0][0]),
        ]
        seconds: list[list[float]] = [[], []]
        counts = set()
        for _ in range(runs):
            for side, taken in zip(sides, seconds, strict=True):
                start = time.perf_counter()
                counts.add(side())
                taken.append(time.perf_counter() - start)
    if len(counts) != 1:
        raise SystemExit(f"the match counts differ ({counts}) for {rule.text}")
    ours, theirs = (records.stat().st_size / 1e6 / statistics.median(taken) for taken in seconds)
    return ours, theirs


def report(name: str, threads: int, ours: float, theirs: float) -> None:
    print(f"| {name} | {threads} | {ours:.0f} | {theirs:.0f} | {ours / theirs:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--rules", type=int, default=50, help="how many unseen rules to draw")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    print(f"Seed {options.seed}, {options.records} records, DuckDB {duckdb.__version__}\n")
    print("| Workload | Threads | Stipule, MB/s | DuckDB, MB/s | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        schema, records = Path(folder, "schema.json"), Path(folder, "records.jsonl")
        schema.write_text(json.dumps(SCHEMA))
        write_records(records, rng, options.records, awkward=False)
        for threads in (1, 2):
            for name, rule in FIXED.items():
                report(name, threads, *race(schema, records, rule, threads, runs=5))

        write_records(records, rng, options.records // 2, awkward=True)
        speeds = [race(schema, records, random_rule(rng), threads=1, runs=3) for _ in range(options.rules)]
        report("Unseen", 1, *(statistics.geometric_mean(side) for side in zip(*speeds, strict=True)))
        print(f"\nThe lowest ratio of one unseen rule: {min(ours / theirs for ours, theirs in speeds):.2f}")


if __name__ == "__main__":
    main()
