from fractions import Fraction
from itertools import product
from math import gamma, prod

import pytest

from exgen.errors import ExgenError
from tests.support import marks_by_name, variants

OPTIONAL = 'parts = ["multinomial", "normaliser", "conjugacy"]'


def recompute(givens):
    prior, counts = [Fraction(alpha) for alpha in givens["prior"]], givens["counts"]
    after = [alpha + n for alpha, n in zip(prior, counts, strict=True)]
    asked, last = [i - 1 for i in givens["asked"]], givens["exponent_asked"] - 1
    theta, batch = [Fraction(p) for p in givens["theta"]], givens["batch"]
    orders = product(range(len(batch)), repeat=sum(batch))
    fitting = [o for o in orders if all(o.count(i) == n for i, n in enumerate(batch))]
    keys = {
        **{f"alpha{i}": alpha for i, alpha in enumerate(after, 1)},
        "mean": sum(after[i] for i in asked) / sum(after),
        "maximum_likelihood": Fraction(sum(counts[i] for i in asked), sum(counts)),
        "multinomial": sum(prod(theta[i] for i in order) for order in fitting),
        "normaliser": round(gamma(sum(prior)) / prod(map(gamma, prior))),
        "conjugacy": after[last] - 1 + batch[last],
    }
    return {name: str(value) for name, value in keys.items()}


@pytest.mark.parametrize(
    "options", ['difficulty = "easy"', 'difficulty = "hard"', "counts = [0, 3, 9]", OPTIONAL]
)
def test_keys_follow_from_the_givens(tmp_path, options):
    for question, _ in variants(tmp_path, "dirichlet", 12, options):
        assert {p.name: p.answer for p in question.parts}.items() <= recompute(
            question.givens
        ).items()


def test_the_mean_follows_the_students_own_parameters(tmp_path):
    question, _ = variants(tmp_path, "dirichlet", 1, "prior = [0.5, 2]\ncounts = [7, 3]")[0]
    assert [part.answer for part in question.parts] == ["15/2", "5", "3/5", "7/10"]
    marks = marks_by_name(question, alpha1="6.5", alpha2="4", mean="6.5/10.5")
    assert (marks["alpha1"].mistake, marks["mean"].verdict) == ("exponent", "follow-through")


@pytest.mark.parametrize(
    ("options", "message"),
    [("prior = [0, 1]", "above zero"), ("prior = [1, 1]\ncounts = [1, 2, 3]", "must agree")],
)
def test_bad_pins_are_refused(tmp_path, options, message):
    with pytest.raises(ExgenError, match=message):
        variants(tmp_path, "dirichlet", 1, options)
