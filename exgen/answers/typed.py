"""The ways people type the same thing, brought to one spelling before it is read."""

import re
import unicodedata

from exgen.answers.expression import Expr
from exgen.answers.grammar import GrammarError, parse
from exgen.answers.rule import UnreadableError

_SUPERSCRIPT = re.compile("[⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_VULGAR_FRACTION = re.compile("([0-9]\\s*)?([¼½¾⅐-⅞])")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad"))
_SIGNS = str.maketrans("×·⋅∙∗÷⁄∕−–—‒", "*****///----")
_SPACED_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?: \d{3})+(?!\d)")
_GROUPED = re.compile(r"([1-9]\d{0,2}([.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_CALL_OF_TWO = re.compile(r"\b(binomial|min|max)\s*\(\s*(\d+)\s*[,;]\s*(\d+)\s*\)")


def is_blank(typed: str) -> bool:
    return not tidy(typed).strip("-–—_. ")


def tidy(typed: str) -> str:
    """Plain characters and single spaces, with no quotes around or full stop after."""
    text = " ".join(unicodedata.normalize("NFKC", typed).translate(_INVISIBLE).split())
    return text.strip("\"'“”‘’`").rstrip(".;, ").strip()


def folded(typed: str) -> str:
    """Without case or accents, so that 'NÃO' is 'nao'."""
    letters = unicodedata.normalize("NFD", typed.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def sides(typed: str) -> list[str]:
    """The sides of 'P(S|G) = 9/14 ≈ 0,643', in plain signs. A bracketed '=' does not split."""
    text = _SUPERSCRIPT.sub(lambda found: f"^({found[0]})", typed)
    text = _VULGAR_FRACTION.sub(
        lambda found: f"{found[1] or ''}{'?' if found[1] else ''}({found[2]})", text
    )
    text = tidy(text).translate(_SIGNS).replace("**", "^")
    pieces = re.split(r"[=≈≃≅~](?![^()]*\))", text)
    return [piece.strip() for piece in pieces if piece.strip()]


def arithmetic(side: str) -> Expr:
    """One side as an expression, whichever decimal sign and digit grouping it uses."""
    text = _CALL_OF_TWO.sub(r"\1(\2 , \3)", side)
    text = re.sub(r"(?<=!)\s*(\d+)(?=!)", r"(\1)", text)  # 2!3! is a product.
    text = _SPACED_THOUSANDS.sub(lambda found: found[0].replace(" ", ""), text)
    text = re.sub(r"[\d.,]*\d", lambda found: _with_point(found[0]), text)
    try:
        return parse(text)
    except GrammarError:
        raise UnreadableError("not-arithmetic") from None


def _with_point(digits: str) -> str:
    if digits.count(".") + digits.count(",") < 2:
        return digits.replace(",", ".")
    if grouped := _GROUPED.fullmatch(digits):
        return f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    raise UnreadableError("not-arithmetic")
