"""Sparing WeasyPrint most of its work on styles, which took a third of a paper's time.

It works out each property of each style afresh for every document. A class's papers have the same
styles, so each paper takes over those of the papers before it.
"""

from copy import copy
from typing import Any

_MOST_KEPT = 2000

# By the parent's kept style, the pseudo-element, and the declarations that apply.
_kept: dict[tuple[int, str | None, str], Any] = {}


def without_notes(default_sheet: Any) -> Any:
    """WeasyPrint's own sheet gives every element six more styles, for footnotes, which exgen does
    not have, and for a list's marker, which only `li` needs.
    """
    sheet = copy(default_sheet)
    matcher = sheet.matcher = copy(sheet.matcher)
    by_pseudo_element: dict[str | None, list[Any]] = {None: [], "marker": []}
    for selector in matcher.other_selectors:
        by_pseudo_element.get(selector[3], []).append(selector)
    by_tag = matcher.lower_local_name_selectors
    matcher.lower_local_name_selectors = by_tag | {"li": by_tag["li"] + by_pseudo_element["marker"]}
    matcher.other_selectors = by_pseudo_element[None]
    return sheet


def reuse_styles(style_for: Any) -> None:
    """Given a document's styles before its layout. Those of its pages are made later."""
    if len(_kept) > _MOST_KEPT:
        _kept.clear()
    styles, make = style_for.get_computed_styles(), style_for.set_computed_styles
    # By id. Holding each first style too keeps its id from being used again.
    kept_for: dict[int, tuple[Any, Any]] = {id(None): (None, None)}

    def reuse(place: tuple[Any, str | None]) -> None:
        style = styles[place]
        if id(style) not in kept_for and id(style.parent_style) in kept_for:
            declared = repr([(name, value) for name, (value, _) in style.cascaded.items()])
            # Layout changes a table's style, and calc() does not show its contents.
            if "'table'" not in declared and "FunctionBlock" not in declared:
                style.parent_style = parent = kept_for[id(style.parent_style)][1]
                kept = _kept.setdefault((id(parent), style.pseudo_type, declared), style)
                kept_for[id(style)] = kept_for[id(kept)] = style, kept
        styles[place] = kept_for.get(id(style), (style, style))[1]

    def make_for_page(page: Any, pseudo_type: str | None = None, **more: Any) -> None:
        make(page, pseudo_type=pseudo_type, **more)
        if pseudo_type is None:  # The running head has the student's name, so it is never shared.
            reuse((page, None))

    for place in styles:
        reuse(place)
    style_for.set_computed_styles = make_for_page
