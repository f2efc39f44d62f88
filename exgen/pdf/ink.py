"""Glyphs and rules at fixed places, which WeasyPrint lays out as one picture.

WeasyPrint's time goes by the number of boxes, and a table, a stacked fraction or a graph is made
of dozens. As ink, each is one. Its text is still text, in the document's own font.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from exgen.html.wording import TEMPLATES


class UnsetError(Exception):
    """Ink cannot set this, so it is left to WeasyPrint."""


@dataclass(frozen=True, slots=True)
class Ink:
    """In ems, from the left end of the baseline, with y downwards."""

    width: float = 0
    above: float = 0
    below: float = 0
    # (x, y, size, text)
    words: tuple[tuple[float, float, float, str], ...] = ()
    # (x, y, width, thickness)
    rules: tuple[tuple[float, float, float, float], ...] = ()


@cache
def _glyphs() -> dict[str, tuple[int, int]]:
    """Each character's glyph id, and its width in thousandths of an em."""
    from fontTools.ttLib import TTFont

    with TTFont(TEMPLATES / "fonts" / "ExgenSerif-Regular.ttf") as font:
        return {
            chr(code): (font.getGlyphID(name), font["hmtx"][name][0])
            for code, name in font.getBestCmap().items()
        }


def words(text: str, size: float = 1) -> Ink:
    glyphs = _glyphs()
    try:
        width = sum(glyphs[character][1] for character in text) * size / 1000
    except KeyError:
        raise UnsetError from None
    return Ink(width, 0.91 * size, 0.29 * size, ((0, 0, size, text),) if text else ())


def rule(width: float, thickness: float) -> Ink:
    return Ink(width, 0, thickness, (), ((0, 0, width, thickness),))


def placed(pieces: Iterable[tuple[float, float, Ink]]) -> Ink:
    """Pieces, each with where its baseline starts, as one."""
    listed = list(pieces)
    return Ink(
        max((x + ink.width for x, _, ink in listed), default=0),
        max((ink.above - y for _, y, ink in listed), default=0),
        max((ink.below + y for _, y, ink in listed), default=0),
        tuple((x + u, y + v, *rest) for x, y, ink in listed for u, v, *rest in ink.words),  # type: ignore[misc]
        tuple((x + u, y + v, *rest) for x, y, ink in listed for u, v, *rest in ink.rules),  # type: ignore[misc]
    )


class Picture:
    """What WeasyPrint needs of an image. `em` is in pixels, or None to follow the text's size.
    `paths` are PDF operators in pixels, drawn under the ink.
    """

    def __init__(
        self, ink: Ink, fonts: list[Any], em: float | None = None, paths: str = ""
    ) -> None:
        self._ink, self._fonts, self._em, self._paths = ink, fonts, em, paths

    def get_intrinsic_size(self, _: float, font_size: float) -> tuple[float, float, float]:
        ink, em = self._ink, self._em or font_size
        height = ink.above + ink.below
        return ink.width * em, height * em, ink.width / height

    def draw(self, stream: Any, width: float, _: float, style: Any) -> None:
        ink, font, glyphs = self._ink, self._font(stream, style), _glyphs()
        em = width / ink.width
        zoom = em / self._em if self._em else 1
        operators = [f"q {zoom:.4f} 0 0 {zoom:.4f} 0 0 cm {self._paths} Q"] if self._paths else []
        operators.append(f"{em:.4f} 0 0 {em:.4f} 0 {ink.above * em:.3f} cm 0 g")
        operators += [f"{x:.3f} {y:.3f} {w:.3f} {h:.3f} re f" for x, y, w, h in ink.rules]
        operators.append(f"BT /{font.hash} 1 Tf")
        for x, y, size, text in ink.words:
            for character in text:
                glyph, font.widths[glyph] = glyphs[character]
                font.to_unicode.setdefault(glyph, character)
            shown = "".join(f"{glyphs[character][0]:04x}" for character in text)
            operators.append(f"{size:.3f} 0 0 {-size:.3f} {x:.3f} {y:.3f} Tm <{shown}> Tj")
        stream.stream.append(" ".join([*operators, "ET"]))

    def _font(self, stream: Any, style: Any) -> Any:
        """The document's regular font. The pictures of one document share the list."""
        from weasyprint.text.line_break import create_layout

        if not self._fonts:
            layout = create_layout("x", style, None, None, 0)
            line, _ = layout.get_first_line()
            self._fonts.append(stream.add_font(line.runs[0].data.item.analysis.font)[0])
        return self._fonts[0]
