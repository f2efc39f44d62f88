import random
from itertools import combinations

import networkx as nx
import pytest

from exgen import ExgenError, d_separation, d_separation_of_sets, markov_blanket
from exgen.maths.dags import parse_dag
from exgen.maths.separation import minimal_separator
from tests.graphs import CREDIT, random_dags, separated, subsets


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        ("A -> C -> B", "", False),
        ("A -> C -> B", "C", True),
        ("A <- C -> B", "", False),
        ("A <- C -> B", "C", True),
        ("A -> C <- B", "", True),
        ("A -> C <- B", "C", False),
        ("A -> C <- B, C -> D -> F", "F", False),
        ("A -> C -> B, A -> D -> B", "C", False),
        ("A -> B, C", "C", False),
        ("A, B", "", True),
    ],
)
def test_named_graphs(text, given, expected):
    assert d_separation(parse_dag(text), "A", "B", set(given)).separated is expected


def test_credit():
    dag = parse_dag(CREDIT)
    assert markov_blanket(dag, "Idade") == {"Créditos Anteriores", "Sexo"}
    assert d_separation(dag, "Sexo", "Idade")
    verdict = d_separation(dag, "Sexo", "Idade", given={"Credit Rating"})
    ((junction,),) = (path.junctions for path in verdict.paths)
    assert not verdict
    assert (junction.connection, junction.observed_descendants) == ("collider", ("Credit Rating",))


def test_verdicts_and_paths_agree_with_the_moral_graph():
    dice = random.Random(2)
    for dag in random_dags(300, 10, density=0.3):
        nodes = dice.sample(sorted(dag), len(dag))
        cut = dice.randint(1, 2)
        xs, ys, given = nodes[:cut], nodes[cut:3], nodes[3 : dice.randint(3, len(dag))]
        verdict = d_separation_of_sets(dag, xs, ys, given)
        assert verdict.separated == separated(dag, xs, ys, given)
        assert verdict.separated == all(path.blocked for path in verdict.paths)
        walks = (w for x in xs for w in nx.all_simple_paths(dag.to_undirected(), x, ys))
        direct = [tuple(walk) for walk in walks if {*xs, *ys}.isdisjoint(walk[1:-1])]
        assert sorted(path.nodes for path in verdict.paths) == sorted(direct)


def test_a_minimal_separator_is_found_whenever_one_exists():
    for dag in random_dags(80, 7):
        x, y, _hidden, *allowed = sorted(dag)
        working = [set(s) for s in subsets(allowed) if separated(dag, [x], [y], s)]
        found = minimal_separator(dag, x, y, allowed)
        assert (found in working) if working else (found is None)
        assert not any(other < found for other in working)


def test_the_blanket_is_the_least_set_that_separates_a_node_from_the_rest():
    for dag in random_dags(40, 6):
        node, *rest = sorted(dag)
        least = next(s for s in subsets(rest) if separated(dag, [node], set(rest) - set(s), s))
        assert markov_blanket(dag, node) == set(least)


def test_a_dense_graph_gives_its_verdict_and_refuses_to_list_its_paths():
    verdict = d_separation(nx.DiGraph(combinations(range(40), 2)), 0, 39)
    assert not verdict.separated
    with pytest.raises(ExgenError, match="too many paths"):
        _ = verdict.paths


def test_a_dense_dead_end_and_a_long_chain_are_no_obstacle():
    dag = nx.DiGraph(combinations(range(40), 2))
    nx.add_path(dag, [0, *range(100, 3000)])
    nx.add_path(dag, ["x", 0])
    assert [len(path.nodes) for path in d_separation(dag, "x", 2999).paths] == [2902]


@pytest.mark.parametrize(
    ("y", "given", "message"),
    [("Z", (), "no node 'Z'"), ("A", (), "only one"), ("B", ["B"], "only one"), ("B", "C", "set")],
)
def test_bad_queries_are_refused(y, given, message):
    with pytest.raises(ExgenError, match=message):
        d_separation(parse_dag("A -> C -> B"), "A", y, given)
