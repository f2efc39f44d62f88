"""Form fields over a paper's answer boxes, so that a student can type into it and hand it back."""

from typing import Any

import pydyf

from exgen.model.paper import Paper

_POINTS_PER_PIXEL = 0.75
_READ_ONLY, _MULTILINE = 1, 1 << 12
_HIDDEN, _PRINTED = 2, 4


def add_fields(paper: Paper, document: Any, pdf: Any) -> None:
    """A finisher for `html_to_pdf`. A box's HTML id and its field's name are the part's label."""
    kinds = {part.id: part.kind for part in paper.parts}
    fields = pydyf.Array()

    def add(page_number: int, name: str, rectangle: list[float], **entries: object) -> None:
        page = pdf.objects[pdf.pages["Kids"][3 * page_number]]
        widget = {"Type": "/Annot", "Subtype": "/Widget", "FT": "/Tx", "P": page.reference}
        named = {"T": pydyf.String(name), "TU": pydyf.String(name), "Rect": pydyf.Array(rectangle)}
        pdf.add_object(field := pydyf.Dictionary(widget | named | entries))
        page.setdefault("Annots", pydyf.Array()).append(field.reference)
        fields.append(field.reference)

    add(0, "paper", [0, 0, 1, 1], V=pydyf.String(paper.code), Ff=_READ_ONLY, F=_HIDDEN, DA=_font(9))
    for number, page in enumerate(document.pages):
        for label, (left, top, right, bottom) in page.anchors.items():
            if label in kinds:
                corners = (left + 1, page.height - bottom + 1, right - 1, page.height - top - 1)
                long = kinds[label] == "open"
                rectangle = [_POINTS_PER_PIXEL * at for at in corners]
                add(number, label, rectangle, F=_PRINTED, Ff=_MULTILINE * long, DA=_font(10 * long))

    helvetica = {"Type": "/Font", "Subtype": "/Type1", "BaseFont": "/Helvetica"}
    pdf.add_object(font := pydyf.Dictionary(helvetica | {"Encoding": "/WinAnsiEncoding"}))
    resources = pydyf.Dictionary({"Font": pydyf.Dictionary({"Helv": font.reference})})
    pdf.catalog["AcroForm"] = pydyf.Dictionary({"Fields": fields, "DR": resources, "DA": _font(0)})


def _font(size: int) -> Any:
    """Size 0 shrinks the text to fit its box."""
    return pydyf.String(f"/Helv {size} Tf 0 g")
