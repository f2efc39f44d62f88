from fractions import Fraction

import pytest

from exgen.answers.expression import Name, evaluate, number, source


@pytest.mark.parametrize(
    ("value", "text"),
    [(3, "3"), (Fraction(-1, 3), "-(1/3)"), (Fraction(1, 8), "0.125"), (0.1, "0.1")],
)
def test_a_number_prints_as_it_was_meant(value, text):
    assert source(number(value)) == text


def test_the_key_and_a_follow_through_do_not_affect_each_other():
    expr, own = 1 - Name("prior", number(8) / 20), {"prior": Fraction(1, 4)}
    values = [evaluate(expr, earlier) for earlier in (own, None, own, None)]
    assert values == [Fraction(3, 4), Fraction(3, 5)] * 2
