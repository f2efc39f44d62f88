import pytest

from tests.graphs import CREDIT, DIFFICULTIES, graph, keys, separated, set_key, subsets
from tests.support import marks_by_name, variants

KIND = "separating-set"


def allowed(dag, pair):
    return set(dag) - {pair["x"], pair["y"], *pair["hidden"]}


def recompute(givens):
    """Every right answer to each part."""
    dag = graph(givens["graph"])
    return {
        f"pair-{number}": {
            set_key(given)
            for given in subsets(allowed(dag, pair))
            if separated(dag, [pair["x"]], [pair["y"]], given)
        }
        or {"impossible"}
        for number, pair in enumerate(givens["pairs"], 1)
    }


@pytest.mark.parametrize("more", ["", f'graph = "{CREDIT}"'])
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_every_separator_is_right_and_nothing_else(tmp_path, difficulty, more):
    for question, text in variants(tmp_path, KIND, 8, f'difficulty = "{difficulty}"\n{more}'):
        right, dag = recompute(question.givens), graph(question.givens["graph"])
        for name, key in keys(question).items():
            assert key in right[name]
            assert all(path.blocked for path in text.parts[name].paths) == (key != "impossible")
        for typed in map(set_key, subsets(allowed(dag, question.givens["pairs"][0]))):
            mark = marks_by_name(question, **{"pair-1": typed})["pair-1"]
            assert (mark.verdict == "correct") == (typed in right["pair-1"])


def test_fixed_guesses_rarely_pay(tmp_path):
    parts = [part for question, _ in variants(tmp_path, KIND, 100) for part in question.parts]
    for guess in ("{}", "impossible"):
        assert 15 < sum(part.answer == guess for part in parts) < 55
    assert not any(part.rule.accepts_mistake(set_key(part.rule.options)) for part in parts)


def test_pinned_pairs(tmp_path):
    pairs = '{x = "S", y = "T"}, {x = "S", y = "C", hidden = ["A"]}, {x = "S", y = "A"}'
    options = f'graph = "S -> A -> C -> T, S -> B -> C"\nqueries = [{pairs}]'
    ((question, _),) = variants(tmp_path, KIND, 1, options)
    for typed in ("C", "A, B"):
        assert marks_by_name(question, **{"pair-1": typed})["pair-1"].verdict == "correct"
    assert [part.answer for part in question.parts[1:]] == ["impossible"] * 2
