from itertools import combinations

import networkx as nx
import pytest

from exgen import ExgenError, equivalence_class, markov_equivalent
from exgen.maths.dags import parse_dag
from exgen.maths.equivalence import class_arcs
from tests.graphs import orientations, random_dags, same_independences


@pytest.mark.parametrize(
    ("size", "dags", "classes"),
    [(1, 1, 1), (2, 3, 2), (3, 25, 11), (4, 543, 185), (5, 29281, 8782)],
)
def test_published_counts(size, dags, classes):
    nodes = "ABCDF"[:size]
    seen, found = set(), []
    for dag in orientations(nodes, list(combinations(nodes, 2)), absent=True):
        if frozenset(dag.edges) not in seen:
            found.append(class_arcs(dag))
            seen.update(found[-1])
    assert (len(seen), sum(map(len, found)), len(found)) == (dags, dags, classes)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("P -> R, Q -> R, S -> P, S -> Q", "P -> S, Q -> S, R -> P, R -> Q", False),
        ("A -> B, A -> C, B -> C", "B -> A, C -> A, C -> B", True),
        ("A -> B -> C", "A <- B -> C", True),
        ("A -> B -> C", "A -> B <- C", False),
        ("A -> B -> C", "B -> A -> C", False),
        ("A -> B", "A -> B, C", False),
    ],
)
def test_named_pairs(one, other, expected):
    assert markov_equivalent(parse_dag(one), parse_dag(other)) is expected


def test_the_class_holds_just_the_graphs_with_the_same_independences():
    for dag in random_dags(25, 5, density=0.5):
        members = [set(member.edges) for member in equivalence_class(dag)]
        assert members[0] == set(dag.edges)
        for other in orientations(dag, dag.edges):
            same = same_independences(dag, other)
            assert markov_equivalent(dag, other) == same
            assert members.count(set(other.edges)) == same


def test_a_huge_class_is_refused():
    with pytest.raises(ExgenError, match="too many to list"):
        class_arcs(nx.DiGraph(combinations("ABCDFGHJKLMN", 2)), most=100)
