"""Turning the plain tables, fractions, graphs and solved parts of a page into ink.

Anything else, and anything with a character that the bundled font lacks, stays as it is.
"""

import re
from collections.abc import Callable
from functools import partial
from html import escape, unescape
from typing import Any

from exgen.pdf import setting
from exgen.pdf.ink import Ink, Picture, UnsetError, placed, words
from exgen.pdf.outlines import pdf_path

_SOLVED = re.compile(r'<div class="solved">(\S+?)&ensp;(.*?)</div><!--solved-->', re.DOTALL)
_TABLE = re.compile(r"<table><thead><tr>(.*?)</tr></thead><tbody><tr>(.*?)</tr></tbody></table>")
_CELL = re.compile(r"<t([hd])>(.*?)</t[hd]>")
_GRAPH = re.compile(
    r'<svg [^>]*class="dag"([^>]*)><title>([^<]*)</title>((?:[^<]|<(?!/svg))*)</svg>'
)
_CAPTIONED = re.compile(
    rf"<figure>\s*{_GRAPH.pattern}\s*<figcaption>([^<]*)</figcaption>\s*</figure>"
)
_SHAPE = re.compile(r"<path ([^>]*)/>|<text ([^>]*)>([^<]*)</text>|<")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')

# Gives a picture and its text alternative.
_Maker = Callable[[re.Match[str]], tuple[Picture, str]]


def inked(html: str) -> tuple[str, dict[str, Picture]]:
    """The page, and the pictures that it now refers to, by URL."""
    pictures: dict[str, Picture] = {}
    fonts: list[Any] = []

    def image(kind: str, make: _Maker, found: re.Match[str]) -> str:
        try:
            picture, alternative = make(found)
        except UnsetError:
            return found[0]
        picture.fonts = fonts
        pictures[url := f"ink:{len(pictures)}"] = picture
        return f'<img class="ink-{kind}" src="{url}" alt="{escape(alternative)}">'

    for kind, pattern, make in (
        ("solved", _SOLVED, _solved),
        ("table", _TABLE, _table),
        ("fraction", setting.FRACTION, _fraction),
        ("figure", _CAPTIONED, _captioned),
        ("graph", _GRAPH, _graph),
    ):
        html = pattern.sub(partial(image, kind, make), html)
    return html, pictures


def _solved(found: re.Match[str]) -> tuple[Picture, str]:
    return Picture(setting.passage(found[1], found[2])), ""  # Solutions are not tagged.


def _table(found: re.Match[str]) -> tuple[Picture, str]:
    """The alternative gives each cell after its column's heading, as a screen reader would."""
    rows = [_CELL.findall(row) for row in (found[1], *found[2].split("</tr><tr>"))]
    ink = setting.table(rows)
    headings, *body = ([_plain(html) for _, html in row] for row in rows)
    told = (zip(headings, row, strict=True) for row in body)
    return Picture(ink), ". ".join("; ".join(f"{h}: {c}" if h else c for h, c in r) for r in told)


def _fraction(found: re.Match[str]) -> tuple[Picture, str]:
    return Picture(setting.fraction(found[1], found[2])), _plain(found[0])


def _plain(html: str) -> str:
    return unescape(re.sub(r"<[^>]*>", "", setting.FRACTION.sub(r"(\1)/(\2)", html)))


def _graph(found: re.Match[str]) -> tuple[Picture, str]:
    svg = dict(_ATTRIBUTE.findall(found[1]))
    em = float(svg["font-size"])
    names, paths = [], []
    for path, text, name in _SHAPE.findall(found[3]):
        shape = dict(_ATTRIBUTE.findall(path or text))
        if path:
            paths.append(pdf_path(shape["d"], shape["fill"], shape.get("stroke-width", "1")))
        elif text:
            ink = words(unescape(name))
            x, y = float(shape["x"]), float(shape["y"]) + float(shape.get("dy", 0))
            names.append((x / em - ink.width / 2, y / em, ink))
        else:
            raise UnsetError
    ink = Ink(float(svg["width"]) / em, 0, float(svg["height"]) / em, placed(names).words)
    return Picture(ink, em, " ".join(paths)), unescape(found[2])


def _captioned(found: re.Match[str]) -> tuple[Picture, str]:
    graph, alternative = _graph(found)
    caption = setting.line(found[4])
    if caption.width > graph.ink.width:
        raise UnsetError
    under = ((graph.ink.width - caption.width) / 2, graph.ink.below + 1.1, caption)
    ink = placed([(0, 0, graph.ink), under])
    return Picture(ink, graph.em, graph.paths), f"{unescape(found[4])}. {alternative}"
