"""Handing the review queue to markers as workbooks, and taking their decisions back."""

import re
from collections.abc import Sequence
from html import unescape
from itertools import pairwise
from pathlib import Path

from exgen.errors import ExgenError
from exgen.grading.drafts import place_named
from exgen.grading.review_workbook import decision_in, filled_rows, review_workbook
from exgen.model.receipt import ReviewItem
from exgen.readers.settings import located
from exgen.readers.tables import read_sheets
from exgen.readers.text import read_bytes
from exgen.store.files import write_bytes
from exgen.workflows.desk import Desk

# Each of these matches only where no other is inside it.
_FRACTION = re.compile(r'<span class="frac"><span>([^<]*)</span><span>([^<]*)</span></span>')
_SCRIPT = re.compile(r"<(sub|sup)>([^<]*)</\1>")
_LATEX = re.compile(r'<img class="latex" alt="([^"]*)"[^>]*>')
_PICTURE = re.compile(r"<img\b[^>]*>|<svg\b.*?</svg>", re.DOTALL)


def write_workbooks(desk: Desk, files: Sequence[Path], only: str = "") -> list[int]:
    """Shares the queue among the files, and returns how many items each has."""
    desk.require_graded()
    for file in (file for file in files if file.exists() or file.suffix.lower() != ".xlsx"):
        raise ExgenError(f"{file} must be a new file whose name ends in .xlsx")
    queue = desk.classroom().review
    if only:
        question, part = place_named(desk.key, only)
        marks = ((item, item.mark) for item in queue if item.mark)
        queue = [item for item, m in marks if m.question == question and part in ("", m.part)]
    if not queue:
        raise ExgenError("there is nothing to review")

    def words(item: ReviewItem) -> tuple[str, str]:
        assert item.paper and item.part and item.mark
        text = desk.folder.read_text(item.paper).questions[item.mark.question].parts[item.mark.part]
        options = "".join(f"<br>{name}) {option}" for name, option in text.options.items())
        return plain_text(text.prompt + options), item.part.answer or plain_text(text.solution)

    # One marker sees all the answers to a part where they can, which keeps its marks even.
    queue.sort(key=lambda item: (item.mark.question, item.mark.part) if item.mark else ("", ""))
    ends = [len(queue) * n // len(files) for n in range(len(files) + 1)]
    shares = [queue[start:end] for start, end in pairwise(ends)]
    for file, share in zip(files, shares, strict=True):
        write_bytes(file, review_workbook(share, words, desk.received.picture))
    return list(map(len, shares))


def plain_text(html: str) -> str:
    """A paper's words for a cell. LaTeX is given as written, and the rest as one would type it."""
    text = _LATEX.sub(lambda found: f"${found[1].replace('{,}', ',')}$", html)
    text = re.sub(r"</?var>", "", _PICTURE.sub("[picture]", text))
    earlier = None
    while text != earlier:
        earlier = text
        text = _SCRIPT.sub(lambda m: ("_" if m[1] == "sub" else "^") + _grouped(m[2]), text)
        text = _FRACTION.sub(lambda m: f"{_grouped(m[1])}/{_grouped(m[2])}", text)
    text = re.sub(r"</t[dh]>\s*(?=<t[dh])", " | ", " ".join(text.split()))
    text = re.sub(r"<br\b[^>]*>|</?(p|div|tr|ul|ol)\b[^>]*>", "\n", text.replace("<li>", "\n- "))
    lines = unescape(re.sub(r"<[^>]*>", "", text)).splitlines()
    return "\n".join(filter(None, map(str.strip, lines)))


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.,]+|\w?\([^()]*\)", text) else f"({text})"


def import_workbooks(desk: Desk, files: Sequence[Path], who: str = "") -> list[int]:
    """Saves all their decisions or none, and returns the numbers of the new ones."""
    drafts, places = [], []
    for file in files:
        rows = list(filled_rows(read_sheets(read_bytes(file), str(file)), str(file)))
        named = {cells["marker"] for _, cells in rows if cells["marker"]}
        marker = named.pop() if len(named) == 1 else who
        for place, cells in rows:
            with located(place):
                if draft := decision_in(cells, marker, file.name):
                    drafts.append(draft)
                    places.append(place)
    return desk.decide(drafts, places)
