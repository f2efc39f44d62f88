"""The cells of xlsx, xls and ods files, as text."""

import io
import re
from collections.abc import Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError

from exgen.errors import ExgenError
from exgen.readers.archives import ZIP_SIGNATURE, opened_zip, read_member
from exgen.readers.workbook_size import workbook_size

# Counted from A1 to the last row and the last column in use.
MAX_CELLS = 2_000_000
# Of the text in all cells, where a repeated text counts each time.
MAX_TEXT_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")

_UNCALCULATED = re.compile(rb'(<c r="\w+"(?: s="\d+")?)><f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>')
_FORMULA_AS_TEXT = rb'\1 t="inlineStr"><is><t>=\2</t></is></c>'


class DateCell(str):
    """A cell held as a date or a time, in ISO 8601. What was typed into it is lost."""


def workbook_cells(data: bytes, name: str) -> Iterator[tuple[str, list[list[str]]]]:
    """Each sheet's name and its rows, from A1."""
    if data.startswith(ZIP_SIGNATURE):
        data = _checked(data, name)
    cells = 0
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for title in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            _check_size(cells := cells + (last_row + 1) * (last_column + 1), name)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            yield title, [list(map(_as_text, row)) for row in rows]
    except PasswordError:
        raise ExgenError(f"{name} is locked with a password; save a copy without one") from None
    except CalamineError as error:
        raise ExgenError(f"{name} is not a spreadsheet that can be read ({error})") from None


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        # A spreadsheet keeps 15 digits; any more are noise from binary.
        return f"{Decimal(f'{value:.15g}'):f}"
    if isinstance(value, date | time | timedelta):
        return DateCell(value)
    return value.value if isinstance(value, CellError) else str(value)


def _check_size(cells: int, name: str) -> None:
    if cells > MAX_CELLS:
        raise ExgenError(
            f"{name} spans over the limit of {MAX_CELLS:,} cells; "
            "delete anything far below or to the right of the table"
        )


def _checked(data: bytes, name: str) -> bytes:
    """Measured before loading, since calamine sets aside memory for every cell and every copy."""
    with opened_zip(data, name, MAX_UNPACKED_BYTES) as archive:
        members = {m.filename: read_member(archive, m, name) for m in archive.infolist()}
    texts = {path: xml for path, xml in members.items() if path.endswith(".xml")}
    size = workbook_size(texts)
    _check_size(size.cells, name)
    if size.text > MAX_TEXT_BYTES:
        raise ExgenError(f"{name} holds over the limit of {MAX_TEXT_BYTES // 2**20} MB of text")
    if not any(map(_UNCALCULATED.search, texts.values())):
        return data
    # A formula saved with no result would read as an empty cell, so it is given as typed.
    with ZipFile(mended := io.BytesIO(), "w") as archive:
        for path, content in members.items():
            archive.writestr(path, _UNCALCULATED.sub(_FORMULA_AS_TEXT, content))
    return mended.getvalue()
