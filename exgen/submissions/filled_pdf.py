"""A paper.pdf that a student typed into."""

import io
from collections.abc import Iterator
from contextlib import suppress

import pikepdf
from pikepdf import Name, Object

from exgen.errors import ExgenError
from exgen.model.submission import Submission
from exgen.submissions.gathering import Gathering
from exgen.submissions.labels import Layouts

_NOT_WRITING = {"/Widget", "/Link", "/Popup", "/Highlight", "/Underline"}


def read_filled_pdf(data: bytes, source: str, layouts: Layouts) -> Submission | None:
    """None where the PDF has no text fields."""
    try:
        with pikepdf.open(io.BytesIO(data)) as pdf:
            marks = [mark for page in pdf.pages for mark in _members(page.obj, Name.Annots)]
            # Some viewers save a value in the form's list of fields, and others on the page.
            listed = _members(pdf.Root.get(Name.AcroForm), Name.Fields)
            fields = list(dict.fromkeys(pair for f in (*listed, *marks) for pair in _value(f)))
            written_on = any(str(mark.get(Name.Subtype)) not in _NOT_WRITING for mark in marks)
    except pikepdf.PasswordError:
        raise ExgenError("it is locked with a password") from None
    except pikepdf.PdfError:
        raise ExgenError("it is a damaged PDF") from None
    if not fields:
        return None
    gathering = Gathering(layouts.of(dict(fields).get("paper", "")))
    for name, typed in fields:
        gathering.put(name, typed.replace("\r\n", "\n").replace("\r", "\n"))
    if written_on:
        gathering.problems.append("it has notes or drawing outside the answer boxes")
    return gathering.submission(source)


def _members(holder: Object | None, key: Name) -> list[Object]:
    array = holder.get(key) if isinstance(holder, pikepdf.Dictionary) else None
    members = array if isinstance(array, pikepdf.Array) else ()
    return [member for member in members if isinstance(member, pikepdf.Dictionary)]


def _value(field: Object) -> Iterator[tuple[str, str]]:
    if field.get(Name.FT) == Name.Tx and Name.T in field:
        value = field.get(Name.V, "")
        if isinstance(value, pikepdf.Stream):
            value = pikepdf.String(value.read_bytes())
        yield str(field.T), str(value)


def flattened(data: bytes, source: str, layouts: Layouts) -> Submission:
    """A PDF with no fields. The code in its first page's header still tells whose it is."""
    from pypdf import PdfReader

    code = ""
    # The file goes to review in any case, and pypdf raises many kinds of error.
    with suppress(Exception):
        code = layouts.code_in(PdfReader(io.BytesIO(data)).pages[0].extract_text())
    problem = "it has no form fields: it was flattened, scanned or printed to PDF"
    return Submission(source, {}, paper=code, problem=problem)
