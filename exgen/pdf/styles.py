"""Computed styles that outlive their document.

WeasyPrint works out each property of each style afresh for every document, in a fifth of its time.
A class's papers have the same styles, so each paper takes over those of the papers before it.
"""

from typing import Any

_MOST_KEPT = 2000

# By the parent's kept style, the pseudo-element, and the declarations that apply.
_kept: dict[tuple[int, str | None, str], Any] = {}


def reuse_styles(styles: dict[tuple[Any, str | None], Any]) -> None:
    """`styles` is WeasyPrint's, by element, with parents first and before any layout."""
    if len(_kept) > _MOST_KEPT:
        _kept.clear()
    fresh = list(styles.items())
    kept_for: dict[int, Any] = {id(None): None}
    for place, style in fresh:
        if id(style) not in kept_for and id(style.parent_style) in kept_for:
            declared = repr([(name, value) for name, (value, _) in style.cascaded.items()])
            # Layout changes a table's style, and calc() does not show its contents.
            if "'table'" not in declared and "FunctionBlock" not in declared:
                style.parent_style = parent = kept_for[id(style.parent_style)]
                known_by = (id(parent), style.pseudo_type, declared)
                kept_for[id(style)] = _kept.setdefault(known_by, style)
        styles[place] = kept_for.get(id(style), style)
