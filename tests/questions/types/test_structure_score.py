from collections import Counter
from math import log, prod

import pytest

from exgen.errors import ExgenError
from tests.questions.network_support import DIFFICULTIES, arcs_of, counted, keys, questions
from tests.support import marks_by_name

KIND = "structure-score"


def bic(givens, arcs):
    states, score = givens["states"], 0
    for node in states:
        parents = [a for a, b in arcs if b == node]
        for row in givens["counts"]:
            case = dict(zip(givens["variables"], row["case"], strict=True))
            given = {parent: case[parent] for parent in parents}
            share = counted(givens, {**given, node: case[node]}) / counted(givens, given)
            score += row["count"] * log(share)
        parameters = (len(states[node]) - 1) * prod(len(states[parent]) for parent in parents)
        score -= parameters / 2 * log(counted(givens, {}))
    return score


def recompute(givens):
    arcs, scores = arcs_of(givens["graph"]), {}
    for position, move in enumerate(givens["moves"], 1):
        kind, text = move.split(" ", 1)
        (arc,) = arcs_of(text)
        changed = {arc, arc[::-1]} if kind == "reverse" else {arc}
        scores[f"move_{position}"] = bic(givens, arcs ^ changed)
    scores["score"] = bic(givens, arcs)
    gains = [score - scores["score"] for score in scores.values()]
    best = "ABCDEF"[gains.index(max(gains)) if max(gains) > 1e-6 else len(gains) - 1]
    return {**{name: pytest.approx(s, abs=1e-6) for name, s in scores.items()}, "best": best}


@pytest.mark.parametrize(
    "options",
    [
        *(f'difficulty = "{difficulty}"' for difficulty in DIFFICULTIES),
        'data = "coronary"',
        'graph = "A -> B -> C, B -> D"',
        'graph = "A -> B -> C"\nmoves = ["reverse A -> B", "add C <- A"]',
    ],
)
def test_keys_agree_with_floats(tmp_path, options):
    for question in questions(tmp_path, KIND, options, 6):
        assert keys(question) == recompute(question.givens)


def test_no_option_wins_more_often_whatever_the_shape(tmp_path):
    def is_collider(question):
        return len({child for _, child in arcs_of(question.givens["graph"])}) == 1

    wins = Counter((is_collider(q), keys(q)["best"]) for q in questions(tmp_path, KIND, "", 160))
    assert len(wins) == 8
    assert all(9 <= count <= 33 for count in wins.values())


def test_the_coronary_scores(tmp_path):
    graph = "S -> W, S -> B, S -> M, S -> L, W -> M, B -> M, M -> L, M -> F"
    options = f'data = "coronary"\ncases = "all"\ngraph = "{graph}"\nmoves = ["drop M -> F"]'
    (question,) = questions(tmp_path, KIND, options, 1)
    found = keys(question)
    assert [round(float(found[name]), 4) for name in ("score", "move_1")] == [
        -6721.0108,
        -6723.3144,
    ]
    assert found["best"] == "B"

    typed = {"score": "-6721,1", "move_1": "-6720", "best": "A"}
    verdicts = [mark.verdict for mark in marks_by_name(question, **typed).values()]
    assert verdicts == ["correct", "wrong", "follow-through"]


@pytest.mark.parametrize("move", ["add C -> A", "drop A -> C", "flip A -> B", "add A -> B"])
def test_an_illegal_move_is_refused(tmp_path, move):
    with pytest.raises(ExgenError, match=f"'{move}' is not a move"):
        questions(tmp_path, KIND, f'graph = "A -> B -> C"\nmoves = ["{move}"]', 1)
