"""Setting plain HTML as ink: lines, fractions, paragraphs and tables, as question.css has them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from itertools import accumulate

from exgen.pdf.ink import Ink, UnsetError, placed, rule, words

# The width of the text on A4, at the usual size. A wider table needs its cells wrapped.
MEASURE = 46.9
# A longer passage is left to WeasyPrint, which can break it across pages.
MAX_PASSAGE = 22
INDENT = 1.7

_SCRIPTED = r"(?:[^<]|</?su[bp]>)*"
FRACTION = re.compile(
    rf'<span class="frac"><span>({_SCRIPTED})</span><span>({_SCRIPTED})</span></span>'
)
_PIECE = re.compile(rf"{FRACTION.pattern}|<(su[bp])>([^<]*)</su[bp]>|([^<]+)|<")
_WORD = re.compile(rf"(?:{FRACTION.pattern}|<su[bp]>[^<]*</su[bp]>|[^ \n])+")
_BLOCK = re.compile(r"(<li>|<br>|</?p>|</li>|</?ul>)")

# Each cell's tag ("h" or "d") and HTML.
Rows = list[list[tuple[str, str]]]


@lru_cache(maxsize=8192)
def line(html: str, size: float = 1) -> Ink:
    pieces, x = [], 0.0
    for found in _PIECE.finditer(html):
        top, bottom, script, scripted, text = found.groups()
        if text is not None:
            y, ink = 0.0, words(unescape(text), size)
        elif script:
            y = size * (0.08 if script == "sub" else -0.25)
            ink = words(unescape(scripted), 0.72 * size)
        elif top is not None:
            y, ink = 0.0, fraction(top, bottom)
        else:
            raise UnsetError
        pieces.append((x, y, ink))
        x += ink.width
    return placed(pieces)


@lru_cache(maxsize=1024)
def fraction(top_html: str, bottom_html: str) -> Ink:
    """Its bar is on the axis of the signs + and =, and its depth is always the same."""
    top, bottom = line(top_html, 0.92), line(bottom_html, 0.92)
    width = max(top.width, bottom.width) + 0.48
    ink = placed(
        [
            ((width - top.width) / 2, -0.56, top),
            (0.1, -0.285, rule(width - 0.2, 0.05)),
            ((width - bottom.width) / 2, 0.58, bottom),
        ]
    )
    return Ink(width, 1.4, 0.85, ink.words, ink.rules)


def passage(label: str, html: str) -> Ink:
    """Ragged paragraphs and lists, indented, with a label in the margin."""
    pieces: list[tuple[float, float, Ink]] = []
    y, opening = 0.0, ""
    for block in _BLOCK.split(html):
        if _BLOCK.fullmatch(block):
            opening = block
            y += 0.15 if block in ("<p>", "<ul>") else 0
            continue
        left = INDENT + (1.2 if opening == "<li>" else 0)
        marks = [(0.0, label)] * (not pieces) + [(left - 0.8, "•")] * (opening == "<li>")
        for ink in _broken(block, MEASURE - left):
            y += max(ink.above, 0.96)
            pieces += [(left, y, ink), *((x, y, line(mark)) for x, mark in marks)]
            y += max(ink.below, 0.34)
            marks = []
    if y > MAX_PASSAGE:
        raise UnsetError
    ink = placed(pieces)
    return Ink(MEASURE, 0, y, ink.words, ink.rules)


def _broken(html: str, room: float) -> Iterator[Ink]:
    space = line(" ").width
    held: list[str] = []
    width = 0.0
    for word in (found[0] for found in _WORD.finditer(html)):
        needed = line(word).width
        if needed > room:
            raise UnsetError
        if width + needed > room:
            yield line(" ".join(held))
            held, width = [], 0.0
        held.append(word)
        width += needed + space
    if held:
        yield line(" ".join(held))


def table(rows: Rows) -> Ink:
    """The first row is the head."""
    if len({len(row) for row in rows}) > 1 or not rows[0]:
        raise UnsetError
    inks = [[line(html) for _, html in row] for row in rows]
    widths = [max(ink.width for ink in column) + 1.2 for column in zip(*inks, strict=True)]
    *lefts, width = accumulate(widths, initial=0.0)
    if width > MEASURE - INDENT:
        raise UnsetError
    pieces, y = [(0.0, 0.0, rule(width, 0.08))], 0.08
    for number, (row, cells) in enumerate(zip(rows, inks, strict=True)):
        y += max(0.91, *(ink.above for ink in cells)) + 0.17
        for (tag, _), ink, left, room in zip(row, cells, lefts, widths, strict=True):
            inset = 0.6 if number and tag == "h" else (room - ink.width) / 2
            pieces.append((left + inset, y, ink))
        y += max(0.29, *(ink.below for ink in cells)) + 0.17
        if not number:
            pieces.append((0, y, rule(width, 0.04)))
    return placed([*pieces, (0, y, rule(width, 0.08))])
