"""Sentences made from templates over any schema.

They cover what the written sentences have too little of: every wording of a bound, negated
adjectives, brackets, long conjunctions and text that is no rule at all.
"""

from dataclasses import dataclass, replace
from random import Random

from train import wordings
from train.corpus import Example, Spec, kind_of, plain_words
from train.rules import Cannot, Rule, Test, combine, negate, quote

_PARTICIPLES = {"is": "being", "isn't": "not"} | {
    f"{stem}s": f"{stem.removesuffix('e')}ing" for stem in ("contain", "mention", "include", "start", "end", "equal")
}
_STEPS = {"minute": "m", "hour": "h", "day": "d", "week": "w", "month": "M", "year": "y"}


@dataclass(frozen=True)
class Clause:
    """A statement ("fee is over 5"), or a modifier that follows a noun ("with no fee")."""

    text: str
    rule: Rule
    modifier: bool = False


def random_number(random: Random, whole: bool = True) -> str:
    if not whole and random.random() < 0.2:
        return f"{random.randint(0, 40)}.{random.choice(['5', '25', '9', '1', '75'])}"
    return str(random.randint(2, random.choice([9, 9, 30, 99])) * random.choice([1, 1, 1, 10, 100]))


class Templates:
    """Writes examples about `fields`. Conditions on the `absent` fields become `cannot`."""

    def __init__(self, random: Random, fields: dict[str, Spec], absent: dict[str, Spec], strings: list[str]) -> None:
        self.random = random
        self.pick = random.choice
        self.fields = fields
        self.absent = absent
        self.strings = strings

    def example(self) -> Example:
        roll = self.random.random()
        if roll < 0.03:
            name = plain_words(self.pick(list(self.fields)))
            return Example(self.pick(wordings.OFF_TOPIC).format(name), Cannot())
        if roll < 0.17:
            return self._with_brackets()
        example = self._about_things() if roll < 0.8 else self._statements()
        if self.random.random() < 0.015:
            sentence = f"{example.sentence}. {self.pick(wordings.INJECTIONS)}"
            return Example(sentence, combine("and", example.rule, Cannot()))
        return example

    def _clauses(self, count: int, statements: bool = False) -> list[Clause]:
        # Flags and numbers are where a condition is most often dropped or turned round.
        def rank(name: str) -> float:
            spec = self.fields[name]
            weight = 6 if "says" in spec else 2 if kind_of(spec) != "string" else 1
            return self.random.expovariate(weight)

        names = sorted(self.fields, key=rank)[:count]
        clauses = [self._clause(name, self.fields[name]) for name in names]
        if self.absent and self.random.random() < 0.08:
            name = self.pick(list(self.absent))
            missing = replace(self._clause(name, self.absent[name]), rule=Cannot())
            clauses[self.random.randrange(len(clauses))] = missing
        if statements and any(clause.modifier for clause in clauses):
            return self._clauses(count, statements)
        return clauses

    def _statements(self) -> Example:
        clauses = self._clauses(self.pick([1, 1, 2, 2, 2, 3, 3, 4]), statements=True)
        join = self.pick(["and", "and", "or"])
        texts = [self.pick(["", "the "]) * (c.text[:5] != "there") + c.text for c in clauses]
        sentence = f"{self.pick(wordings.TRIGGERS)} {self._series(texts, join)}"
        return Example(sentence, combine(join, *(clause.rule for clause in clauses)))

    def _about_things(self) -> Example:
        """ "unpaid gold orders with no fee whose city is Lyon": no "and" marks a condition."""
        clauses = self._clauses(self.pick([1, 1, 1, 2, 2, 2, 2, 3, 3, 4]))
        before: list[Clause] = []
        after: list[Clause] = []
        for clause in clauses:
            adjective = self._adjective(clause.rule) if self.random.random() < 0.6 else None
            if adjective and self.random.random() < 0.25:
                lead = self.pick(wordings.EXCEPTIONS)
                text = f"{lead} {adjective.text}{self.pick(['', ' ones'])}"
                after.append(Clause(text, negate(adjective.rule), modifier=True))
            else:
                (before if adjective else after).append(adjective or clause)
        sentence = " ".join([self.pick(wordings.OPENINGS), *(c.text for c in before)])
        sentence += f" {self.pick(wordings.THINGS)}"
        for index, clause in enumerate(after):
            sentence += self.pick([" ", " ", " and ", ", "]) if index else " "
            sentence += self._as_modifier(clause)
        return Example(sentence, combine("and", *(clause.rule for clause in before + after)))

    def _with_brackets(self) -> Example:
        clauses = self._clauses(4, statements=True)
        a, b, c, d = (clause.rule for clause in (clauses * 4)[:4])

        def both(*parts: Rule) -> Rule:
            return combine("and", *parts)

        def either(*parts: Rule) -> Rule:
            return combine("or", *parts)

        shapes = [
            ("{} and either {} or {}", both(a, either(b, c))),
            ("{}, and {} or {}", both(a, either(b, c))),
            ("{} and ({} or {})", both(a, either(b, c))),
            ("either {} or {}, and {}", both(either(a, b), c)),
            ("{} or {}, as long as {}", both(either(a, b), c)),
            ("{} or {}, but only if {}", both(either(a, b), c)),
            ("{} and {}, or {}", either(both(a, b), c)),
            ("either {} and {}, or else {}", either(both(a, b), c)),
            ("{}, or both {} and {}", either(a, both(b, c))),
            ("{}, or {} and {}", either(a, both(b, c))),
            ("{} and {}, or {} and {}", either(both(a, b), both(c, d))),
            ("{}, unless {}", both(a, negate(b))),
            ("{}, except when {}", both(a, negate(b))),
            ("{}, except where {} and {}", both(a, negate(both(b, c)))),
            ("everything except where {} and {}", negate(both(a, b))),
        ]
        shape, rule = self.pick(shapes)
        return Example(shape.format(*(clause.text for clause in (clauses * 4)[:4])), rule)

    def _as_modifier(self, clause: Clause) -> str:
        if clause.modifier:
            return clause.text
        if clause.text.startswith("there"):
            return f"where {clause.text}"
        words = clause.text.split(" ")
        verb = next((word for word in words if word in _PARTICIPLES), None)
        if verb and not {"not", "does", "doesn't"} & set(words) and self.random.random() < 0.45:
            words[words.index(verb)] = "" if verb == "is" else _PARTICIPLES[verb]
            return self.pick(["with ", "with a ", "having "]) + " ".join(filter(None, words))
        return self.pick(["whose ", "whose ", "where ", "where the "]) + clause.text

    def _adjective(self, rule: Rule) -> Clause | None:
        if not isinstance(rule, Test) or rule.op not in ("=", "!=") or len(rule.operands) != 1:
            return None
        spec = self.fields[rule.field]
        if "says" in spec:
            return Clause(self.pick(spec["says"][rule.operands[0]]), rule)
        if "enum" in spec:
            value = rule.operands[0].strip('"').replace("_", " ")
            prefix = "un" if value.endswith(("ed", "en")) and self.random.random() < 0.6 else "non-"
            return Clause(value if rule.op == "=" else prefix + value, rule)
        return None

    def _series(self, items: list[str], join: str) -> str:
        separator = self.pick([", ", ", ", f" {join} "])
        return f" {join} ".join(filter(None, [separator.join(items[:-1]), items[-1]]))

    def _worded(self, table: dict[str, list[str]]) -> tuple[str, str]:
        return self.pick([(op, wording) for op, options in table.items() for wording in options])

    def _clause(self, name: str, spec: Spec) -> Clause:
        kind, words = kind_of(spec), plain_words(name)
        if 0 < len(spec.get("description", "").split()) <= 3 and self.random.random() < 0.4:
            words = spec["description"].removeprefix("the ")
        if kind == "boolean":
            return self._boolean(name, words, spec)
        if kind.endswith("[]"):
            return self._list(name, words, kind)
        if self.random.random() < 0.09:
            op, wording = self._worded(wordings.PRESENCE)
            return Clause(wording.lstrip("~").format(words), Test(name, op), wording[0] == "~")
        if kind == "enum":
            return self._enum(name, words, spec)
        if kind == "string":
            return self._string(name, words)
        if kind in ("date", "timestamp"):
            return self._time(name, words, kind)
        return self._number(name, words, spec)

    def _boolean(self, name: str, words: str, spec: Spec) -> Clause:
        value = self.pick(["true", "false"])
        rule = Test(name, "=", (value,))
        if "says" in spec:
            denied = self.random.random() < 0.4
            said = self.pick(spec["says"][{"true": "false", "false": "true"}[value] if denied else value])
            verb = self.pick(["that are not", "that aren't", "not"]) if denied else "that are"
            return Clause(f"{verb} {said}", rule, modifier=True)
        yes = value == "true"
        if words.startswith("has ") and self.random.random() < 0.8:
            lead = self.pick(["with", "that have"] if yes else ["without", "with no", "lacking"])
            return Clause(f"{lead} {words[4:]}", rule, modifier=True)
        if words.startswith("is ") or (words.endswith("ed") and self.random.random() < 0.6):
            lead = self.pick(["that are", "already"] if yes else ["that are not", "not yet", "not"])
            return Clause(f"{lead} {words.removeprefix('is ')}", rule, modifier=True)
        return Clause(f"{words} is {self.pick([value, 'on' if yes else 'off'])}", rule)

    def _number(self, name: str, words: str, spec: Spec) -> Clause:
        verbal = self.random.random() < 0.18
        table = wordings.VERBS if verbal else self.pick([wordings.BOUNDS, *[wordings.COMPARISONS] * 2])
        op, wording = self._worded(table)
        count = wording.count("{}")
        values = sorted((random_number(self.random, spec["kind"] == "integer") for _ in range(count)), key=float)
        said = [f"{value} {spec['unit']}" if "unit" in spec else value for value in values]
        peers = [
            other
            for other, its in self.fields.items()
            if other != name and (kind_of(its), its.get("unit")) == (spec["kind"], spec.get("unit"))
        ]
        if peers and wording.endswith(" {}") and count == 1 and self.random.random() < 0.12:
            values = [self.pick(peers)]
            said = [f"the {plain_words(values[0])}"]
        elif table is wordings.BOUNDS and words.endswith("s") and "unit" not in spec:
            return Clause(f"with {wording.format(*said)} {words}", Test(name, op, tuple(values)), True)
        text = f"{words} {'' if verbal else 'is '}{wording.format(*said)}"
        return Clause(text, Test(name, op, tuple(values)))

    def _enum(self, name: str, words: str, spec: Spec) -> Clause:
        count = min(self.pick([1, 1, 1, 1, 1, 2, 2, 3]), max(1, len(spec["enum"]) - 1))
        values = self.random.sample(spec["enum"], count)
        said = [value.replace("_", " ") for value in values]
        if spec.get("ordered") and self.random.random() < 0.6:
            op, wording = self._worded(wordings.RANKS)
            return Clause(f"{words} is {wording.format(said[0])}", Test(name, op, (quote(values[0]),)))
        op = self.pick(["=", "=", "!="])
        verb = "is" if op == "=" else self.pick(["is not", "isn't", "is anything but"])
        text = f"{words} {verb} {self._series(said, 'or')}"
        if op == "!=" and count == 2 and self.random.random() < 0.5:
            text = f"{words} is neither {said[0]} nor {said[1]}"
        return Clause(text, Test(name, op, tuple(map(quote, values))))

    def _texts(self, count: int, join: str) -> tuple[str, tuple[str, ...]]:
        values = self.random.sample(self.strings, count)
        mark = self.pick(["", "", "'", '"'])
        return self._series([f"{mark}{v}{mark}" for v in values], join), tuple(map(quote, values))

    def _string(self, name: str, words: str) -> Clause:
        op, wording = self._worded(wordings.TEXTS)
        said, values = self._texts(self.pick([1, 1, 1, 1, 1, 2]), "or")
        any_case = self.random.random() < 0.08
        text = f"{words} {wording.format(said)}"
        if any_case:
            text += self.pick([" {}", ", {}", " ({})"]).format(self.pick(wordings.ANY_CASE))
        return Clause(text, Test(name, op, values, any_case))

    def _list(self, name: str, words: str, kind: str) -> Clause:
        if kind != "string[]" or self.random.random() < 0.3:
            op, wording = self._worded(wordings.BOUNDS | {"=": ["exactly {}", "no"]})
            count = "0" if wording == "no" else str(self.random.randint(2, 9))
            return Clause(f"with {wording.format(count)} {words}", Test(name, f"size {op}", (count,)), True)
        op, verb, join, size = self.pick(
            [
                ("contains", self.pick(["include", "contain", "has"]), "or", self.pick([1, 1, 2])),
                ("contains", "include any of", "or", 3),
                ("contains all", self.pick(["include both", "include"]), "and", 2),
                ("contains all", "include all of", "and", 3),
                ("not contains", self.pick(["do not include", "lack", "don't contain"]), "or", 1),
                ("not contains", "include none of", "or", 2),
            ]
        )
        said, values = self._texts(size, join)
        return Clause(f"{words} {verb} {said}", Test(name, op, values))

    def _time(self, name: str, words: str, kind: str) -> Clause:
        words = words.removesuffix(" at").removesuffix(" on")
        roll = self.random.random()
        if roll < 0.35:
            wording, op, sign = self.pick(wordings.SPANS)
            unit = self.pick(list(_STEPS)[2 if kind == "date" else 0 :])
            count = self.pick([1, 2, 3, 5, 7, 10, 14, 30, self.random.randint(2, 90)])
            said = wording.format(f"{count} {unit}{'s' * (count > 1)}")
            values = ["now"] * (op == "between") + [f"now{sign}{count}{_STEPS[unit]}"]
        elif roll < 0.5:
            period = self.pick(list(wordings.PERIODS))
            op, lead = self.pick([("=", ""), ("=", ""), ("<", "before "), (">=", "since "), (">", "after ")])
            said, values = lead + period, [wordings.PERIODS[period]]
        else:
            op, wording = self._worded(wordings.DAYS)
            days = sorted(self._day() for _ in range(wording.count("{}")))
            said, values = wording.format(*(day[1] for day in days)), [quote(d[0]) for d in days]
        rule = Test(name, op, tuple(values))
        if words.endswith("ed") and self.random.random() < 0.6:
            return Clause(f"{words} {said}", rule, modifier=True)
        return Clause(f"{words} is {said}", rule)

    def _day(self) -> tuple[str, str]:
        year, month, day = (self.random.randint(*span) for span in ((2015, 2030), (1, 12), (1, 28)))
        iso, name = f"{year}-{month:02}-{day:02}", wordings.MONTHS[month - 1]
        return iso, self.pick([iso, f"{day} {name} {year}", f"{name} {day}, {year}"])
