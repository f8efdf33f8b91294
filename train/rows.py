"""An endless stream of training rows: one schema, then many sentences that each see only it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from random import Random

import torch
from tokenizers import Tokenizer

from train import corpus, variation
from train.renderer import Renderer
from train.rules import tests
from train.templates import Templates

TEMPLATED_PER_ROW = 3
# A written sentence is in its row with a chance that grows with its last loss, since easy ones teach little.
LEAST_CHANCE = 0.25
HARD_LOSS = 1.2
PRACTICE = Path(__file__).parents[1] / "tests" / "data" / "practice.json"


@dataclass(frozen=True)
class Row:
    head: list[int]
    turns: list[tuple[list[int], list[int]]]  # question and reply
    origins: list[int | None]  # the number of the written sentence behind each turn


def _practice_sentences() -> set[str]:
    """Every string of the measuring set, none of which may be trained on."""
    found: set[str] = set()

    def collect(members: dict[str, object]) -> None:
        found.update(_key(value) for value in members.values() if isinstance(value, str))

    json.loads(PRACTICE.read_text(encoding="utf-8"), object_hook=collect)
    return found


def _key(sentence: str) -> str:
    return sentence.lower().strip(" .?")


class Curriculum:
    """Remembers how hard each written sentence was, in memory that forked processes share."""

    def __init__(self, tokenizer_file: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self.topics, _ = corpus.load()
        self.banned = _practice_sentences()
        numbers = count()
        self.written = [{next(numbers): example for example in topic.examples()} for topic in self.topics]
        self.losses = torch.full((next(numbers),), HARD_LOSS * 0.8).share_memory_()
        self.strings = sorted(
            {
                json.loads(operand)
                for topic, written in zip(self.topics, self.written, strict=True)
                for example in written.values()
                for test in tests(example.rule)
                if corpus.kind_of(topic.fields[test.field]).startswith("string")
                for operand in test.operands
                if operand.startswith('"')
            }
        )

    def record(self, row: Row, losses: list[float]) -> None:
        for origin, loss in zip(row.origins, losses, strict=True):
            if origin is not None:
                self.losses[origin] = loss

    def rows(self, renderer: Renderer, seed: int) -> Iterator[Row]:
        random = Random(seed)
        while True:
            for index in random.sample(range(len(self.topics)), len(self.topics)):
                row = self._row(renderer, random, self.topics[index], self.written[index])
                if row.turns:
                    yield row

    def _row(self, renderer: Renderer, random: Random, topic: corpus.Topic, written: dict[int, corpus.Example]) -> Row:
        fields, absent = variation.vary_fields(random, topic, random.choice(self.topics))
        chosen: list[tuple[int | None, corpus.Example]] = []
        for number, example in written.items():
            if random.random() > max(LEAST_CHANCE, float(self.losses[number]) / HARD_LOSS):
                continue
            if random.random() < 0.06:
                example = variation.conjoin(random, example, random.choice(list(written.values())))
            example = variation.vary_example(random, example, topic.fields, self.strings)
            chosen.append((number, variation.without_fields(example, absent)))
        templates = Templates(random, fields, absent, self.strings)
        chosen += [(None, templates.example()) for _ in range(TEMPLATED_PER_ROW)]
        chosen = [(origin, example) for origin, example in chosen if _key(example.sentence) not in self.banned]
        rendered = renderer.render(fields, topic.params, [variation.vary_style(random, e) for _, e in chosen])
        turns = [(self._encode(question), self._encode(reply)) for question, reply in rendered.turns.values()]
        return Row(self._encode(rendered.head), turns, [chosen[index][0] for index in rendered.turns])

    def _encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids)
