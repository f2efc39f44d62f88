import networkx as nx
import pytest

from exgen.errors import ExgenError
from tests.graphs import CREDIT, DIFFICULTIES, assert_no_cue, graph, keys, separated, verdict_key
from tests.support import variants

KIND = "d-separation"


def recompute(givens):
    dag = graph(givens["graph"])
    return {
        f"statement-{number}": verdict_key(separated(dag, s["x"], s["y"], s["given"]))
        for number, s in enumerate(givens["statements"], 1)
    }


@pytest.mark.parametrize("more", ["", "sets = true", "statements = 6", f'graph = "{CREDIT}"'])
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_keys_and_paths(tmp_path, difficulty, more):
    for question, text in variants(tmp_path, KIND, 8, f'difficulty = "{difficulty}"\n{more}'):
        assert keys(question) == recompute(question.givens)
        for name, part in text.parts.items():
            assert part.solution.count("<li>") == len(part.paths) > 0
            assert verdict_key(all(path.blocked for path in part.paths)) == keys(question)[name]


def test_no_cue_beats_chance_and_mistakes_lose_marks(tmp_path):
    cues = []
    for question, _ in variants(tmp_path, KIND, 200):
        skeleton = graph(question.givens["graph"]).to_undirected()
        asked = list(zip(question.parts, question.givens["statements"], strict=True))
        for position, (part, s) in enumerate(asked):
            looks = {
                "position": position,
                "observed": len(s["given"]),
                "apart": nx.shortest_path_length(skeleton, s["x"][0], s["y"][0]),
                "previous": asked[position - 1][0].answer,
            }
            cues += [(cue, part.answer) for cue in looks.items()]
        caught = {name for part in question.parts for name in part.mistakes}
        if any(part.answer == "no" and s["given"] for part, s in asked):
            assert "descendant-overlooked" in caught
        if "yes" in keys(question).values():
            assert "collider-as-chain" in caught
    assert_no_cue(cues)


def test_pinned_queries_come_first_and_the_rest_are_drawn(tmp_path):
    queries = '{x = "Sexo", y = "Idade"}, {x = ["Sexo"], y = "Idade", given = "Credit Rating"}'
    options = f'graph = "{CREDIT}"\nstatements = 3\nqueries = [{queries}]'
    ((question, _),) = variants(tmp_path, KIND, 1, options)
    assert [part.answer for part in question.parts[:2]] == ["yes", "no"]
    assert keys(question) == recompute(question.givens)
    assert len(question.parts) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ('graph = "A -> B -> A"', "graph: the graph has a cycle"),
        ('graph = "A B C"', "no arc"),
        ('graph = "a -> A"', "could be misread"),
        ('graph = "X=1 -> A"', "could be misread"),
        ('graph = "A -> B"', "no statement left"),
        ('queries = [{x = "A", y = "B"}]', "needs a fixed `graph`"),
        ('graph = "A -> B"\nqueries = [{x = "A", y = "Z"}]', "queries: the graph has no node 'Z'"),
        ('graph = "A -> B"\nqueries = [{x = "A", y = "B", given = ["A"]}]', "only one"),
        (
            'graph = "A->B->C->D->F, A->C->F, A->D, B->D, B->F"\nqueries = [{x = "A", y = "F"}]',
            "too many to work by hand",
        ),
    ],
)
def test_bad_pins_are_refused(tmp_path, options, message):
    with pytest.raises(ExgenError, match=message):
        variants(tmp_path, KIND, 1, options)
