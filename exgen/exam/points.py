"""A question's points, shared among its parts in amounts that print exactly."""

from collections.abc import Sequence
from fractions import Fraction
from math import floor

from exgen.maths.decimals import places

_UNITS = (Fraction(1, 4), Fraction(1, 10), Fraction(1, 20), Fraction(1, 100))


def share_points(total: Fraction, weights: Sequence[Fraction]) -> list[Fraction]:
    """In proportion where two decimals can say so. Otherwise in the roundest unit that keeps each
    part within a fifth of its share, with what is left over going to the later, harder parts.
    """
    exact = [total * weight / sum(weights) for weight in weights]
    if all(places(share) in (0, 1, 2) for share in exact):
        return exact
    for unit in _UNITS:
        if total % unit:
            continue
        shares = [floor(share / unit) * unit for share in exact]
        neediest = sorted(range(len(shares)), key=lambda i: (exact[i] - shares[i], i), reverse=True)
        for index in neediest[: int((total - sum(shares)) / unit)]:
            shares[index] += unit
        if all(abs(share - due) <= due / 5 for share, due in zip(shares, exact, strict=True)):
            return shares
    return exact
