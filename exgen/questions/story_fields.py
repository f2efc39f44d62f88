"""Fields that stories of every kind share."""

from fractions import Fraction
from typing import Annotated

from pydantic import AfterValidator

from exgen.readers.settings import Exact


def _symbol(symbol: str) -> str:
    if symbol == "P" or not symbol.strip():
        raise ValueError("give a letter other than P, which stands for probability")
    return symbol


def _range(ends: tuple[Fraction, Fraction]) -> tuple[Fraction, Fraction]:
    if not 0 <= ends[0] <= ends[1] <= 1:
        raise ValueError("give [low, high], both from 0 to 1")
    return ends


# An event's or a variable's letter. It is the same in every language, so the answers are too.
Symbol = Annotated[str, AfterValidator(_symbol)]
# The plausible values of a probability.
Range = Annotated[tuple[Exact, Exact], AfterValidator(_range)]
