"""Finding papers by what people and systems call their students."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from exgen.model.paper import Paper, Student
from exgen.readers.headings import plain

# The codes of the papers that fit. A student with a spare paper has two, and namesakes one each.
Codes = tuple[str, ...]


class Directory:
    def __init__(self, papers: Sequence[Paper]) -> None:
        self._students = [(paper, paper.student) for paper in papers if paper.student]
        self._ids = self._index(lambda paper, student: (student.id, paper.who))
        self._aliases = self._index(lambda _, student: (student.email, *student.other_ids))

    def __bool__(self) -> bool:
        return bool(self._students)

    def by_id(self, text: str) -> Codes:
        """By id, or else by email, login or LMS id."""
        return self._ids.get(text.casefold()) or self.by_alias(text)

    def by_alias(self, text: str) -> Codes:
        return self._aliases.get(text.casefold(), ())

    def by_near_id(self, text: str) -> Codes:
        """An id that has lost its leading zeros or letters, or gained dots, or starts an email."""
        bare = _bare(text.partition("@")[0])
        return self._bare_ids.get(bare) or self._digits.get(bare, ())

    def by_name(self, text: str) -> Codes:
        """'Ana Lima', 'LIMA, Ana' and Canvas's 'limaana' are one name."""
        return self._names.get(plain(text).replace(" ", ""), ())

    @cached_property
    def _bare_ids(self) -> dict[str, Codes]:
        return self._index(lambda _, student: [_bare(student.id)])

    @cached_property
    def _digits(self) -> dict[str, Codes]:
        """An answer sheet has bubbles for an id's digits only."""
        return self._index(lambda _, student: [_bare(re.sub(r"\D", "", student.id))])

    @cached_property
    def _names(self) -> dict[str, Codes]:
        return self._index(lambda _, student: _rotations(plain(student.name).split()))

    def _index(self, names: Callable[[Paper, Student], Iterable[str]]) -> dict[str, Codes]:
        index: dict[str, list[str]] = {}
        for paper, student in self._students:
            for name in {name.casefold() for name in names(paper, student) if name}:
                index.setdefault(name, []).append(paper.code)
        return {name: tuple(codes) for name, codes in index.items()}


def _bare(student_id: str) -> str:
    return re.sub(r"\.0$|[\s./'-]", "", student_id.casefold()).lstrip("0")


def _rotations(words: list[str]) -> list[str]:
    return ["".join(words[start:] + words[:start]) for start in range(len(words))]


def resembles(sender: str, name: str) -> bool:
    """Whether one name is the other with some of its words left out."""
    words, rest = plain(name).split(), plain(sender)
    if " " in rest:
        return set(words) <= set(rest.split()) or set(rest.split()) <= set(words)
    used = 0  # Canvas runs a name's words together.
    for word in sorted(words, key=len, reverse=True):
        used += word in rest
        rest = rest.replace(word, " ", 1)
    return used == len(words) or (used > 1 and not rest.strip())
