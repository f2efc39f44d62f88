from math import prod

import pytest

from exgen.errors import ExgenError
from tests.questions.network_support import (
    DIFFICULTIES,
    arcs_of,
    entry,
    keys,
    posterior,
    questions,
    worlds,
)

KIND = "variable-elimination"
BURGLARY = 'network = "networks/burglary.toml"\nquery = "B | J, M"\n'


def recompute(givens):
    """A step's factor is the sum, over the variables joined to it so far, of their tables."""
    states, query, order = givens["states"], givens["query"], givens["order"]
    used = [query["target"], *query["evidence"], *order]
    family = {node: {node, *givens["tables"][node]["parents"]} for node in used}

    def factor(step):
        summed = {order[step]}
        for _ in order:
            nodes = [node for node in used if family[node] & summed]
            variables = set().union(*(family[node] for node in nodes))
            summed = variables & set(order[: step + 1])
        rest = {**givens["at"], **query["evidence"]}
        terms = worlds({variable: states[variable] for variable in summed})
        value = sum(prod(entry(givens, node, rest | term) for node in nodes) for term in terms)
        return ", ".join(sorted(variables - summed - set(query["evidence"]))) or "{}", value

    scope, first = factor(0)
    last = {"last_factor": factor(len(order) - 1)[1]} if len(order) > 1 else {}
    return {"scope": scope, "first_factor": first, **last, "posterior": posterior(givens)}


@pytest.mark.parametrize(
    "options",
    [
        *(f'difficulty = "{difficulty}"' for difficulty in DIFFICULTIES),
        'reasoning = "explaining-away"',
        *(f'nodes = {nodes}\ndifficulty = "hard"' for nodes in (4, 5)),
        'graph = "A -> B -> D, A -> C -> D"',
        'graph = "A -> B -> C"\nquery = "A | C"',
        'graph = "A -> B -> C, C -> F, B -> D"\nquery = "A | F"',
        BURGLARY + 'order = ["Q", "A"]',
    ],
)
def test_keys_agree_with_brute_force(tmp_path, options):
    for question in questions(tmp_path, KIND, options, 8):
        assert keys(question) == recompute(question.givens)


def test_the_order_does_not_give_away_the_first_factor(tmp_path):
    drawn = questions(tmp_path, KIND, 'difficulty = "easy"\nparts = ["scope"]', 100)
    hits = sum(q.givens["order"][1] in keys(q)["scope"] for q in drawn)
    assert 35 <= hits <= 65
    assert len({frozenset(arcs_of(q.givens["graph"])) for q in drawn}) > 25


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (BURGLARY + 'order = ["A"]', "order: list each of A, Q once"),
        ('order = ["A"]', "an order needs a query"),
        ('graph = "A -> B"\nquery = "A | B"', "no variable to eliminate"),
    ],
)
def test_bad_pins_are_refused(tmp_path, options, message):
    with pytest.raises(ExgenError, match=message):
        questions(tmp_path, KIND, options, 1)


def test_the_last_factor_follows_from_the_first(tmp_path):
    options = 'graph = "A -> B -> C -> D"\nquery = "A | D"\norder = ["C", "B"]'
    (question,) = questions(tmp_path, KIND, options, 1)
    last = question.parts[2].rule
    assert last.inputs == {"first_factor"}
    assert last.worked_from({"first_factor": keys(question)["first_factor"]}) == last.value
