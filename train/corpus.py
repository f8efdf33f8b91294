"""The labelled sentences of `data/`, grouped by schema."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from train import rules

DATA = Path(__file__).parent / "data"

Spec = dict[str, Any]  # one field in the schema's short form, always as an object


@dataclass(frozen=True)
class Example:
    sentence: str
    rule: rules.Rule


@dataclass
class Topic:
    """A schema and the sentences about it. `labels` holds each sentence's rule as written."""

    fields: dict[str, Spec]
    params: dict[str, str]
    labels: dict[str, str] = field(default_factory=dict)

    def name(self) -> str:
        return " ".join(self.fields)

    def examples(self) -> list[Example]:
        return [Example(sentence, rules.parse(label)) for sentence, label in self.labels.items()]


def kind_of(spec: Spec) -> str:
    return "enum" if "enum" in spec else str(spec["kind"])


def plain_words(name: str) -> str:
    """A name as a person would say it in a sentence: `cartTotal` is "cart total"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_.]", " ", name).lower()


def load() -> list[Topic]:
    return [topic for path in sorted(DATA.glob("*.txt")) for topic in read(path)]


def read(path: Path) -> list[Topic]:
    topics: list[Topic] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("{"):
            schema = json.loads(line)
            fields = {
                name: {"kind": spec} if isinstance(spec, str) else spec for name, spec in schema["fields"].items()
            }
            topics.append(Topic(fields, schema.get("params", {})))
        elif line:
            sentence, _, label = line.rpartition(" => ")
            topics[-1].labels[sentence] = label
    return topics
