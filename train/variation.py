"""Changes a schema, or a sentence together with its rule, so that nothing can be learnt by heart."""

import json
import re
from dataclasses import replace
from random import Random

from train import wordings
from train.corpus import Example, Spec, Topic, kind_of, plain_words
from train.rules import Cannot, Rule, Test, combine, quote, rewrite, tests
from train.templates import random_number


def vary_fields(random: Random, topic: Topic, other: Topic) -> tuple[dict[str, Spec], dict[str, Spec]]:
    """The topic's fields, shuffled, with some added; and the fields that were taken away."""
    fields = dict(topic.fields)
    absent = {}
    if random.random() < 0.4:
        name = random.choice(list(fields))
        absent[name] = fields.pop(name)
    extra = _invented_fields(random)
    if random.random() < 0.1:  # a large schema
        extra |= other.fields
    # A new field must not give a second way to express one of the topic's sentences.
    known = set(re.findall(r"[a-z]{3,}", plain_words(" ".join([*topic.fields, *topic.labels]))))
    fields |= {n: spec for n, spec in extra.items() if not known & set(plain_words(n).split())}
    names = random.sample(list(fields), len(fields))
    return {name: fields[name] for name in names}, absent


def _invented_fields(random: Random) -> dict[str, Spec]:
    """Flags with opposites, and fields and enum values that are easy to mistake for each other."""
    fields: dict[str, Spec] = {}
    if random.random() < 0.7:
        name, yes, no = random.choice(wordings.ADJECTIVES)
        if random.random() < 0.15:
            quality = random.choice(wordings.QUALITIES)
            free, holding = [f"{quality}-free"], [f"{quality}-containing"]
            name, yes, no = random.choice([(f"{quality}_free", free, holding), (f"has_{quality}", holding, free)])
        else:
            name = random.choice(["", "is_"]) + name
        fields[name] = {"kind": "boolean", "says": {"true": yes, "false": no}}
    if random.random() < 0.2:
        noun, kind = random.choice(
            [("city", "string"), ("code", "string"), ("score", "number"), ("count", "integer"), ("date", "date")]
        )
        fields |= {f"{side}_{noun}": {"kind": kind} for side in random.choice(wordings.TWINS)}
    if random.random() < 0.2:
        name, values = random.choice(list(wordings.LOOK_ALIKES.items()))
        case = random.choice([str.lower, str.lower, str.upper, str.title])
        fields[name] = {"enum": [case(value) for value in random.sample(values, len(values))]}
    return fields


def without_fields(example: Example, absent: dict[str, Spec]) -> Example:
    def change(test: Test) -> Rule:
        return Cannot() if absent.keys() & {test.field, *test.operands} else test

    return replace(example, rule=rewrite(example.rule, change))


def conjoin(random: Random, first: Example, second: Example) -> Example:
    """Two sentences as one, which teaches the model to read on to the end."""
    fields = [{test.field for test in tests(example.rule)} for example in (first, second)]
    if not all(fields) or fields[0] & fields[1] or "?" in first.sentence + second.sentence:
        return first
    glue = random.choice([", ", "; ", ", and ", ", but only "])
    return Example(first.sentence.rstrip(".") + glue + second.sentence, combine("and", first.rule, second.rule))


def vary_example(random: Random, example: Example, fields: dict[str, Spec], strings: list[str]) -> Example:
    sentence = example.sentence
    operands = [operand for test in tests(example.rule) for operand in test.operands]

    def swap(old: str, new: str) -> bool:
        """Replaces words that stand exactly once in the sentence."""
        nonlocal sentence
        pattern = rf"(?<![\w.,-]){re.escape(old)}(?![\w-]|[.,]\d)"
        changed, count = re.subn(pattern, lambda _: new, sentence)
        if count == 1:
            sentence = changed
        return count == 1

    def change(test: Test) -> Rule:
        if len(test.operands) != 1 or operands.count(test.operands[0]) > 1:
            return test
        spec, operand = fields[test.field], test.operands[0]
        if operand.isdigit() and 1 < int(operand) < 1900:
            test = reword_bound(test)
            number = random_number(random)
            if random.random() < 0.5 and number not in sentence and swap(operand, number):
                return replace(test, operands=(number,))
        elif operand.startswith('"') and kind_of(spec) in ("enum", "string", "string[]"):
            old = json.loads(operand)
            # An unrelated string hides which field is meant, unless the sentence names the field.
            named = plain_words(test.field).split()[-1] in sentence.lower()
            if ("enum" in spec or named) and random.random() < 0.5:
                new = random.choice(spec.get("enum", strings))
                said = [v.replace("_", " ") if "enum" in spec else v for v in (old, new)]
                if said[1] not in sentence and swap(*said):
                    return replace(test, operands=(quote(new),))
        return test

    def reword_bound(test: Test) -> Test:
        prefix, _, op = test.op.rpartition(" ")
        if op not in wordings.BOUNDS or random.random() < 0.5:
            return test
        new_op = random.choice(list(wordings.BOUNDS))
        new = random.choice(wordings.BOUNDS[new_op]).format(*test.operands)
        for old in sorted(wordings.BOUNDS[op], key=len, reverse=True):
            if swap(old.format(*test.operands), new):
                return replace(test, op=f"{prefix} {new_op}".strip())
        return test

    rule = rewrite(example.rule, change)
    return Example(sentence, rule)


def vary_style(random: Random, example: Example) -> Example:
    """Toggles the opening capital and the full stop."""
    sentence = example.sentence.strip()
    opening = sentence.split()[0]
    is_operand = any(opening in operand for t in tests(example.rule) for operand in t.operands)
    if random.random() < 0.25 and not is_operand and opening[1:].islower():
        sentence = sentence[0].swapcase() + sentence[1:]
    if random.random() < 0.2 and sentence[-1] != "?":
        sentence = sentence[:-1] if sentence.endswith(".") else sentence + "."
    return replace(example, sentence=sentence)
