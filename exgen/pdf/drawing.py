"""Shapes and short labels as PDF operators, in millimetres from the top left.

An answer sheet has a thousand bubbles, which would take WeasyPrint over half a second.
"""

import re
from functools import cache, partialmethod
from typing import Any

import segno
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont
from pikepdf import Name, Page, Pdf

from exgen.html.wording import TEMPLATES
from exgen.model.sheet import Box

_POINTS_A_MM = 72 / 25.4

_GLYPH = re.compile(r"/G(\d+) Do")


def draw(pdf: Pdf, page: Page, operators: str, x: float, y: float) -> None:
    """Put a drawing on the page with its origin at (x, y). Screen readers pass over it."""
    for code in sorted(set(_GLYPH.findall(operators))):
        outline = pdf.make_stream(
            _outline(chr(int(code))), Subtype=Name.Form, BBox=[-500, -500, 1500, 1500]
        )
        page.add_resource(outline, Name.XObject, Name(f"/G{code}"))
    top = float(page.mediabox[3]) - y * _POINTS_A_MM
    origin = f"{_POINTS_A_MM:.5f} 0 0 {-_POINTS_A_MM:.5f} {x * _POINTS_A_MM:.2f} {top:.2f} cm"
    page.contents_add(b"q\n", prepend=True)
    page.contents_add(f"\nQ /Artifact BMC q {origin}\n{operators}\nQ EMC\n".encode())


def moved(operators: str, x: float, y: float) -> str:
    return f"q 1 0 0 1 {x:.2f} {y:.2f} cm {operators} Q\n"


def rectangle(box: Box) -> str:
    return f"{box.x:.3f} {box.y:.3f} {box.width:.3f} {box.height:.3f} re "


def circle(x: float, y: float, radius: float) -> str:
    r, k = f"{radius:.2f}", f"{radius * 0.5523:.2f}"  # k makes a Bézier curve nearest to an arc.
    arcs = (
        f"{r} 0 m {r} {k} {k} {r} 0 {r} c -{k} {r} -{r} {k} -{r} 0 c "
        f"-{r} -{k} -{k} -{r} 0 -{r} c {k} -{r} {r} -{k} {r} 0 c s"
    )
    return moved(arcs, x, y)


def qr_code(text: str, box: Box) -> str:
    # Choosing the best of the eight masks would take longer than the rest of the sheet.
    matrix = segno.make_qr(text, error="Q", mask=2).matrix
    runs = "".join(
        f"{run.start()} {y} {len(run[0])} 1 re "
        for y, row in enumerate(matrix)
        for run in re.finditer(b"\x01+", bytes(row))
    )
    module = box.width / len(matrix)
    return moved(f"{module:.4f} 0 0 {module:.4f} 0 0 cm {runs}f", box.x, box.y)


def can_letter(text: str) -> bool:
    return all(ord(character) in _font().getBestCmap() for character in text)


def lettering(
    text: str, x: float, baseline: float, size: float, room: float, *, centred: bool = False
) -> str:
    """Text of that size in millimetres, or smaller if it would be wider than the room."""
    advances = [_glyph(character).width for character in text]
    scale = min(size / _font()["head"].unitsPerEm, room / max(sum(advances), 1))
    glyphs = "".join(
        f"/G{ord(character)} Do 1 0 0 1 {advance} 0 cm "
        for character, advance in zip(text, advances, strict=True)
    )
    left = x - centred * scale * sum(advances) / 2
    return f"q {scale:.5f} 0 0 {-scale:.5f} {left:.2f} {baseline:.2f} cm {glyphs}Q\n"


@cache
def _font() -> Any:
    return TTFont(TEMPLATES / "fonts" / "ExgenSerif-Regular.ttf")


@cache
def _glyph(character: str) -> Any:
    return _font().getGlyphSet()[_font().getBestCmap()[ord(character)]]


@cache
def _outline(character: str) -> bytes:
    pen = _OperatorPen(_font().getGlyphSet())
    _glyph(character).draw(pen)
    return f"{pen.operators}f".encode() if pen.operators else b""


class _OperatorPen(BasePen):  # type: ignore[misc]
    operators = ""

    def _add(self, operator: str, *points: tuple[float, float]) -> None:
        self.operators += "".join(f"{x:.0f} {y:.0f} " for x, y in points) + f"{operator} "

    _moveTo = partialmethod(_add, "m")  # noqa: N815 (fontTools names these)
    _lineTo = partialmethod(_add, "l")  # noqa: N815
    _curveToOne = partialmethod(_add, "c")  # noqa: N815
