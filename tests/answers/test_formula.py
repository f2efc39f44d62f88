import pytest

from exgen.answers.formula import Formula
from exgen.answers.rule import UnreadableError

POSTERIOR = Formula("0.8*p/(0.8*p + 0.1*(1 - p))", ("p",))


@pytest.mark.parametrize(
    "typed",
    [
        "8p/(7p+1)",
        "0,8p / (0,8p + 0,1(1−p))",
        "P(H|E) = 8*p/(1+7*p)",
        "1/(1 + (1-p)/(8p))",
        "8p²/(7p^2+p)",
        "0.8 x P/(0.7P+0.1)",
        "0.8p/(0.8p+0.1(1-p)) = 8p/(7p+1)",
    ],
)
def test_any_equivalent_formula_is_right(typed):
    assert POSTERIOR.share(POSTERIOR.read(typed)) == 1


@pytest.mark.parametrize("typed", ["0.8p", "8p/(7p+1) + 1e-30", "0.5", "p", "8p/(7p+1)+p^15/10^50"])
def test_any_other_is_wrong(typed):
    assert POSTERIOR.share(POSTERIOR.read(typed)) == 0


@pytest.mark.parametrize("typed", ["8q/(7q+1)", "1/2p", "p^999", "1/(p-p)", "0.8p = 8p/(7p+1)"])
def test_an_unclear_formula_needs_a_person(typed):
    with pytest.raises(UnreadableError):
        POSTERIOR.share(POSTERIOR.read(typed))
