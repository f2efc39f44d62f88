from fractions import Fraction

import pytest

from exgen.answers.choice import Choice, YesNo
from exgen.answers.rule import UnreadableError

DECISION = Choice(("A", "B"), "A", aliases={"spam": "A", "não spam": "B"})


@pytest.mark.parametrize(
    "typed", ["yes", "Y", "true", "TRUE", "sim", "S", "V", "Verdadeiro", "Sim."]
)
def test_ways_to_say_yes(typed):
    assert YesNo(True).read(typed) is True


@pytest.mark.parametrize("typed", ["no", "N", "não", "NÃO", "nao", "F", "falso", "False"])
def test_ways_to_say_no(typed):
    assert YesNo(True).read(typed) is False


@pytest.mark.parametrize("typed", ["yes or no", "talvez", "0.5", "yes/no"])
def test_a_hedge_needs_a_person(typed):
    with pytest.raises(UnreadableError):
        YesNo(True).read(typed)


def test_a_wrong_verdict_costs_only_when_asked():
    assert YesNo(True).share(False) == 0
    assert YesNo(True, penalty=Fraction(1, 2)).share(False) == Fraction(-1, 2)


@pytest.mark.parametrize("typed", ["B", "b", "(B)", "B)", "opção b", "Nao spam", "B) não spam"])
def test_ways_to_choose(typed):
    assert DECISION.read(typed) == "B"


@pytest.mark.parametrize("typed", ["C", "A, B", "B) spam"])
def test_an_unclear_choice_needs_a_person(typed):
    with pytest.raises(UnreadableError):
        DECISION.read(typed)
