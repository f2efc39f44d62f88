"""Formulas in an unknown. Any equivalent formula is right.

Two ratios of polynomials in one unknown that agree at more points than their degrees allow are
the same, so comparing them at that many rational points is exact, and bounded with the degree.
With several unknowns, roots or logarithms, the same points make a false match very unlikely.
"""

import re
from collections.abc import Mapping
from fractions import Fraction
from hashlib import sha256
from typing import ClassVar

from exgen.answers.expression import (
    FUNCTIONS,
    Apply,
    Expr,
    Name,
    UndefinedError,
    evaluate,
    names,
    product,
    source,
    substitute,
    walk,
)
from exgen.answers.grammar import parse
from exgen.answers.rule import Rule, UnreadableError
from exgen.answers.typed import arithmetic, sides

MAX_DEGREE = 40

_ROUNDING_NOISE = Fraction(1, 10**35)


class Formula(Rule[Expr], frozen=True, tag="formula"):
    kind: ClassVar[str] = "formula"

    formula: str
    unknowns: tuple[str, ...]

    @property
    def answer(self) -> str:
        return self.formula

    def _read(self, typed: str) -> Expr:
        stated = sides(typed)
        while len(stated) > 1 and not self._is_formula(stated[0]):
            del stated[0]
        if not stated:
            raise UnreadableError("not-a-formula")
        formulas = [self._formula(side) for side in stated]
        if not all(equivalent(formulas[0], other) for other in formulas):
            raise UnreadableError("sides-differ")
        return formulas[-1]

    def _is_formula(self, side: str) -> bool:
        """False for a name such as 'P(H|E)' or 'f(p)' before the first equals sign."""
        return not re.fullmatch(r"P\s*\(.*\)|[^\W\d]\w*(\s*\([^()\d]*\))?", side)

    def _formula(self, side: str) -> Expr:
        if "x" not in self.unknowns:
            side = re.sub(r"(?<![^\W\d])x(?![^\W\d])", "*", side)
        return substitute(arithmetic(side), self._unknown)

    def _unknown(self, typed: Name) -> Expr:
        """The unknown in either case, or a run of one-letter unknowns such as 'pq'."""
        known = {name.casefold(): name for name in self.unknowns} | {n: n for n in self.unknowns}
        for pieces in ([typed.name], [typed.name.casefold()], list(typed.name)):
            if len(pieces) <= 4 and all(piece in known for piece in pieces):
                return product(Name(known[piece]) for piece in pieces)
        raise UnreadableError("unknown-letter")

    def share(self, reading: Expr) -> Fraction:
        return Fraction(equivalent(reading, parse(self.formula)))

    def mistake_shown(self, reading: Expr, mistakes: Mapping[str, str]) -> str | None:
        return next((n for n, text in mistakes.items() if equivalent(reading, parse(text))), None)


def equivalent(one: Expr, other: Expr) -> bool:
    unknowns = sorted(names(one) | names(other))
    degree = max(_degrees(one - other))
    if degree > MAX_DEGREE:
        raise UnreadableError("too-long")
    exact = all(_is_rational(node) for node in walk(one - other))
    needed = degree + 1 if exact else degree + 8
    # The points depend on the formulas, so that none can be written to fit them.
    salt = source(one - other)
    agreed: set[tuple[Fraction, ...]] = set()
    for attempt in range(3 * needed):
        point = {name: _coordinate(f"{salt} {name} {attempt}") for name in unknowns}
        try:
            gap = abs(evaluate(one, point) - evaluate(other, point))
        except UndefinedError:
            continue
        if gap > (0 if exact else _ROUNDING_NOISE):
            return False
        agreed.add(tuple(point.values()))
        if len(agreed) == needed or not unknowns:
            return True
    raise UnreadableError("no-value")


def _coordinate(label: str) -> Fraction:
    return Fraction(1 + int.from_bytes(sha256(label.encode()).digest()[:2]), 2**16 + 1)


def _is_rational(node: Expr) -> bool:
    if not isinstance(node, Apply):
        return True
    if node.operation == "^":
        return _whole_exponent(node) is not None
    return node.operation not in FUNCTIONS


def _whole_exponent(power: Apply) -> int | None:
    try:
        exponent = evaluate(power.operands[1])
    except UndefinedError:
        return None
    return exponent.numerator if exponent.denominator == 1 else None


def _degrees(expr: Expr) -> tuple[int, int]:
    """Bounds on the degrees of the numerator and the denominator."""
    if not isinstance(expr, Apply):
        return int(isinstance(expr, Name)), 0
    (top, bottom), *rest = map(_degrees, expr.operands)
    other_top, other_bottom = rest[0] if rest else (0, 0)
    if expr.operation == "^" and (exponent := _whole_exponent(expr)) is not None:
        powers = top * abs(exponent), bottom * abs(exponent)
        return powers if exponent >= 0 else powers[::-1]
    if expr.operation == "*":
        return top + other_top, bottom + other_bottom
    if expr.operation == "/":
        return top + other_bottom, bottom + other_top
    return max(top + other_bottom, other_top + bottom), bottom + other_bottom
