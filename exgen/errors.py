"""Refusals. Each carries one line that names the cause and, where there is one, its place."""

from collections.abc import Iterable
from difflib import get_close_matches


class ExgenError(Exception):
    """The base of every refusal."""


def nearest(name: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the closest valid one, or else all of them."""
    names = sorted(valid)
    if close := get_close_matches(name, names, n=1):
        return f"did you mean '{close[0]}'?"
    if len(names) > 30:
        return f"there are {len(names)}, such as '{names[0]}'"
    return f"choose from: {', '.join(names)}" if names else "there are none to choose from"
