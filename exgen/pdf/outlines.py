"""An SVG path in black or grey, as PDF operators."""

import re
from collections.abc import Callable
from functools import lru_cache


def pdf_path(outline: str, fill: str, stroke_width: str) -> str:
    """It is stroked if its fill is "none"."""
    operators = " ".join(map(_operators, re.findall(".[^M]*", outline)))
    if fill == "none":
        return f"{stroke_width} w 0 G {operators} S"
    return f"{int(fill[1] * 2, 16) / 255:.2f} g {operators} f"


@lru_cache(maxsize=8192)  # Nodes stand on a grid, so graphs share their circles and arrows.
def _operators(stroke: str) -> str:
    from fontTools.pens.basePen import BasePen
    from fontTools.svgLib.path import parse_path

    operators: list[str] = []

    def operator(name: str) -> Callable[..., None]:
        return lambda *points: operators.extend([*(f"{x:.2f} {y:.2f}" for x, y in points), name])

    # BasePen turns arcs and quadratic curves into the cubic ones that PDF has.
    pen = BasePen()
    pen._moveTo, pen._lineTo, pen._curveToOne, pen._closePath = map(operator, "mlch")
    parse_path(stroke, pen)
    return " ".join(operators)
