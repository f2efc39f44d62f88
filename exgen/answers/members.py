"""Sets of nodes or of listed options, with partial credit."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import ClassVar

from exgen.answers.rule import Rule, UnreadableError
from exgen.answers.typed import folded, tidy

EMPTY = "{}"

_EMPTY_WORDS = {
    *("", "∅", "ø", "none", "nothing", "empty", "empty set", "the empty set"),
    *("nenhum", "nenhuma", "nada", "vazio", "conjunto vazio"),
}
_BRACKETS = "{}[]() "


class Members(Rule[frozenset[str]], frozen=True, tag="set"):
    kind: ClassVar[str] = "set"

    options: tuple[str, ...]
    right: tuple[str, ...]
    # Names that the prompt rules out, such as the node asked about. Choosing one is wrong.
    excluded: tuple[str, ...] = ()

    @property
    def answer(self) -> str:
        return set_text(self.right)

    def _read(self, typed: str) -> frozenset[str]:
        return frozenset(read_names(typed, self.options + self.excluded))

    def share(self, reading: frozenset[str]) -> Fraction:
        """The share of right members chosen minus the share of wrong ones chosen."""
        right = set(self.right)
        if not right:
            return Fraction(not reading)
        wrong = Fraction(len(reading - right), len(self.options) - len(right) or 1)
        return max(Fraction(len(reading & right), len(right)) - wrong, Fraction(0))


def set_text(members: Iterable[str]) -> str:
    return ", ".join(sorted(members)) or EMPTY


def read_names(typed: str, options: Sequence[str], joiners: str = "") -> list[str]:
    """The names in the order typed. `joiners` are signs that may part them, beside commas."""
    text = tidy(typed)
    if not re.search(r"[A-Za-z]\s*=.*=", text):
        text = re.sub(r"^[^\W\d]\w*\s*(\([^()]*\))?\s*=\s*", "", text)
    text = text.strip(_BRACKETS)
    exact = {tidy(name).strip(_BRACKETS): name for name in options}
    known = {folded(name): original for name, original in exact.items()}
    if folded(text) in _EMPTY_WORDS and folded(text) not in known:
        return []
    if "e" in known and re.search(r"\w,?\s+e\s+\w", text):
        raise UnreadableError("e-or-and")
    found = []
    for word in _words(tuple(known), joiners).findall(folded(text)):
        if word in known:
            found.append(known[word])
        elif word not in ("and", "e"):
            if len(set(word)) < len(word) or not all(letter in known for letter in word):
                raise UnreadableError("unknown-member")
            found += [known[letter] for letter in word]
    if not found:
        raise UnreadableError("unknown-member")
    return found


@lru_cache(maxsize=256)
def _words(known: tuple[str, ...], joiners: str) -> re.Pattern[str]:
    """Matches a known name, which may hold spaces, or else any run between separators."""
    within = rf"[^\s,;&'\"{re.escape(_BRACKETS + joiners)}]"
    return re.compile(rf"(?:{any_of(known)})(?!{within})|{within}+")


def any_of(names: Iterable[str]) -> str:
    """A pattern for the names, which tries "Credit Rating" before "Credit"."""
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
