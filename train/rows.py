"""An endless stream of training rows: one schema, then many sentences that each see only it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from tokenizers import Tokenizer

from train import corpus, variation
from train.renderer import Rendered, Renderer
from train.rules import tests
from train.templates import Templates

WRITTEN_PER_ROW = 11
TEMPLATED_PER_ROW = 4
PRACTICE = Path(__file__).parents[1] / "tests" / "data" / "practice.json"


@dataclass(frozen=True)
class Row:
    head: list[int]
    turns: list[tuple[list[int], list[int]]]  # question and reply


def _practice_sentences() -> set[str]:
    """Every string of the measuring set, none of which may be trained on."""
    found: set[str] = set()

    def collect(members: dict[str, object]) -> None:
        found.update(_key(value) for value in members.values() if isinstance(value, str))

    json.loads(PRACTICE.read_text(encoding="utf-8"), object_hook=collect)
    return found


def _key(sentence: str) -> str:
    return sentence.lower().strip(" .?")


def rendered_rows(renderer: Renderer, random: Random) -> Iterator[Rendered]:
    topics, _ = corpus.load()
    banned = _practice_sentences()
    examples = [topic.examples() for topic in topics]
    strings = sorted(
        {
            json.loads(operand)
            for topic, written in zip(topics, examples, strict=True)
            for example in written
            for test in tests(example.rule)
            if corpus.kind_of(topic.fields[test.field]).startswith("string")
            for operand in test.operands
            if operand.startswith('"')
        }
    )
    unseen: list[list[corpus.Example]] = [[] for _ in topics]
    while True:
        for index in random.sample(range(len(topics)), len(topics)):
            topic, written, queue = topics[index], examples[index], unseen[index]
            fields, absent = variation.vary_fields(random, topic, random.choice(topics))
            chosen = []
            for _ in range(WRITTEN_PER_ROW):
                queue += [] if queue else random.sample(written, len(written))
                example = queue.pop()
                if random.random() < 0.06:
                    example = variation.conjoin(random, example, random.choice(written))
                example = variation.vary_example(random, example, topic.fields, strings)
                chosen.append(variation.without_fields(example, absent))
            templates = Templates(random, fields, absent, strings)
            chosen += [templates.example() for _ in range(TEMPLATED_PER_ROW)]
            chosen = [variation.vary_style(random, e) for e in chosen if _key(e.sentence) not in banned]
            yield renderer.render(fields, topic.params, chosen)


def rows(renderer: Renderer, tokenizer_file: Path, seed: int) -> Iterator[Row]:
    tokenizer = Tokenizer.from_file(str(tokenizer_file))

    def encode(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False).ids)

    for row in rendered_rows(renderer, Random(seed)):
        yield Row(encode(row.head), [(encode(question), encode(reply)) for question, reply in row.turns])
