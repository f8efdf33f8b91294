"""The labels of the training sentences, parsed into small trees that can be varied."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Test:
    """One condition. Operands are in the text syntax: `"EU"`, `5`, `now-7d`, `:me`, a field."""

    field: str
    op: str
    operands: tuple[str, ...] = ()
    ignoring_case: bool = False


@dataclass(frozen=True)
class Cannot:
    """A part of the sentence that the schema cannot express."""

    words: str = ""


@dataclass(frozen=True)
class Group:
    join: str  # "and" or "or"
    parts: tuple["Rule", ...]
    negated: bool = False


Rule = Test | Cannot | Group

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[(),]|[^\s(),]+')
_OPPOSITES = {"=": "!=", "is null": "is not null"} | {
    op: f"not {op}" for op in ("between", "contains", "starts with", "ends with", "matches", "changed")
}
_OPPOSITES |= {negative: positive for positive, negative in _OPPOSITES.items()}
# Lists of operands need no operators of their own: `in (a, b)` is `=` with two operands.
_SYNONYMS = {"in": "=", "not in": "!=", "contains any": "contains"}
_OPERATOR_WORDS = {"not", "in", "is", "null", "contains", "any", "all", "starts", "ends", "with"}


def quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def negate(rule: Rule) -> Rule:
    if isinstance(rule, Cannot):
        return rule
    if isinstance(rule, Group):
        return replace(rule, negated=not rule.negated)
    if rule.operands in (("true",), ("false",)):
        return replace(rule, operands=("false" if rule.operands == ("true",) else "true",))
    if rule.op in _OPPOSITES:
        return replace(rule, op=_OPPOSITES[rule.op])
    return Group("and", (rule,), negated=True)


def combine(join: str, *rules: Rule) -> Rule:
    """Joins rules in one spelling, so that the model's confidence is not split among several."""
    parts: list[Rule] = []
    for rule in rules:
        flat = isinstance(rule, Group) and rule.join == join and not rule.negated
        for part in rule.parts if flat and isinstance(rule, Group) else (rule,):
            merged = _merge(join, parts[-1], part) if parts else None
            if merged:
                parts[-1] = merged
            else:
                parts.append(part)
    return parts[0] if len(parts) == 1 else Group(join, tuple(parts))


def _merge(join: str, left: Rule, right: Rule) -> Test | None:
    if not (isinstance(left, Test) and isinstance(right, Test)):
        return None
    positive = ("=", "contains", "starts with", "ends with", "matches")
    mergeable = positive if join == "or" else tuple(_OPPOSITES[op] for op in positive)
    if left.op not in mergeable or replace(right, operands=left.operands) != left:
        return None
    return replace(left, operands=left.operands + right.operands)


def tests(rule: Rule) -> Iterator[Test]:
    if isinstance(rule, Group):
        for part in rule.parts:
            yield from tests(part)
    elif isinstance(rule, Test):
        yield rule


def rewrite(rule: Rule, change: Callable[[Test], Rule]) -> Rule:
    if isinstance(rule, Group):
        return replace(rule, parts=tuple(rewrite(part, change) for part in rule.parts))
    return change(rule) if isinstance(rule, Test) else rule


def parse(text: str) -> Rule:
    tokens = ["", *reversed(_TOKEN.findall(text))]
    rule = _parse_joined(tokens, "or")
    if tokens != [""]:
        raise ValueError(f"cannot read the label `{text}`")
    return rule


def _take(tokens: list[str], word: str) -> bool:
    found = tokens[-1] == word
    if found:
        tokens.pop()
    return found


def _parse_joined(tokens: list[str], join: str) -> Rule:
    parts: list[Rule] = []
    while not parts or _take(tokens, join):
        parts.append(_parse_joined(tokens, "and") if join == "or" else _parse_clause(tokens))
    return combine(join, *parts)


def _parse_clause(tokens: list[str]) -> Rule:
    if _take(tokens, "not"):
        return negate(_parse_clause(tokens))
    if _take(tokens, "cannot"):
        return Cannot(json.loads(tokens.pop()))
    if _take(tokens, "("):
        rule = _parse_joined(tokens, "or")
        tokens.pop()
        return rule
    field = tokens.pop()
    if field == "size" and _take(tokens, "("):
        field, _ = tokens.pop(), tokens.pop()
        op = f"size {tokens.pop()}"
    else:
        words = [tokens.pop()]
        while words[0] in _OPERATOR_WORDS and tokens[-1] in _OPERATOR_WORDS:
            words.append(tokens.pop())
        op = _SYNONYMS.get(" ".join(words), " ".join(words))
    operands = _parse_operands(tokens, op)
    return Test(field, op, operands, _take(tokens, "ignoring") and _take(tokens, "case"))


def _parse_operands(tokens: list[str], op: str) -> tuple[str, ...]:
    if op.endswith(("null", "changed")):
        return ()
    if op.endswith("between"):
        low, _, high = tokens.pop(), tokens.pop(), tokens.pop()
        return (low, high)
    if not _take(tokens, "("):
        return (tokens.pop(),)
    operands = [tokens.pop()]
    while tokens.pop() == ",":
        operands.append(tokens.pop())
    return tuple(operands)
