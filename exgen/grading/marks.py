"""Marks for one question, with follow-through. Every page and command marks through here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from exgen.answers.number import Number, Values
from exgen.answers.rule import Rule, UnreadableError
from exgen.answers.typed import is_blank
from exgen.model.mark import Mark, Verdict
from exgen.model.paper import Part, Question
from exgen.model.submission import Answer

_NOTHING = Fraction(0)


def mark_question(question: Question, answers: Mapping[str, Answer]) -> list[Mark]:
    """One mark a part. `answers` is by printed label."""
    own = _OwnWork()
    return [
        _mark(question.id, part, answers.get(part.id, Answer("")), own) for part in question.parts
    ]


@dataclass
class _OwnWork:
    """The student's numbers so far in a question, for later parts to follow."""

    rules: dict[str, Number] = field(default_factory=dict)
    stated: dict[str, Values] = field(default_factory=dict)
    wrong: set[str] = field(default_factory=set)

    def verdict(self, rule: Rule[Any], reading: Any) -> Verdict | None:
        """The verdict that following through earns, if the reading does follow."""
        if not self.stated or not (inputs := rule.inputs):
            return None
        # Students may go on from what they wrote last, from its exact form, or from the exact
        # value of the parts that they got right.
        tried = None
        for position, exact in ((-1, False), (0, False), (-1, True)):
            values, wrong = self._values(position, exact)
            if values == tried:
                continue
            tried = values
            slips = [values[name] for name in inputs & wrong if name in values]
            # The same wrong number written twice cancels or ties, which leaves no work to do.
            sound = inputs <= values.keys() and len(set(slips)) == len(slips)
            if sound and rule.follows(reading, values):
                if not slips:
                    return "correct"
                if not (isinstance(rule, Number) and self._repeats(reading, inputs & wrong)):
                    return "follow-through"
        return None

    def _repeats(self, reading: Values, slips: set[str]) -> bool:
        """Whether it only copies a wrong answer, which passes where the rest of a sum is small."""
        return any(set(reading) <= set(self.stated.get(name, ())) for name in slips)

    def _values(self, position: int, exact: bool) -> tuple[dict[str, Fraction], set[str]]:
        """A usable value for each earlier part that has one, and which of them are wrong."""
        values: dict[str, Fraction] = {}
        wrong = set(self.wrong)
        for name, rule in self.rules.items():
            value: Fraction | None = rule.value
            if name in self.wrong:
                value = self.stated[name][position]
                value = value if rule.possible(value) else None
            elif name in self.stated:
                value = (
                    rule.value if exact or rule.scale == "count" else self.stated[name][position]
                )
            elif rule.inputs & wrong:
                value = rule.worked_from(values)
                wrong.add(name)
            if value is not None:
                values[name] = value
        return values, wrong


def _mark(question: str, part: Part, answer: Answer, own: _OwnWork) -> Mark:
    def mark(
        verdict: Verdict, share: Fraction = _NOTHING, mistake: str = "", doubt: str = ""
    ) -> Mark:
        points = part.points if share == 1 else share * part.points
        return Mark(question, part.name, answer.typed, verdict, points, part.points, mistake, doubt)

    rule: Rule[Any] = part.rule
    try:
        if answer.doubt:
            return mark("review", doubt=answer.doubt)
        if is_blank(answer.typed):
            return mark("blank")
        reading = rule.read(answer.typed)
        share = rule.share(reading)
        verdict = "correct" if share == 1 else own.verdict(rule, reading)
        if isinstance(rule, Number):
            own.stated[part.name] = reading
            if verdict != "correct":
                own.wrong.add(part.name)
        if verdict:
            return mark(verdict, Fraction(1))
        mistake = rule.mistake_shown(reading, part.mistakes) or ""
        return mark("partial" if share > 0 else "wrong", share, mistake)
    except UnreadableError as error:
        return mark("review", doubt=error.reason)
    finally:
        if isinstance(rule, Number):
            own.rules[part.name] = rule
