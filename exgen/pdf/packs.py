"""Joining PDFs: a paper with its answer sheet, and many papers into a pack for the printer."""

import io
from collections.abc import Iterable
from pathlib import Path

import pikepdf
from pikepdf import Name, Pdf

from exgen.errors import ExgenError
from exgen.store.files import replacing

# On a page that must have a leaf to itself, and on a pack to say how many papers it holds.
_OWN_LEAF = Name("/ExgenOwnLeaf")
_PAPERS = Name("/ExgenPapers")


def with_pages(document: bytes, more: bytes, *, own_leaves: bool = False) -> bytes:
    """The document, with its tags and fields, and then more pages."""
    joined = io.BytesIO()
    with Pdf.open(io.BytesIO(document)) as pdf, Pdf.open(io.BytesIO(more)) as extra:
        for page in extra.pages if own_leaves else ():
            page.obj[_OWN_LEAF] = True
        pdf.pages.extend(extra.pages)
        pdf.save(joined)
    return joined.getvalue()


def papers_in(pack: Path) -> int:
    """How many papers the pack holds; none where it is missing or is not one."""
    try:
        with Pdf.open(pack) as pdf:
            return int(pdf.Root.get(_PAPERS, 0))
    except (OSError, pikepdf.PdfError):
        return 0


def write_pack(
    path: Path,
    documents: Iterable[Path | bytes],
    *,
    duplex: bool,
    papers: int,
    extend: bool = False,
) -> None:
    """With `duplex`, blank pages make each document, and each answer sheet, start a new leaf."""
    with Pdf.open(io.BytesIO(path.read_bytes())) if extend else Pdf.new() as pack:
        for document in documents:
            with _opened(document) as pdf:
                _strip_and_pad(pdf, duplex)
                pack.pages.extend(pdf.pages)
        pack.Root[_PAPERS] = papers
        pack.Root.ViewerPreferences = pikepdf.Dictionary(
            Duplex=Name.DuplexFlipLongEdge if duplex else Name.Simplex, PrintScaling=Name("/None")
        )
        with replacing(path) as scratch:
            pack.save(scratch)


def page_count(document: bytes) -> int:
    with _opened(document) as pdf:
        return len(pdf.pages)


def _opened(document: Path | bytes) -> Pdf:
    try:
        return Pdf.open(io.BytesIO(document) if isinstance(document, bytes) else document)
    except pikepdf.PdfError:
        raise ExgenError(f"{document!s} is damaged; delete it and build again") from None


def _strip_and_pad(pdf: Pdf, duplex: bool) -> None:
    pages = list(pdf.pages)
    _, _, width, height = map(float, pages[0].mediabox)
    printed = 0
    for page, following in zip(pages, [*pages[1:], None], strict=True):
        for entry in (Name.Annots, Name.StructParents):
            if entry in page.obj:
                del page.obj[entry]
        printed += 1
        if duplex and printed % 2 and (following is None or _OWN_LEAF in following.obj):
            blank = pikepdf.Dictionary(Type=Name.Page, MediaBox=[0, 0, width, height], Resources={})
            pdf.pages.insert(printed, pikepdf.Page(blank))
            printed += 1
