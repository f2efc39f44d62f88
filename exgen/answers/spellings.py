"""Text that means one number to a calculator and another to some people who write it."""

import re
from collections.abc import Callable
from fractions import Fraction

# The text in plain arithmetic under the other meaning, and whether that is the likelier one.
Respelling = tuple[str, bool]

# Each is worked out, and every doubtful sign doubles their number.
MAX_SPELLINGS = 8

_RECURRING = re.compile(r"(?<![\d.,])(\d+)([.,])(\d*)\((\d+)\)")
_RAISED_POINT = re.compile(r"(?<![\d.,·⋅∙])(\d+)[·⋅∙](\d+)(?![\d·⋅∙^⁻]|[.,]\d)")
_POINT_TIMES_TEN = re.compile(r"(?<![\d.,])([1-9]\d*(?:[.,]\d+)?)\.10(?=\s*(?:\^|\*\*)|[⁻⁰¹²³⁴-⁹])")
_NEGATIVE_POWER = re.compile(r"\.10\s*(?:(?:\^|\*\*)[\s(]*[-−–]|⁻)")
_FLAT_POWER = re.compile(r"(?<=[xX×*·⋅])(\s*10)[-−–](\d{1,2})(?![\d.,])")
_GROUPS = {
    sign: re.compile(rf"(?<![\d.,])([1-9]\d{{0,2}})[{sign}](\d{{3}})(?![\deE]|[.,]\d|\s*%)")
    for sign in ".,"
}


def spellings(typed: str) -> list[str]:
    """Each thing that the text may mean, the likeliest first."""
    ranked = [(0, typed)]
    for respell in _RESPELLINGS:
        for position, (doubts, text) in enumerate(ranked[:]):
            other, likelier = respell(text)
            if other != text:
                ranked[position] = (doubts + likelier, text)
                ranked.append((doubts + (not likelier), other))
    return [text for _, text in sorted(ranked)[:MAX_SPELLINGS]]


def _recurring(text: str) -> Respelling:
    """0,1(6) is 1/6 in Portuguese schools, while 0.1(6) is as likely a product."""

    def fraction(found: re.Match[str]) -> str:
        whole, _, fixed, period = found.groups()
        tail = Fraction(int(period), 10 ** len(period) - 1)
        return f"({(int(whole + fixed) + tail) / 10 ** len(fixed)})"

    likelier = any(sign == "," or not fixed for _, sign, fixed, _ in _RECURRING.findall(text))
    return _RECURRING.sub(fraction, text), likelier


def _raised_point(text: str) -> Respelling:
    """0·643 is a British decimal: nobody multiplies by a zero."""
    likelier = any(whole == "0" for whole, _ in _RAISED_POINT.findall(text))
    return _RAISED_POINT.sub(r"\1.\2", text), likelier


def _point_as_times(text: str) -> Respelling:
    """4.10^-5 is 4×10^-5, sooner than a power of 4.10."""
    return _POINT_TIMES_TEN.sub(r"\1*10", text), bool(_NEGATIVE_POWER.search(text))


def _flat_power(text: str) -> Respelling:
    """4×10-5 is what pasting leaves of a raised exponent."""
    return _FLAT_POWER.sub(r"\1^-\2", text), False


def _thousands(sign: str) -> Callable[[str], Respelling]:
    """1/25.000 groups its digits, unless the same sign makes decimals beside it."""
    group = _GROUPS[sign]

    def respell(text: str) -> Respelling:
        if not (groups := group.findall(text)):
            return text, False
        sides = re.split("([=≈≃≅~])", text)
        joined = (group.sub(r"\1\2", side) for side in sides)
        other = "".join(
            side if re.search(rf"[{sign}]\d", whole) else whole
            for side, whole in zip(sides, joined, strict=True)
        )
        return other, any(digits == "000" for _, digits in groups)

    return respell


_RESPELLINGS = (
    _point_as_times,
    _flat_power,
    _thousands("."),
    _thousands(","),
    _recurring,
    _raised_point,
)
