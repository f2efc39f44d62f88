import networkx as nx
import pytest

from exgen.errors import ExgenError
from exgen.maths.dags import dag_text, parse_dag, require_dag
from tests.graphs import random_dags


@pytest.mark.parametrize(
    "text",
    ["A -> B, C -> B", "A->B<-C", "A → B; C → B", "A --> B\r\nC => B,", " B ← A ,, B<-C "],
)
def test_ways_to_write_a_collider(text):
    assert set(parse_dag(text).edges) == {("A", "B"), ("C", "B")}


def test_names_may_hold_spaces_and_hyphens():
    dag = parse_dag("P. Work -> X-ray, Alone")
    assert (list(dag), list(dag.edges)) == (["P. Work", "X-ray", "Alone"], [("P. Work", "X-ray")])


@pytest.mark.parametrize("text", ["A ->", "-> B", "A - B", "A -- B", "A <-> B", "A > B"])
def test_what_is_not_an_arc_is_refused(text):
    with pytest.raises(ExgenError, match="write them like"):
        parse_dag(text)


@pytest.mark.parametrize("text", ["A -> B -> C -> A", "A -> A"])
def test_a_cycle_is_named(text):
    with pytest.raises(ExgenError, match=f"cycle: {text}"):
        parse_dag(text)


def test_text_reads_back():
    for dag in random_dags(50, 8):
        assert nx.utils.graphs_equal(parse_dag(dag_text(dag)), dag)


def test_undirected_graphs_and_unknown_nodes_are_refused():
    with pytest.raises(ExgenError, match="DiGraph"):
        require_dag(nx.Graph([("A", "B")]))
    with pytest.raises(ExgenError, match="did you mean 'Idade'"):
        require_dag(parse_dag("Idade -> B"), ["idade"])
