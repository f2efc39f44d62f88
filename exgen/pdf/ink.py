"""Glyphs and rules at fixed places, which WeasyPrint lays out as one picture.

WeasyPrint's time goes by the number of boxes, and a table, a stacked fraction or a graph is made
of dozens. As ink, each is one. Its text is still text, in the document's own font.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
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


@cache
def _glyph_codes() -> dict[int, str]:
    return {ord(character): f"{glyph:04x}" for character, (glyph, _) in _glyphs().items()}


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
        tuple((x + u, y + v, a, b) for x, y, ink in listed for u, v, a, b in ink.words),
        tuple((x + u, y + v, a, b) for x, y, ink in listed for u, v, a, b in ink.rules),
    )


@dataclass
class Picture:
    """What WeasyPrint needs of an image."""

    ink: Ink
    # In pixels, or None to follow the text's size.
    em: float | None = None
    # PDF operators in pixels, drawn under the ink.
    paths: str = ""
    # Holds the document's regular font once it is found. Its pictures share the list.
    fonts: list[Any] = field(default_factory=list)

    def get_intrinsic_size(self, _: float, font_size: float) -> tuple[float, float, float]:
        ink, em = self.ink, self.em or font_size
        height = ink.above + ink.below
        return ink.width * em, height * em, ink.width / height

    def draw(self, stream: Any, width: float, _: float, style: Any) -> None:
        ink, font = self.ink, self._font(stream, style)
        em = width / ink.width
        zoom = em / self.em if self.em else 1
        operators = [f"q {zoom:.4f} 0 0 {zoom:.4f} 0 0 cm {self.paths} Q"] if self.paths else []
        operators.append(f"{em:.4f} 0 0 {em:.4f} 0 {ink.above * em:.3f} cm 0 g")
        operators += [f"{x:.3f} {y:.3f} {w:.3f} {h:.3f} re f" for x, y, w, h in ink.rules]
        operators.append(f"BT /{font.hash} 1 Tf")
        operators += [
            f"{size:.3f} 0 0 {-size:.3f} {x:.3f} {y:.3f} Tm <{text.translate(_glyph_codes())}> Tj"
            for x, y, size, text in ink.words
        ]
        for character in sorted(set("".join(text for *_, text in ink.words))):
            glyph, font.widths[glyph] = _glyphs()[character]
            font.to_unicode.setdefault(glyph, character)
        stream.stream.append(" ".join([*operators, "ET"]))

    def _font(self, stream: Any, style: Any) -> Any:
        from weasyprint.text.line_break import create_layout

        if not self.fonts:
            layout = create_layout("x", style, None, None, 0)
            line, _ = layout.get_first_line()
            self.fonts.append(stream.add_font(line.runs[0].data.item.analysis.font)[0])
        return self.fonts[0]
