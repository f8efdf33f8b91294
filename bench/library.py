"""The C++ interface, one call at a time, and the command's start-up."""

import json
import random
import statistics
import subprocess
import tempfile
import timeit
from functools import partial
from pathlib import Path

from bench.workloads import FIXED, SCHEMA, write_records


def main() -> None:
    print("| Rule | By slot, ns | From JSON, ns | Check, hash and compile, µs | SQL, µs | Command, ms |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        schema, records = Path(folder, "schema.json"), Path(folder, "records.jsonl")
        schema.write_text(json.dumps(SCHEMA))
        write_records(records, random.Random(), 1000, awkward=False)
        for name, rule in FIXED.items():
            figures = subprocess.check_output(
                ["build/bin/bench_library", schema, records, rule.text], text=True
            ).split()
            command = ["build/bin/stipule", "filter", "-s", str(schema), rule.text, str(records)]
            seconds = statistics.median(timeit.repeat(partial(subprocess.check_output, command), number=1, repeat=51))
            print(f"| {name} | {' | '.join(figures)} | {seconds * 1000:.1f} |")


if __name__ == "__main__":
    main()
