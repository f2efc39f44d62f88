import random
from fractions import Fraction
from itertools import combinations, product

import pytest
import sympy

import exgen
from exgen.errors import ExgenError
from exgen.maths.elimination import events
from exgen.maths.network import YES_NO, Network, Table
from exgen.maths.sampling import agreeing, sample
from tests.support import ROOT

BURGLARY = exgen.read_network(ROOT / "banks/networks/burglary.toml")
SPRINKLER = exgen.read_network(ROOT / "banks/networks/sprinkler.toml")


def random_network(rng, size):
    states = {f"X{i}": ("a", "b", "c")[: rng.randint(2, 3)] for i in range(size)}
    tables = {}
    for position, node in enumerate(states):
        parents = tuple(other for other in list(states)[:position] if rng.random() < 0.5)
        rows = {}
        for key in product(*(states[parent] for parent in parents)):
            weights = [rng.randint(1, 9) for _ in states[node]]
            rows[key] = tuple(Fraction(weight, sum(weights)) for weight in weights)
        tables[node] = Table(parents, rows)
    return Network(states, tables)


def test_burglary_given_both_calls():
    found = BURGLARY.posterior("B", {"J": "yes", "M": "yes"})
    assert found["yes"] == sympy.Rational(592242590, 2084100239)
    assert all(isinstance(value, sympy.Rational) for value in found.values())


@pytest.mark.parametrize("seed", range(25))
def test_elimination_agrees_with_the_full_joint(seed):
    rng = random.Random(seed)
    network = random_network(rng, 5)
    target = rng.choice(list(network.states))
    observed = rng.sample(list(network.states), rng.randint(0, 3))
    evidence = {node: rng.choice(network.states[node]) for node in observed}
    sums = dict.fromkeys(network.states[target], 0)
    for world in events(network.states, network.states):
        if evidence.items() <= world.items():
            sums[world[target]] += network.joint(world)
    expected = {state: part / sum(sums.values()) for state, part in sums.items()}
    assert network.distribution(target, evidence) == expected


@pytest.mark.parametrize(
    ("target", "evidence", "message"),
    [
        ("C", {"W": "yes", "S": "no", "R": "no"}, "W = yes, S = no, R = no is impossible"),
        ("X", {}, "no variable 'X'"),
        ("C", {"W": True}, "'W' has no state True"),
    ],
)
def test_bad_queries_are_refused(target, evidence, message):
    with pytest.raises(ExgenError, match=message):
        SPRINKLER.posterior(target, evidence)


def test_a_query_past_the_limit_is_refused():
    half = (Fraction(1, 2),) * 2
    roots = {f"R{i}": Table((), {(): half}) for i in range(20)}
    rows = dict.fromkeys(product(YES_NO, YES_NO), half)
    leaves = {f"{a}{b}": Table((a, b), rows) for a, b in combinations(roots, 2)}
    network = Network(dict.fromkeys(roots | leaves, YES_NO), roots | leaves)
    with pytest.raises(ExgenError, match="over 200,000 products"):
        network.posterior("R0", dict.fromkeys(leaves, "yes"))


def test_both_estimates_approach_the_exact_value():
    uniform, asked, evidence = random.Random(1).random, {"R": "yes"}, {"W": "yes"}
    exact = SPRINKLER.distribution("R", evidence)["yes"]
    plain = [sample(SPRINKLER, uniform, {}) for _ in range(3000)]
    fixed = [sample(SPRINKLER, uniform, evidence) for _ in range(3000)]
    kept = agreeing(plain, evidence)
    assert abs(len(agreeing(kept, asked)) / len(kept) - exact) < 0.03
    part, whole = (
        sum(SPRINKLER.entry("W", s) for s in some) for some in (agreeing(fixed, asked), fixed)
    )
    assert abs(part / whole - exact) < 0.03
