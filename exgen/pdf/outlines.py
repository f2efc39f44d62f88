"""An SVG path in black or grey, as PDF operators."""

from collections.abc import Mapping

_Point = tuple[float, float]


def pdf_path(path: Mapping[str, str]) -> str:
    """`path` holds the element's attributes. It is stroked if it has no fill."""
    from fontTools.pens.basePen import BasePen
    from fontTools.svgLib.path import parse_path

    operators: list[str] = []

    def operator(name: str) -> object:
        def write(*points: _Point) -> None:
            operators.extend([*(f"{x:.2f} {y:.2f}" for x, y in points), name])

        return write

    # BasePen turns arcs and quadratic curves into the cubic ones that PDF has.
    pen = BasePen()
    pen._moveTo, pen._lineTo, pen._curveToOne, pen._closePath = map(operator, "mlch")
    parse_path(path["d"], pen)
    if path["fill"] == "none":
        return f"{path.get('stroke-width', 1)} w 0 G {' '.join(operators)} S"
    return f"{int(path['fill'][1] * 2, 16) / 255:.2f} g {' '.join(operators)} f"
