from fractions import Fraction

import pytest

from exgen.errors import ExgenError
from tests.support import marks_by_name, variants


def recompute(givens):
    """With events as sets of the table's cells."""
    weight = {(i, j): Fraction(givens["table"][i][j]) for i in (0, 1) for j in (0, 1)}
    assert sum(weight.values()) == 1
    a = {cell for cell in weight if cell[0] == givens["row"]}
    b = {cell for cell in weight if cell[1] == givens["column"]}

    def chance(event):
        return sum(weight[cell] for cell in event)

    return {
        "missing": str(weight[tuple(givens["missing"])]),
        "marginal": str(chance(a)),
        "union": str(chance(a | b)),
        "conditional": str(chance(a & b) / chance(b)),
        "chain": str(chance(a & b) * Fraction(givens["third_given_both"])),
        "independent": "yes" if chance(a & b) == chance(a) * chance(b) else "no",
    }


def test_keys_follow_from_the_givens_and_independence_is_even(tmp_path):
    verdicts = []
    for difficulty, count in (("easy", 20), ("medium", 20), ("hard", 200)):
        drawn = variants(tmp_path, "probability-rules", count, f'difficulty = "{difficulty}"')
        for question, _ in drawn:
            assert {p.name: p.answer for p in question.parts} == recompute(question.givens)
            verdicts.append(question.parts[-1].answer)
    assert 95 < verdicts.count("yes") < 145


def test_near_independence_is_not_independence(tmp_path):
    pin = 'difficulty = "easy"\ntable = [[0.1201, 0.1799], [0.2799, 0.4201]]'
    question, _ = variants(tmp_path, "probability-rules", 1, pin)[0]
    marks = marks_by_name(question, marginal="0.3", conditional="0.30025", independent="yes")
    assert marks["independent"].verdict == "wrong"


def test_a_table_must_add_up(tmp_path):
    with pytest.raises(ExgenError, match="not to 1"):
        variants(tmp_path, "probability-rules", 1, "table = [[0.1, 0.2], [0.3, 0.3]]")
