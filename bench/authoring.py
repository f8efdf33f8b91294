"""Measures `stipule ask`: how many sentences end right, declined or wrong.

A rule is right when it has an accepted rule's hash or matches the same generated records, which lie on and around
every operand of both rules. Declining is right where no rule can express the sentence.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from train import corpus

ROOT = Path(__file__).resolve().parents[1]
NOW = datetime(2027, 3, 17, 12, 30, tzinfo=UTC)
RECORDS = 3000
STEP_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800, "M": 2629800, "y": 31557600}
PARAM_VALUES = {"string": "the caller", "integer": 7, "number": 7}


@dataclass(frozen=True)
class Case:
    schema: dict[str, Any]
    sentence: str
    accepted: list[str]  # empty where the right answer is to decline


def practice_cases() -> Iterator[Case]:
    data = json.loads((ROOT / "tests" / "data" / "practice.json").read_text(encoding="utf-8"))
    for case in data["cases"]:
        yield Case(data["schemas"][case["schema"]], case["intent"], [json.dumps(rule) for rule in case["accepted"]])


def held_out_cases() -> Iterator[Case]:
    for topic in corpus.load()[1]:
        for sentence, label in topic.labels.items():
            yield Case(topic.schema(), sentence, [] if 'cannot "' in label else [label])


def leaves(node: Any) -> Iterator[Any]:
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from leaves(child)
    else:
        yield node


def instants_near(operands: list[Any]) -> list[datetime]:
    centres = [NOW]
    for text in (operand for operand in operands if isinstance(operand, str)):
        if step := re.match(r"now([+-]\d+)(\w)", text):
            centres.append(NOW + timedelta(seconds=int(step[1]) * STEP_SECONDS[step[2]]))
        elif re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            centres.append(datetime.fromisoformat(text).replace(tzinfo=UTC))
    offsets = [timedelta(minutes=1), timedelta(hours=5), *(timedelta(days=days) for days in (1, 2, 5, 20, 200))]
    return centres * 3 + [centre + sign * offset for centre in centres for offset in offsets for sign in (-1, 1)]


def values_near(spec: dict[str, Any], operands: list[Any]) -> list[Any]:
    """Values of one kind on and beside the operands."""
    kind = corpus.kind_of(spec).removesuffix("[]")
    if kind == "enum":
        return list(spec["enum"])
    if kind == "boolean":
        return [True, False]
    if kind == "string":
        texts = [operand for operand in operands if isinstance(operand, str)] + [str(PARAM_VALUES["string"])]
        pairs = [f"{first}~{second}" for first in texts for second in texts]
        return pairs + [near for t in texts for near in (t, t, t, f"{t}~", f"~{t}", f"~{t}~", t.swapcase())]
    if kind in ("date", "timestamp"):
        return [(near.date() if kind == "date" else near).isoformat() for near in instants_near(operands)]
    numbers = [0, *(operand for operand in operands if type(operand) in (int, float))]
    if kind == "integer":
        return [int(number) + offset for number in numbers for offset in (-1, 0, 1)]
    return [number + offset for number in numbers for offset in (-0.001, 0, 0.001)]


def boundary_records(schema: dict[str, Any], operands: list[Any]) -> str:
    """Every record has every flag: a sentence does not say whether "unpaid" takes in an order with no `paid`."""
    generator = random.Random(0)
    records: list[dict[str, Any]] = [{} for _ in range(RECORDS)]
    for name, declared in schema["fields"].items():
        spec = {"kind": declared} if isinstance(declared, str) else declared
        values = values_near(spec, operands)
        for record in records:
            if spec.get("list") or corpus.kind_of(spec).endswith("[]"):
                record[name] = generator.choices(values, k=generator.randrange(8))
            elif corpus.kind_of(spec) == "boolean" or generator.random() < 0.9:
                record[name] = generator.choice(values)
    return "".join(json.dumps(record) + "\n" for record in records)


class Judge:
    def __init__(self, program: Path, model: str, schema_file: Path) -> None:
        self.program, self.model, self.schema_file = program, model, schema_file

    def run(self, command: str, *arguments: str, records: str = "", allowed: tuple[int, ...] = (0,)) -> str:
        line = [str(self.program), command, "-s", str(self.schema_file), *arguments]
        done = subprocess.run(line, input=records, capture_output=True, encoding="utf-8", check=False)
        if done.returncode not in allowed:
            sys.exit(f"{' '.join(line)} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def behave_alike(self, schema: dict[str, Any], rules: list[str]) -> bool:
        if len({self.run("hash", rule) for rule in rules}) == 1:
            return True
        operands = list(leaves([json.loads(self.run("fmt", rule, "--as", "canonical")) for rule in rules]))
        records = boundary_records(schema, operands)
        bindings = ["--now", NOW.isoformat()]
        for name, kind in schema.get("params", {}).items():
            bindings += ["--param", f"{name}={json.dumps(PARAM_VALUES[kind])}"]
        return len({self.run("filter", rule, *bindings, records=records) for rule in rules}) == 1

    def judge(self, case: Case) -> tuple[str, str, float]:
        """The outcome, what `ask` said, and the seconds it took."""
        self.schema_file.write_text(json.dumps(case.schema), encoding="utf-8")
        started = time.monotonic()
        answer = json.loads(self.run("ask", "--json", "--model", self.model, "--", case.sentence, allowed=(0, 1)))
        seconds = time.monotonic() - started
        if "predicate" not in answer:
            return "declined" if case.accepted else "right", answer["errors"][0]["message"], seconds
        rule = json.dumps(answer["predicate"])
        right = any(self.behave_alike(case.schema, [rule, accepted]) for accepted in case.accepted)
        return "right" if right else "wrong", rule, seconds


def main() -> None:
    sets = {"practice": practice_cases, "held-out": held_out_cases}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stipule", type=Path, default=ROOT / "build" / "bin" / "stipule")
    parser.add_argument("--model", default="local")
    parser.add_argument("--set", choices=list(sets), help="only this set of sentences")
    parser.add_argument("--verbose", action="store_true", help="show each sentence that does not end right")
    options = parser.parse_args()

    print("| Sentences | Right | Declined | Wrong | Median seconds |\n|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        judge = Judge(options.stipule, options.model, Path(folder) / "schema.json")
        for name in [options.set] if options.set else sets:
            outcomes: Counter[str] = Counter()
            times = []
            for case in sets[name]():
                outcome, said, seconds = judge.judge(case)
                outcomes[outcome] += 1
                times.append(seconds)
                if options.verbose and outcome != "right":
                    print(f"{outcome}: {case.sentence}\n    {said}", file=sys.stderr)
            counts = " | ".join(str(outcomes[outcome]) for outcome in ("right", "declined", "wrong"))
            print(f"| {name} ({len(times)}) | {counts} | {statistics.median(times):.2f} |", flush=True)


if __name__ == "__main__":
    main()
