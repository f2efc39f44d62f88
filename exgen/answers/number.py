"""Numbers: fractions, decimals, percentages or plain arithmetic, judged as exact rationals."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from math import floor
from typing import ClassVar, Literal

from msgspec.structs import replace

from exgen.answers.expression import UndefinedError, evaluate, names
from exgen.answers.grammar import names_in, parse
from exgen.answers.rule import Rule, UnreadableError
from exgen.answers.typed import arithmetic, sides
from exgen.maths.decimals import places, places_for, plain, unit

# probability: from 0 to 1, within a relative tolerance or well rounded
# real: the same without the bounds; count: exact; log: within an absolute tolerance
Scale = Literal["probability", "real", "count", "log"]

TOLERANCE = Fraction(1, 200)
DIGITS = 2

# One answer can state several values that agree, as '9/14 = 0.643' does. The last is final.
Values = tuple[Fraction, ...]

_TIMES = re.compile(r"(?<=[\d)%])\s*[xX]\s*(?=[\d(.,])")
_ABOUT = re.compile(r"^(?:approx\w*|aprox\w*|about|cerca de)\.?\s*", re.IGNORECASE)
_LABEL = re.compile(r"(?!ln|exp|sqrt|binomial|log(?:2|10))[(\[\s]*[^\W\d]")
_ONE_GROUP = re.compile(r"-?\s*[1-9]\d{0,2}[.,]\d{3}")


class Number(Rule[Values], frozen=True, tag="number"):
    kind: ClassVar[str] = "number"

    value: Fraction
    formula: str
    scale: Scale = "probability"
    tolerance: Fraction = TOLERANCE
    digits: int = DIGITS
    # False where the value is a long decimal that stands for an irrational number.
    rational: bool = True

    @property
    def answer(self) -> str:
        if self.rational:
            return str(self.value)
        return plain(self.value, max(places_for(self.value, 12), 0))

    @property
    def band(self) -> tuple[Fraction, Fraction]:
        """The ends of the range that is correct however it is rounded."""
        margin = self.tolerance * abs(self.value)
        if self.scale == "probability":
            margin = min(margin, (1 - self.value) / 10)
        elif self.scale != "real":
            margin = self.tolerance if self.scale == "log" else Fraction(0)
        return self.value - margin, self.value + margin

    def accepts(self, value: Fraction) -> bool:
        if value == self.value:
            return True
        if self._is_far_from(value):
            return False
        if self.scale == "probability" and not (0 < value < 1 and 0 < self.value < 1):
            return False
        low, high = self.band
        return low <= value <= high or (value != 0 and self._is_rounding(value))

    def _is_far_from(self, value: Fraction) -> bool:
        """A quick no, in integers: no tolerance and no rounding of both closes such a gap."""
        if self.scale == "log" or self.digits < DIGITS:
            return False
        ours = self.value.numerator * value.denominator
        theirs = value.numerator * self.value.denominator
        gap, one = abs(ours - theirs), value.denominator * self.value.denominator
        return 4 * gap > max(abs(ours), abs(theirs)) and 500 * gap > one

    def roundings(self) -> Iterator[Fraction]:
        """The short decimals that the rule takes for the value, beside those in the band."""
        if self.scale in ("count", "log"):
            return
        fewest, cut = self._fewest_places()
        for decimals in range(fewest, cut + 1):
            step = unit(decimals)
            below = floor(self.value / step) * step
            yield from filter(self.accepts, (below, below + step))

    def _fewest_places(self) -> tuple[int, int]:
        """The fewest decimals that a rounded value may have, and that a cut one may."""
        significant = max(places_for(self.value, self.digits), 0)
        return min(significant, self.digits + 1), max(places_for(self.value, self.digits + 1), 0)

    def _is_rounding(self, value: Fraction) -> bool:
        written = places(value)
        if written is None or self.scale in ("count", "log") or not self.value:
            return False
        fewest, cut = self._fewest_places()
        return abs(value - self.value) <= unit(max(written, fewest)) / 2 or _is_cut(
            value, self.value, max(written, cut)
        )

    def _read(self, typed: str) -> Values:
        values = _read_values(typed, self.scale != "probability")
        if self._lacks_percent_sign(values):
            raise UnreadableError("percent-sign")
        return values

    def _lacks_percent_sign(self, values: Values) -> bool:
        return self.scale == "probability" and values[-1] > 1 and self.accepts(values[-1] / 100)

    def share(self, reading: Values) -> Fraction:
        return Fraction(any(map(self.accepts, reading)))

    def mistake_shown(self, reading: Values, mistakes: Mapping[str, str]) -> str | None:
        shown = [
            (min(abs(typed - value) for typed in reading), order, name)
            for order, (name, text) in enumerate(mistakes.items())
            if self.around(value := Fraction(text)).share(reading)
        ]
        return min(shown)[2] if shown else None

    def accepts_mistake(self, text: str) -> bool:
        if self._is_far_from(value := Fraction(text)):
            return False
        slip = self.around(value)
        if abs(value - self.value) > self._reach() + slip._reach():
            return False
        return self.accepts(value) or any(map(self.accepts, slip.roundings()))

    def _reach(self) -> Fraction:
        """Nothing further than this from the value is accepted."""
        margin = self.tolerance if self.scale == "log" else self.tolerance * abs(self.value)
        return max(margin, unit(self._fewest_places()[0]))

    def around(self, value: Fraction) -> "Number":
        """The same rule for another value, which a mistake can put outside 0 to 1."""
        outside = self.scale == "probability" and not 0 <= value <= 1
        return replace(self, value=value, scale="real" if outside else self.scale)

    @property
    def inputs(self) -> set[str]:
        return set(names_in(self.formula))

    def possible(self, value: Fraction) -> bool:
        """Whether later parts can follow through from this wrong value."""
        if self.scale == "probability":
            return 0 < value < 1
        return value > 0 if self.scale == "count" else value != 0

    def worked_from(self, earlier: Mapping[str, Fraction]) -> Fraction | None:
        """The value that those earlier answers lead to, if they lead to a possible one."""
        try:
            value = evaluate(parse(self.formula), earlier)
        except UndefinedError:
            return None
        return value if self.possible(value) else None

    def follows(self, reading: Values, earlier: Mapping[str, Fraction]) -> bool:
        value = self.worked_from(earlier)
        if value is None or any(value == earlier[name] for name in self.inputs):
            return False  # Copying an earlier answer is no work.
        followed = self.around(value)
        if followed._lacks_percent_sign(reading):
            raise UnreadableError("percent-sign")
        return bool(followed.share(reading))


@lru_cache(maxsize=8192)
def _read_values(typed: str, may_be_thousands: bool) -> Values:
    stated = [_TIMES.sub("*", _ABOUT.sub("", side)) for side in sides(typed)]
    while len(stated) > 1 and _is_label(stated[0]):
        del stated[0]
    if not stated:
        raise UnreadableError("not-arithmetic")
    values = [_value(side) for side in stated]
    if may_be_thousands and _ONE_GROUP.fullmatch(stated[-1]):
        # '1.023' is 1023 to half the world. No mistake is out by exactly 1000, so try both.
        if len(values) == 1:
            return values[0] * 1000, values[0]
        if _agree(values[-2], values[-1] * 1000):
            values[-1] *= 1000
    if not all(_agree(one, other) for one, other in pairwise(values)):
        raise UnreadableError("sides-differ")
    return tuple(values)


def _is_label(side: str) -> bool:
    """Like 'P(S|G)' or 'posterior', and unlike 'maybe 0.75 or x', which hides an answer."""
    outside = re.sub(r"\(.*?\)", "", side)
    if re.search(r"[^\W\d]{2}", outside) and re.search(r"\b\d", outside):
        return False
    return bool(_LABEL.match(side) or re.fullmatch(r"1\s*-\s*[^\W\d].*", side))


def _value(side: str) -> Fraction:
    expr = arithmetic(side)
    if names(expr):
        raise UnreadableError("not-arithmetic")
    try:
        return evaluate(expr)
    except UndefinedError:
        raise UnreadableError("no-value") from None


def _is_cut(short: Fraction, full: Fraction, decimals: int) -> bool:
    return short * full > 0 and 0 <= abs(full) - abs(short) < unit(decimals)


def _agree(one: Fraction, other: Fraction) -> bool:
    """Whether the two are as near as the tolerance, or one is the other rounded or cut."""
    whole = one.denominator == 1 or other.denominator == 1
    if one == other or (not whole and abs(one - other) <= TOLERANCE * abs(one)):
        return True
    return any(
        (decimals := places(short)) is not None
        and short not in (0, 1)
        and (abs(short - full) <= unit(decimals) / 2 or _is_cut(short, full, decimals))
        for short, full in ((one, other), (other, one))
    )
