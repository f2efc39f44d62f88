"""What the class got wrong: the known mistakes, and the answers that none of them explains."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from exgen.model.decision import Read
from exgen.model.mark import Mark, Result
from exgen.model.paper import Paper, Part

# With so few possible answers, a wrong one needs no explaining.
_CLOSED = ("yes-no", "choice")


class Slip(NamedTuple):
    """One answer that lost marks."""

    paper: Paper
    part: Part
    mark: Mark

    @property
    def typed(self) -> str:
        """What was marked, which is the instructor's reading where there is one."""
        readings = [d.text for d in self.mark.decisions if isinstance(d, Read)]
        return readings[-1] if readings else self.mark.typed


@dataclass(frozen=True)
class Unexplained:
    question: str
    part: str
    count: int
    # The same text typed against the same key, commonest first.
    alike: Sequence[Sequence[Slip]]


def slips_of(result: Result) -> list[Slip]:
    wrong = [mark for mark in result.marks if mark.verdict in ("wrong", "partial")]
    if not wrong or result.status == "absent":
        return []
    paper = result.paper
    parts = {(q.id, part.name): part for q in paper.questions for part in q.parts}
    return [Slip(paper, parts[mark.question, mark.part], mark) for mark in wrong]


def common_mistakes(slips: Iterable[Slip]) -> list[list[Slip]]:
    """For each known mistake, one slip of each student who shows it. The commonest is first."""
    found: dict[tuple[str, str, str], dict[str, Slip]] = defaultdict(dict)
    for slip in slips:
        if (mark := slip.mark).mistake and mark.max:
            # A question's statements test the same ideas in any order; its numbers do not.
            part = "" if slip.part.kind == "yes-no" else mark.part
            found[mark.question, part, mark.mistake].setdefault(slip.paper.code, slip)
    return sorted((list(students.values()) for students in found.values()), key=len, reverse=True)


def unexplained_answers(slips: Iterable[Slip]) -> list[Unexplained]:
    """By part, the one with the most first."""
    found: dict[tuple[str, str], dict[tuple[str, str], list[Slip]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for slip in slips:
        if (
            not (mark := slip.mark).mistake
            and mark.max
            and slip.part.kind not in (*_CLOSED, "open")
        ):
            typed = slip.typed.strip().replace(",", ".").casefold()
            found[mark.question, mark.part][slip.part.answer, typed].append(slip)
    parts = [
        Unexplained(*place, sum(map(len, alike.values())), sorted(alike.values(), key=len)[::-1])
        for place, alike in found.items()
    ]
    return sorted(parts, key=lambda part: -part.count)
