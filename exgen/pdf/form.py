"""A paper's answer boxes, and form fields over them, so that a student can type and hand it back.

The boxes are drawn on the finished pages, in room that print.css leaves beside or below each
part: as HTML they took an eighth of a paper's time.
"""

from collections.abc import Iterator
from typing import Any

import pydyf

from exgen.answers.written import Written
from exgen.model.paper import Paper, Part

_MM = 72 / 25.4
_POINTS_PER_PIXEL = 0.75
_GAP_MM, _WIDTH_MM, _LINE_MM, _LARGE_LINE_MM = 4, 42, 7, 10
_WIDE_KINDS = ("formula", "order", "graph", "factorisation", "open")
_READ_ONLY, _MULTILINE = 1, 1 << 12
_HIDDEN, _PRINTED = 2, 4

# Left, top, right and bottom, in points from the page's top left.
_Rectangle = tuple[float, float, float, float]


def room_below(paper: Paper) -> dict[str, int]:
    """The height in mm of each box that goes below its part, by label. The others go beside."""
    return {
        part.id: _line_mm(paper) * (part.rule.lines if isinstance(part.rule, Written) else 1)
        for part in paper.parts
        if part.kind in _WIDE_KINDS
    }


def add_boxes(paper: Paper, fillable: bool, document: Any, pdf: Any) -> None:
    """A finisher for `html_to_pdf`. A part's HTML id and its field's name are its label."""
    pages = [pdf.objects[number] for number in pdf.pages["Kids"][::3]]
    fields = (
        [_field(pdf, pages[0], "paper", (0, 0, 1, 1), _code_entries(paper))] if fillable else []
    )
    for page, laid_out in zip(pages, document.pages, strict=True):
        content = pdf.objects[int(page["Contents"].split()[0])].stream
        height = laid_out.height * _POINTS_PER_PIXEL
        for part, (left, top, right, bottom) in _boxes(paper, laid_out.anchors):
            outline = f"{left:.1f} {top:.1f} {right - left:.1f} {bottom - top:.1f} re"
            content.append(f"/Artifact BMC 0.5 w {outline} S EMC")
            if fillable:
                inside = (left + 1, height - bottom + 1, right - 1, height - top - 1)
                fields.append(_field(pdf, page, part.id, inside, _answer_entries(part)))
    if fillable:
        helvetica = {"Type": "/Font", "Subtype": "/Type1", "BaseFont": "/Helvetica"}
        pdf.add_object(font := pydyf.Dictionary(helvetica | {"Encoding": "/WinAnsiEncoding"}))
        resources = pydyf.Dictionary({"Font": pydyf.Dictionary({"Helv": font.reference})})
        form = {"Fields": pydyf.Array(fields), "DR": resources, "DA": _font(0)}
        pdf.catalog["AcroForm"] = pydyf.Dictionary(form)


def _line_mm(paper: Paper) -> int:
    return _LARGE_LINE_MM if paper.large_print else _LINE_MM


def _boxes(paper: Paper, anchors: dict[str, _Rectangle]) -> Iterator[tuple[Part, _Rectangle]]:
    below = room_below(paper)
    for part in (part for part in paper.parts if part.id in anchors):
        left, top, right, bottom = (_POINTS_PER_PIXEL * at for at in anchors[part.id])
        if part.id in below:
            yield part, (left, top, right, bottom)
        else:
            left, top = right + _GAP_MM * _MM, top - _MM
            yield part, (left, top, left + _WIDTH_MM * _MM, top + _line_mm(paper) * _MM)


def _code_entries(paper: Paper) -> dict[str, object]:
    return {"V": pydyf.String(paper.code), "Ff": _READ_ONLY, "F": _HIDDEN, "DA": _font(9)}


def _answer_entries(part: Part) -> dict[str, object]:
    long = isinstance(part.rule, Written)
    return {"F": _PRINTED, "Ff": _MULTILINE if long else 0, "DA": _font(10 if long else 0)}


def _field(pdf: Any, page: Any, name: str, corners: _Rectangle, entries: dict[str, object]) -> Any:
    widget = {"Type": "/Annot", "Subtype": "/Widget", "FT": "/Tx", "P": page.reference}
    rectangle = pydyf.Array(map(round, corners))
    named = {"T": pydyf.String(name), "TU": pydyf.String(name), "Rect": rectangle}
    pdf.add_object(field := pydyf.Dictionary(widget | named | entries))
    page.setdefault("Annots", pydyf.Array()).append(field.reference)
    return field.reference


def _font(size: int) -> Any:
    """Size 0 shrinks the text to fit its box."""
    return pydyf.String(f"/Helv {size} Tf 0 g")
