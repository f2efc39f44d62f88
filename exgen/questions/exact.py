"""The bridge to sympy, which computes every key from the expression that the working prints."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy

from exgen.answers.expression import Apply, Expr, Literal, Name
from exgen.maths.decimals import places_for, rounded

KEY_DIGITS = 12

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "neg": operator.neg,
    "abs": abs,
    "max": sympy.Max,
    "min": sympy.Min,
    "factorial": sympy.factorial,
    "binomial": sympy.binomial,
    "exp": sympy.exp,
    "sqrt": sympy.sqrt,
    "ln": sympy.log,
    "log10": lambda x: sympy.log(x, 10),
    "log2": lambda x: sympy.log(x, 2),
}


def to_sympy(expr: Expr) -> Any:
    if isinstance(expr, Literal):
        return sympy.Rational(expr.value.numerator, expr.value.denominator)
    if isinstance(expr, Name):
        return sympy.Symbol(expr.name) if expr.meaning is None else to_sympy(expr.meaning)
    assert isinstance(expr, Apply)
    return _OPERATIONS[expr.operation](*map(to_sympy, expr.operands))


def exact_value(expr: Expr) -> tuple[Fraction, bool]:
    """The value and True; or, where it is irrational, its first KEY_DIGITS digits and False."""
    value = to_sympy(expr)
    if value.is_Rational:
        return Fraction(int(value.p), int(value.q)), True
    near = Fraction(str(value.evalf(2 * KEY_DIGITS)))
    return rounded(near, places_for(near, KEY_DIGITS)), False
