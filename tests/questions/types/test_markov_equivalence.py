import re

import pytest

from exgen.errors import ExgenError
from tests.graphs import (
    CREDIT,
    DIFFICULTIES,
    assert_no_cue,
    graph,
    keys,
    same_independences,
    verdict_key,
)
from tests.support import variants

KIND = "markov-equivalence"


def recompute(givens):
    return {
        f"candidate-{number}": verdict_key(same_independences(graph(givens["graph"]), graph(text)))
        for number, text in enumerate(givens["candidates"], 1)
    }


@pytest.mark.parametrize("more", ["", f'graph = "{CREDIT}"', 'graph = "A -> B -> C"'])
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_keys_and_shared_positions(tmp_path, difficulty, more):
    for question, text in variants(tmp_path, KIND, 10, f'difficulty = "{difficulty}"\n{more}'):
        assert keys(question) == recompute(question.givens)
        assert len({question.givens["graph"], *question.givens["candidates"]}) == 4
        nodes = re.findall(r"<text [^>]*>", text.statement)
        assert nodes == nodes[: len(nodes) // 4] * 4


def test_no_cue_beats_chance_and_mistakes_lose_marks(tmp_path):
    cues = []
    for question, _ in variants(tmp_path, KIND, 200):
        arcs, parts = graph(question.givens["graph"]).edges, question.parts
        for position, text in enumerate(question.givens["candidates"]):
            looks = {
                "position": position,
                "arcs": len(graph(text).edges),
                "changes": len(graph(text).edges - arcs),
                "previous": parts[position - 1].answer,
            }
            cues += [(cue, parts[position].answer) for cue in looks.items()]
        caught, answers = {m for part in parts for m in part.mistakes}, [p.answer for p in parts]
        assert ("shielded-counted" in caught) == ("yes" in answers)
        assert len(caught & {"skeleton-only", "skeleton-ignored"}) == min(answers.count("no"), 2)
    assert_no_cue(cues)


def test_pinned_candidates_and_fewer_parts(tmp_path):
    pins = 'graph = "A -> B -> C"\ncandidates = ["C -> B -> A", "A -> B"]\n'
    ((question, text),) = variants(
        tmp_path, KIND, 1, pins + 'parts = ["candidate-1", "candidate-2"]'
    )
    assert keys(question) == {"candidate-1": "yes", "candidate-2": "no"}
    assert text.statement.count("<svg") == 3


def test_a_candidate_with_another_node_is_refused(tmp_path):
    with pytest.raises(ExgenError, match="candidates: the graph has no node 'Z'"):
        variants(tmp_path, KIND, 1, 'graph = "A -> B"\ncandidates = ["A -> Z"]')
