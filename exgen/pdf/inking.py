"""Turning a page's plain tables, fractions and graphs into ink. They look as question.css says.

Anything else, and anything with a character that the bundled font lacks, stays as it is.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from html import escape, unescape
from itertools import accumulate
from typing import Any

from exgen.pdf.ink import Ink, Picture, UnsetError, placed, rule, words
from exgen.pdf.outlines import pdf_path

# A wider table needs its cells wrapped.
MAX_TABLE_EMS = 45

_SCRIPTED = r"(?:[^<]|</?su[bp]>)*"
_FRACTION = re.compile(
    rf'<span class="frac"><span>({_SCRIPTED})</span><span>({_SCRIPTED})</span></span>'
)
_PIECE = re.compile(rf"{_FRACTION.pattern}|<(su[bp])>([^<]*)</su[bp]>|([^<]+)|<")
_TABLE = re.compile(r"<table><thead><tr>(.*?)</tr></thead><tbody><tr>(.*?)</tr></tbody></table>")
_CELL = re.compile(r"<t([hd])>(.*?)</t[hd]>")
_GRAPH = re.compile(r'<svg [^>]*class="dag"([^>]*)><title>([^<]*)</title>(.*?)</svg>')
_SHAPE = re.compile(r"<path ([^>]*)/>|<text ([^>]*)>([^<]*)</text>|<")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')


def inked(html: str) -> tuple[str, dict[str, Picture]]:
    """The page, and the pictures that it now refers to, by URL."""
    pictures: dict[str, Picture] = {}
    fonts: list[Any] = []

    def swap(
        kind: str, make: Callable[[re.Match[str]], tuple[Picture, str]]
    ) -> Callable[[re.Match[str]], str]:
        def image(found: re.Match[str]) -> str:
            try:
                picture, alternative = make(found)
            except UnsetError:
                return found[0]
            pictures[url := f"ink:{len(pictures)}"] = picture
            return f'<img class="ink-{kind}" src="{url}" alt="{escape(alternative)}">'

        return image

    def table(found: re.Match[str]) -> tuple[Picture, str]:
        rows = [_CELL.findall(row) for row in (found[1], *found[2].split("</tr><tr>"))]
        return Picture(_table(rows), fonts), _table_alternative(rows)

    def fraction(found: re.Match[str]) -> tuple[Picture, str]:
        return Picture(_fraction(found[1], found[2]), fonts), _plain(found[0])

    def graph(found: re.Match[str]) -> tuple[Picture, str]:
        ink, em, paths = _graph(dict(_ATTRIBUTE.findall(found[1])), found[3])
        return Picture(ink, fonts, em, paths), unescape(found[2])

    html = _TABLE.sub(swap("table", table), html)
    html = _FRACTION.sub(swap("fraction", fraction), html)
    return _GRAPH.sub(swap("graph", graph), html), pictures


@lru_cache(maxsize=4096)
def _line(html: str, size: float = 1) -> Ink:
    pieces, x = [], 0.0
    for found in _PIECE.finditer(html):
        top, bottom, script, scripted, text = found.groups()
        if text is not None:
            y, ink = 0.0, words(unescape(text), size)
        elif script:
            y, ink = (
                size * (0.08 if script == "sub" else -0.25),
                words(unescape(scripted), 0.72 * size),
            )
        elif top is not None:
            y, ink = 0.0, _fraction(top, bottom)
        else:
            raise UnsetError
        pieces.append((x, y, ink))
        x += ink.width
    return placed(pieces)


def _fraction(top_html: str, bottom_html: str) -> Ink:
    """Its bar is on the axis of the signs + and =, and its depth is always the same."""
    top, bottom = _line(top_html, 0.92), _line(bottom_html, 0.92)
    width = max(top.width, bottom.width) + 0.28
    ink = placed(
        [
            ((width - top.width) / 2, -0.56, top),
            (0, -0.285, rule(width, 0.05)),
            ((width - bottom.width) / 2, 0.58, bottom),
        ]
    )
    return Ink(width, 1.4, 0.85, ink.words, ink.rules)


def _table(rows: list[list[tuple[str, str]]]) -> Ink:
    if len({len(row) for row in rows}) > 1 or not rows[0]:
        raise UnsetError
    inks = [[_line(html) for _, html in row] for row in rows]
    widths = [max(ink.width for ink in column) + 1.2 for column in zip(*inks, strict=True)]
    *lefts, width = accumulate(widths, initial=0.0)
    if width > MAX_TABLE_EMS:
        raise UnsetError
    pieces, y = [(0.0, 0.0, rule(width, 0.08))], 0.08
    for number, (row, cells) in enumerate(zip(rows, inks, strict=True)):
        y += max(0.91, *(ink.above for ink in cells)) + 0.17
        for (tag, _), ink, left, room in zip(row, cells, lefts, widths, strict=True):
            pieces.append(
                (left + (0.6 if number and tag == "h" else (room - ink.width) / 2), y, ink)
            )
        y += max(0.29, *(ink.below for ink in cells)) + 0.17
        if not number:
            pieces.append((0, y, rule(width, 0.04)))
    return placed([*pieces, (0, y, rule(width, 0.08))])


def _table_alternative(rows: list[list[tuple[str, str]]]) -> str:
    """Each cell after its column's heading, as a screen reader would tell it."""
    headings, *body = ([_plain(html) for _, html in row] for row in rows)
    told = (zip(headings, row, strict=True) for row in body)
    return ". ".join("; ".join(f"{h}: {cell}" if h else cell for h, cell in row) for row in told)


def _plain(html: str) -> str:
    html = _FRACTION.sub(r"(\1)/(\2)", html) if "frac" in html else html
    return unescape(re.sub(r"<[^>]*>", "", html))


def _graph(svg: dict[str, str], content: str) -> tuple[Ink, float, str]:
    """The names of the nodes, their size in pixels, and the lines."""
    em = float(svg["font-size"])
    names, paths = [], []
    for path, text, name in _SHAPE.findall(content):
        shape = dict(_ATTRIBUTE.findall(path or text))
        if path:
            paths.append(pdf_path(shape))
        elif text:
            ink = words(unescape(name))
            x, y = float(shape["x"]), float(shape["y"]) + float(shape.get("dy", 0))
            names.append((x / em - ink.width / 2, y / em, ink))
        else:
            raise UnsetError
    width, height = float(svg["width"]), float(svg["height"])
    return Ink(width / em, 0, height / em, placed(names).words), em, " ".join(paths)
