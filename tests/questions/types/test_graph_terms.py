from collections import Counter

import networkx as nx
import pytest

from tests.graphs import CREDIT, DIFFICULTIES, assert_no_cue, graph, keys, set_key, verdict_key
from tests.support import marks_by_name, variants

KIND = "graph-terms"


def recompute(givens):
    dag = graph(givens["graph"])
    arcs, (before, middle, after) = list(dag.edges), givens["path"]
    heads = ((before, middle) in arcs) + ((after, middle) in arcs)
    rest = nx.Graph(arc for arc in arcs if list(arc) not in givens["removed_arcs"])
    (closing,) = (
        number
        for number, arc in enumerate(givens["new_arcs"], 1)
        if not nx.is_directed_acyclic_graph(nx.DiGraph([*arcs, arc]))
    )
    return {
        "parents": set_key(a for a, b in arcs if b == givens["parents_of"]),
        "descendants": set_key(nx.transitive_closure(dag).succ[givens["descendants_of"]]),
        "roots": set_key(set(dag) - {b for _, b in arcs}),
        "leaves": set_key(set(dag) - {a for a, _ in arcs}),
        "connection": "213"[heads],
        "singly-connected": verdict_key(not nx.cycle_basis(rest)),
        "cycle": str(closing),
        "order": ", ".join(min(nx.all_topological_sorts(dag))),
    }


@pytest.mark.parametrize("more", ["", f'graph = "{CREDIT}"\nnode = "Sexo"'])
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_keys(tmp_path, difficulty, more):
    for question, _ in variants(tmp_path, KIND, 12, f'difficulty = "{difficulty}"\n{more}'):
        assert keys(question) == recompute(question.givens)


def test_no_guess_beats_chance(tmp_path):
    drawn = [question for question, _ in variants(tmp_path, KIND, 200)]
    for name, options in (("connection", 3), ("cycle", 4)):
        assert max(Counter(keys(q)[name] for q in drawn).values()) < 200 / options + 25
    assert_no_cue((q.givens["graph"].count(">"), keys(q)["singly-connected"]) for q in drawn)
    for question in drawn:
        nodes = sorted(graph(question.givens["graph"]))
        others = set_key(set(nodes) - {question.givens["parents_of"]})
        marks = marks_by_name(question, order=set_key(nodes), parents=others)
        assert marks["order"].points == marks["parents"].points == 0
