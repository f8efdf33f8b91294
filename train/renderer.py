"""Prompts and replies come from the library's own C++, so that training and use cannot drift."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from train.corpus import Example, Spec
from train.rules import Cannot, Rule, Test

PROGRAM = Path(__file__).parents[1] / "build" / "bin" / "stipule-render-prompts"


@dataclass(frozen=True)
class Rendered:
    head: str  # the schema, shared by all the sentences
    # Each sentence's part of the prompt, and its reply, by the example's place in the request. One that no reply can
    # express, such as one with a number that its sentence does not hold, is left out.
    turns: dict[int, tuple[str, str]]


class Renderer:
    def __init__(self, program: Path) -> None:
        self._process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def render(self, fields: dict[str, Spec], params: dict[str, str], examples: list[Example]) -> Rendered:
        assert self._process.stdin and self._process.stdout
        declared = {name: {k: v for k, v in spec.items() if k != "says"} for name, spec in fields.items()}
        request = {
            "schema": {"fields": declared, "params": params},
            "examples": [{"sentence": e.sentence, "pieces": _pieces(e.rule)} for e in examples],
        }
        print(json.dumps(request), file=self._process.stdin, flush=True)
        answer = json.loads(self._process.stdout.readline())
        turns = answer["turns"]
        return Rendered(
            answer["head"],
            {index: (turn["question"], turn["reply"]) for index, turn in enumerate(turns) if "reply" in turn},
        )


def _pieces(rule: Rule, nested: bool = False) -> list[dict[str, Any]]:
    """The rule from left to right: tests, and the words and brackets between them."""
    if isinstance(rule, Cannot):
        return [{"op": "cannot", "operands": [rule.words]}]
    if isinstance(rule, Test):
        test = {"field": rule.field, "op": rule.op, "operands": rule.operands}
        return [test] + [{"op": "ignoring case"}] * rule.ignoring_case
    pieces: list[dict[str, Any]] = []
    for part in rule.parts:
        pieces += [{"op": rule.join}] * bool(pieces) + _pieces(part, nested=rule.join == "and")
    if rule.negated or (nested and rule.join == "or"):
        return [{"op": "not (" if rule.negated else "("}, *pieces, {"op": ")"}]
    return pieces
