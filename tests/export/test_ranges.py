from fractions import Fraction
from random import Random

import pytest

from exgen.answers.number import Number
from exgen.export.ranges import ranges_for
from exgen.maths.decimals import places_for, rounded, unit

MOODLE, CANVAS = 10, 4


def takes(ranges, typed, decimals=MOODLE):
    value = rounded(Fraction(typed) * 10**ranges.shift, decimals)
    return any(low <= value <= high for low, high in ranges.accepted)


@pytest.mark.parametrize("decimals", [MOODLE, CANVAS])
@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        ("9/14", "0.643 0.642 0.64", "0.65 0.6 0.75"),
        ("3/4", "0.75 0.74625 0.75375", "0.746 0.754 0.8"),
        ("18/19", "0.947 0.948 0.95", "0.94 0.9 1"),
        ("1/120", "0.0083 0.008 0.008333", "0.01 0.0082"),
        ("249/250", "0.996", "1 0.99"),
        ("1/25000", "0.00004", "0 0.00005"),
        ("0.999948", "0.999948 0.99995", "1"),
        ("3e-20", "3e-20", "0 4e-20"),
    ],
)
def test_the_verdicts_are_exgens(key, right, wrong, decimals):
    ranges = ranges_for(Number(Fraction(key), ""), {}, decimals)
    assert all(takes(ranges, typed, decimals) for typed in right.split())
    assert not any(takes(ranges, typed, decimals) for typed in wrong.split())


def test_moodle_agrees_with_exgen_on_decimals_near_any_key():
    random = Random(1)
    for _ in range(150):
        key = Fraction(random.randint(1, 998), 999) / 10 ** random.randint(0, 3)
        rule = Number(random.choice([key, 1 - key]), "", digits=random.randint(1, 4))
        ranges = ranges_for(rule, {}, MOODLE)
        for digits in range(1, 6):
            decimals = places_for(rule.value, digits)
            for step in range(-6, 7):
                typed = rounded(rule.value, decimals) + step * unit(decimals)
                assert takes(ranges, typed) == rule.accepts(typed), (rule, typed)


def test_canvas_asks_for_a_multiple_only_where_four_decimals_are_too_few():
    assert ranges_for(Number(Fraction(1, 120), ""), {}, CANVAS).shift == 0
    assert ranges_for(Number(Fraction(1, 12000), ""), {}, CANVAS).shift == 3
    # Canvas would round both the band's end and this mistake to 0.0126.
    rule, mistakes = Number(Fraction("0.0125"), "", digits=4), {"near": Fraction("0.01258")}
    assert ranges_for(rule, {}, CANVAS).shift == 0
    assert ranges_for(rule, mistakes, CANVAS).shift == 3


def test_a_count_is_exact_unless_no_decimal_is():
    assert ranges_for(
        Number(Fraction(1023), "", "count"), {"all": Fraction(1024)}, CANVAS
    ).accepted == ((1023, 1023),)
    third = ranges_for(Number(Fraction(7, 3), "", "count"), {}, CANVAS)
    assert takes(third, "2.33") and takes(third, "2.3333") and not takes(third, "2.34")


def test_a_count_that_floats_cannot_hold_is_not_asked():
    assert (
        ranges_for(Number(Fraction(2**60 - 1), "", "count"), {"all": Fraction(2**60)}, MOODLE)
        is None
    )


def test_each_mistake_has_its_own_feedback():
    near = ranges_for(
        Number(Fraction(1, 5), ""), {"a": Fraction("0.641"), "b": Fraction("0.643")}, MOODLE
    ).mistakes
    assert near["a"][0] <= Fraction("0.64") and near["a"][1] == near["b"][0] == Fraction("0.642")
