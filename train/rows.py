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

TEMPLATED_PER_ROW = 2
# A written sentence is in its row with a chance that grows with its last loss, since easy ones teach little.
LEAST_CHANCE = 0.25
HARD_LOSS = 1.2
MEASURING_SETS = Path(__file__).parents[1] / "bench" / "sentences"


@dataclass(frozen=True)
class Row:
    head: list[int]
    turns: list[tuple[list[int], list[int]]]  # question and reply
    origins: list[int | None]  # the number of the written sentence behind each turn


def _measured_sentences() -> set[str]:
    """The sentences that the model is measured on, none of which may be trained on."""
    sets = (json.loads(path.read_text(encoding="utf-8")) for path in MEASURING_SETS.glob("*.json"))
    return {_key(case["intent"]) for measured in sets for case in measured["cases"]}


def _key(sentence: str) -> str:
    return sentence.lower().strip(" .?")


class Curriculum:
    """Remembers how hard each written sentence was, in memory that forked processes share."""

    def __init__(self, tokenizer_file: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self.topics = corpus.load()
        self.visits = torch.zeros(len(self.topics)).share_memory_()
        self.banned = _measured_sentences()
        numbers = count()
        self.written = [{next(numbers): example for example in topic.examples()} for topic in self.topics]
        self.losses = torch.full((next(numbers),), HARD_LOSS).share_memory_()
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

    def visits_by_topic(self) -> dict[str, float]:
        return {topic.name(): float(visits) for topic, visits in zip(self.topics, self.visits, strict=True)}

    def resume(self, visits: dict[str, float]) -> None:
        """Topics that were added since the checkpoint come first."""
        self.visits.copy_(torch.tensor([visits.get(topic.name(), 0) for topic in self.topics]))

    def rows(self, renderer: Renderer, seed: int) -> Iterator[Row]:
        random = Random(seed)
        while True:
            index = random.choice((self.visits == self.visits.min()).nonzero().flatten().tolist())
            self.visits[index] += 1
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
