from fractions import Fraction

import pytest

from exgen.errors import ExgenError
from tests.support import EXAMS, draw_class, variants


def recompute(givens):
    """By listing the items, as (is positive, shows the evidence)."""
    column = givens["features"][givens["asked"]]
    items = [
        (side == "positive", (n < column[side]) != givens["absent"])
        for side in ("positive", "negative")
        for n in range(givens[side])
    ]

    def share(flags):
        return str(Fraction(sum(flags), len(flags)))

    return {
        "prior": share([h for h, _ in items]),
        "likelihood": share([e for h, e in items if h]),
        "evidence": share([e for _, e in items]),
        "posterior": share([h for h, e in items if e]),
    }


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_keys_follow_from_the_givens(tmp_path, difficulty):
    for question, _ in variants(tmp_path, "bayes-table", 25, f'difficulty = "{difficulty}"'):
        assert {p.name: p.answer for p in question.parts} == recompute(question.givens)


def test_the_twenty_messages():
    table, naive = draw_class(EXAMS / "spam-filter.toml", 1).key.papers[0].questions
    assert table.parts[-1].answer == "3/4"
    assert [part.answer for part in naive.parts] == ["3/20", "1/120", "18/19", "A"]


def test_a_fixed_table_finds_the_story_with_its_features(tmp_path):
    pin = "counts = { classes = [8, 12], features = { fever = [6, 1] } }"
    assert variants(tmp_path, "bayes-table", 1, pin)[0][0].givens["story"] == "clinic"


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ("fre = [6, 2]", "did you mean 'free'"),
        ("free = [0, 0]", "no item"),
        ("free = [9, 2]", "size"),
    ],
)
def test_bad_tables_are_refused(tmp_path, features, message):
    pin = f"counts = {{ classes = [8, 12], features = {{ {features} }} }}"
    with pytest.raises(ExgenError, match=message):
        variants(tmp_path, "bayes-table", 1, pin)
