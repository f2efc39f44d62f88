"""Estimates of P(asked | evidence) from samples.

Rejection sampling draws every variable and keeps the samples that agree with the evidence.
Likelihood weighting fixes the evidence, draws the rest, and weighs each sample by how likely the
evidence is in it.
"""

from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import accumulate
from math import prod

from exgen.maths.elimination import Event
from exgen.maths.network import Network


def sample(network: Network, uniform: Callable[[], float], fixed: Event) -> dict[str, str]:
    """One state for each node, parents first. `uniform` gives numbers from 0 up to 1."""
    drawn: dict[str, str] = {}
    for node in network.tables:
        ends = list(accumulate(map(float, network.row(node, drawn)[:-1])))
        drawn[node] = fixed.get(node) or network.states[node][bisect(ends, uniform())]
    return drawn


def agreeing(samples: Iterable[Event], event: Event) -> list[Event]:
    return [one for one in samples if event.items() <= one.items()]


def weight(network: Network, one: Event, evidence: Event) -> Fraction:
    return prod((network.entry(node, one) for node in evidence), start=Fraction(1))


def rejection_estimate(samples: Sequence[Event], asked: Event, evidence: Event) -> Fraction | None:
    """None where no sample is kept."""
    kept = agreeing(samples, evidence)
    return Fraction(len(agreeing(kept, asked)), len(kept)) if kept else None


def weighted_estimate(
    network: Network, samples: Sequence[Event], asked: Event, evidence: Event
) -> Fraction | None:
    """None where no sample has any weight."""
    whole = sum(weight(network, one, evidence) for one in samples)
    part = sum(weight(network, one, evidence) for one in agreeing(samples, asked))
    return Fraction(part, whole) if whole else None
