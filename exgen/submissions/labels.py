"""Parts' labels as people type them: '1a:', '1.a)', '1 (a) =', 'Q1A', 'Questão 5'."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from exgen.model.code import tidy_code
from exgen.model.paper import Key

# The kind of each part, by its label.
Kinds = Mapping[str, str]

_START = r"""(?:[-*•]\s+)?\**
    (?P<word>(?:quest(?:ion|ão|ao)|pergunta|exerc(?:ise|ício|icio)|part|item|ex|q)\.?\s*)?
    \(?(?P<number>[1-9]\d?)(?!\d)"""
_LETTER = r"(?:[.)\-_ ]\s?)?\s?\(?(?P<letter>[a-z])"
# A full stop or a dash ends a label only before a space: '1.5' and '1-0.3' are numbers.
_END = r"(?P<end>\)?\.?\**\s*[:=：](?:\*\*)?|\)?\.(?=\s|$)|\)?\s+[-–—](?=\s)|\)|\ *\t|(?=\s|$))"
_FLAGS = re.IGNORECASE | re.VERBOSE
_LETTERED = re.compile(_START + _LETTER + _END, _FLAGS)
_NUMBERED = re.compile(_START + _END, _FLAGS)
_LETTER_ALONE = re.compile(r"\(?(?P<letter>[a-z])(?P<end>\)?\s*:|\)|\.(?=\s))", _FLAGS)
_WORDS = re.compile(r" +[a-zA-Z{]\D*$")
_CODE_SHAPED = re.compile(r"(?<![a-z\d])[a-z]\d[a-z\d]{4}(?![a-z\d])", re.IGNORECASE)


class Labelled(NamedTuple):
    label: str
    # The sign that ends the label, if any, and what follows it.
    end: str
    rest: str


def split_label(line: str, kinds: Kinds, question: str = "") -> Labelled | None:
    """The label that starts a line. Within a `question`, a letter alone is enough."""
    first = None
    for reading in _readings(line, kinds, question):
        # '5 B' is part 5b, or B in answer to question 5: the paper tells which.
        if reading.label in kinds:
            return reading
        first = first or reading
    return first


def _readings(line: str, kinds: Kinds, question: str) -> Iterator[Labelled]:
    if found := _LETTERED.match(line):
        reading = _labelled(found["number"] + found["letter"], found)
        if reading.label in kinds or found["end"] or " " not in found[0]:  # Not '2 x 3'.
            yield reading
    if found := _NUMBERED.match(line):
        # With no sign after it, a number is more often an answer than a label.
        before_words = found["number"] in kinds and _WORDS.match(line, found.end())
        signed = found["end"] and not (found["end"][-1] in "-–—" and found["number"] not in kinds)
        if found["word"] or signed or before_words:
            yield _labelled(found["number"], found)
    found = _LETTER_ALONE.match(line)
    if found and question + found["letter"].lower() in kinds:
        yield _labelled(question + found["letter"], found)


def _labelled(label: str, found: re.Match[str]) -> Labelled:
    return Labelled(label.lower(), found["end"].strip(), found.string[found.end() :].strip())


def heading_label(heading: str, kinds: Kinds) -> str | None:
    """The part that a column or a field is for. A form's heading may go on with the question."""
    if re.search(r"\[(?:score|feedback|pontua\w+|coment\w+)\]$", heading, re.IGNORECASE):
        return None
    found = split_label(re.sub(r"^(\d+)(?=$|\s+[(\[]\d)", r"\1:", heading.strip()), kinds)
    return found.label if found else None


class Layouts:
    """The labels on each paper of an exam."""

    def __init__(self, key: Key) -> None:
        self._papers = {paper.code: paper for paper in key.papers}

    @cached_property
    def of_any_paper(self) -> Kinds:
        return {part.id: part.kind for paper in self._papers.values() for part in paper.parts}

    def of(self, code: str) -> Kinds:
        paper = self._papers.get(tidy_code(code))
        return {part.id: part.kind for part in paper.parts} if paper else self.of_any_paper

    def code_in(self, text: str) -> str:
        """The first of this exam's codes that the text holds, if any."""
        codes = (found[0].upper() for found in _CODE_SHAPED.finditer(text))
        return next((code for code in codes if code in self._papers), "")
