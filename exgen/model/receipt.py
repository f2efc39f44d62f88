"""What the grades folder keeps of each submission, what became of it, and what needs a person."""

import re
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

from msgspec import Struct

from exgen.answers.typed import is_blank
from exgen.model.mark import Mark
from exgen.model.paper import Paper, Part
from exgen.model.submission import Submission

Outcome = Literal[
    "graded", "duplicate", "review", "replaced", "set aside", "ignored", "passed over"
]


def place_within(submission: Submission) -> str:
    """Its place in its file, however the path to that was typed: '', ', row 7' or '/a.txt'."""
    _, found, rest = f"/{submission.source}".partition(f"/{PurePath(submission.file).name}")
    return rest if found else submission.source


class Receipt(Struct, frozen=True, omit_defaults=True):
    # A digest of the content, by which decisions name it in any grades folder.
    id: str
    received: str
    # Without its images. Each answer's `image` is a file of the grades folder's pictures.
    submission: Submission
    # The picture of the whole page.
    sheet: str = ""
    # What a later version of its file did to it. A row is "deleted" if no other took its place.
    fate: Literal["", "replaced", "deleted"] = ""

    @property
    def is_row(self) -> bool:
        return bool(re.search(r", row \d+$", self.submission.source))

    @property
    def is_readable(self) -> bool:
        return bool(self.submission.answers or self.submission.page) or not self.submission.problem

    @property
    def is_blank(self) -> bool:
        return all(is_blank(a.typed) and not a.doubt for a in self.submission.answers.values())


@dataclass
class Entry:
    """A receipt on its way through one grading."""

    receipt: Receipt
    # The code of the paper that it belongs to, or is likeliest to. Empty where that is unknown.
    code: str
    problem: str
    notes: tuple[str, ...]
    # The papers of others whom the problem concerns.
    also: tuple[str, ...] = ()
    # For a spare paper, the own paper of the student who says that they sat it.
    user: str = ""
    outcome: Outcome = "graded"


class ReviewItem(Struct, frozen=True):
    """One thing that needs a person: an answer if it has a `mark`, or else whole submissions."""

    reason: str
    receipts: tuple[Receipt, ...]
    paper: Paper | None = None
    part: Part | None = None
    mark: Mark | None = None

    @property
    def files(self) -> str:
        return "; ".join(receipt.submission.source for receipt in self.receipts)
