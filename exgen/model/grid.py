"""The columns that a number is bubbled in. They depend on its scale and never on its value."""

import re
from collections.abc import Sequence
from fractions import Fraction
from string import digits

from msgspec import Struct

from exgen.answers.number import Number
from exgen.errors import ExgenError
from exgen.maths.decimals import fixed, places_for, plain, unit
from exgen.model.paper import Paper

POINT, POWER = ".", "e-"

# With more significant digits than this, every number would need the power of ten.
_MOST_DIGITS = 4


class Column(Struct, frozen=True):
    symbols: str = digits
    # The POINT or POWER that is printed before it.
    before: str = ""


class Grid(Struct, frozen=True):
    whole: int
    decimals: int = 0
    signed: bool = False
    # A last column multiplies the number by 1/10, 1/100 and so on.
    power: bool = False

    @property
    def columns(self) -> list[Column]:
        return [
            *[Column("-")] * self.signed,
            *[Column()] * self.whole,
            *(Column(before="" if place else POINT) for place in range(self.decimals)),
            *[Column(before=POWER)] * self.power,
        ]

    def read(self, marked: Sequence[str]) -> str | None:
        """The number with these symbols, one or none a column. None where they make none."""
        if not any(marked):
            return ""
        spaced = "".join(c.before + (m or " ") for c, m in zip(self.columns, marked, strict=True))
        found = re.fullmatch(r"(-?) *(\d*) *(?:\.(\d*) *)?(?:e-(\d| ))?", spaced)
        if not found or not (found[2] or found[3]):
            return None
        sign, whole, decimals, power = (text.strip() for text in found.groups(""))
        if power.strip("0") and not whole.strip("0"):
            return None  # Likelier than 0.6428e-6 is 0.64286, run on into the last column.
        # A last zero keeps 1.023 from being taken for a thousand and twenty-three.
        decimals += "0" * bool(whole.strip("0") and len(decimals) == 3)
        return sign + (whole or "0") + (decimals and POINT + decimals) + (power and POWER + power)

    def spell(self, value: Fraction, power: int = 0) -> list[str] | None:
        """The symbols that come nearest to the value. None where it is too large."""
        whole, _, decimals = fixed(abs(value) * 10**power, self.decimals).partition(POINT)
        if len(whole) > self.whole or (value < 0 and not self.signed):
            return None
        spaced = whole.rjust(self.whole) + decimals.rstrip("0").ljust(self.decimals)
        return [
            *["-" if value < 0 else ""] * self.signed,
            *map(str.strip, spaced),
            *[str(power or "")] * self.power,
        ]

    def right_answer(self, rule: Number) -> list[str] | None:
        """Symbols that earn the marks, as a plain decimal or else in scientific notation."""
        scientific = min(max(places_for(rule.value, 1), 0), 9)
        # No one would think of writing 0.99996 as 9.9996 tenths.
        for power in (0, scientific) if self.power and scientific > 1 else (0,):
            symbols = self.spell(rule.value, power)
            if symbols and (text := self.read(symbols)) and rule.accepts(Fraction(text)):
                return symbols
        return None


ID_GRID = Grid(12)

_GRIDS = {
    "probability": Grid(1, 4, power=True),
    "count": Grid(6, 2),
    "real": Grid(4, 4, signed=True, power=True),
    "log": Grid(6, 3, signed=True),
}


def grid_for(rule: Number) -> Grid | None:
    """None where the marking rule asks for more digits than a grid has, whatever the value."""
    grid = _GRIDS[rule.scale]
    if rule.scale == "log":
        return grid if rule.tolerance >= unit(grid.decimals) / 2 else None
    return grid if rule.scale == "count" or rule.digits <= _MOST_DIGITS else None


def fits_grid(rule: object) -> bool:
    """Whether a right answer can be given on the sheet."""
    if not isinstance(rule, Number) or not (grid := grid_for(rule)):
        return True
    return grid.right_answer(rule) is not None


def require_fit(paper: Paper) -> None:
    for question in paper.questions:
        for part in question.parts:
            if isinstance(part.rule, Number) and not fits_grid(part.rule):
                raise ExgenError(
                    f"question '{question.id}', part '{part.name}': the answer "
                    f"{plain(part.rule.value, 20)} has too many digits for the answer sheet; "
                    "change the question's numbers, leave the part out, or set answer_sheet = false"
                )
