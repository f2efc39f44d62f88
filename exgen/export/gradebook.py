"""A Moodle grading worksheet or a Canvas gradebook: who is in it, and the same file with marks."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from exgen.errors import ExgenError, nearest
from exgen.maths.decimals import fixed
from exgen.readers.headings import Meaning, columns_by_meaning, is_canvas_furniture, plain
from exgen.readers.tables import Row, read_sheets, separator_of
from exgen.readers.text import decode_text
from exgen.readers.workbooks import SIGNATURES

_PARTICIPANT = re.compile(r"Participante? ?(\d+)")
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")
_NUMBER = re.compile(r"(\d[\d.,\s]*?)(?:([.,])(\d{1,2}))?")
_DECIMALS = 2
_EXCUSED = "EX"
# Latin-1 gives back every byte as it was, which serves UTF-8 and cp1252 alike.
_WIDE_ENCODINGS = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}


@dataclass(frozen=True)
class Listed:
    """A student's row."""

    row: Row
    name: str
    # Student numbers, logins and emails, by column.
    ids: dict[int, str]
    canvas_id: str = ""
    # Moodle's number for the student in this assignment.
    participant: str = ""


@dataclass(frozen=True)
class Gradebook:
    data: bytes
    headings: Row
    students: list[Listed]
    is_moodle: bool
    # The row that gives the maximum marks.
    limits: Row

    def mark_column(self, heading: str | None, exam_title: str) -> int:
        """The column with this heading, or else the only one that can be meant."""
        titles = [plain(_without_id(cell)) for cell in self.headings.cells]
        if heading:
            fits = [c for c, cell in enumerate(self.headings.cells) if cell == heading]
            fits = fits or [c for c, title in enumerate(titles) if title == plain(heading)]
            if not fits:
                raise ExgenError(
                    f"no column is '{heading}'; {nearest(heading, self.headings.cells)}"
                )
        elif self.is_moodle:
            fits = [c for c, title in enumerate(titles) if title in ("grade", "nota", "avaliacao")]
        else:
            cells = enumerate(self.headings.cells)
            fits = [c for c, cell in cells if _CANVAS_ASSIGNMENT.fullmatch(cell)]
            fits = [c for c in fits if titles[c] == plain(exam_title)] or fits
        if len(fits) != 1:
            among = ", ".join(f"'{self.headings.cells[c]}'" for c in fits or range(len(titles)))
            raise ExgenError(f"choose the column for the marks with --column, from {among}")
        return fits[0]

    def maximum(self, column: int) -> Fraction:
        found = _NUMBER.fullmatch(self._maximum_cell(column))
        whole = re.sub(r"\D", "", found[1]) if found else ""
        if not found or len(whole) > 9 or not (value := Fraction(f"{whole}.{found[3] or 0}")):
            raise ExgenError(
                f"it gives no maximum for '{self.headings.cell(column)}'; give one with --max"
            )
        return value

    def _maximum_cell(self, column: int) -> str:
        if not self.is_moodle:
            return self.limits.cell(column)
        titles = enumerate(map(plain, self.headings.cells))
        fits = (c for c, title in titles if title in ("maximum grade", "nota maxima"))
        return self.limits.cell(next(fits, None))

    def cell_for(self, mark: Fraction | None, student: Listed, column: int) -> str:
        """Written as the LMS writes its maximum, since it reads marks in the same way."""
        if student.row.cell(column) == _EXCUSED:
            return _EXCUSED
        found = _NUMBER.fullmatch(self._maximum_cell(column))
        portuguese = self.is_moodle and plain(self.headings.cells[0]) != "identifier"
        sign = (found and found[2]) or ("," if portuguese else ".")
        return "" if mark is None else fixed(mark, _DECIMALS).replace(".", sign)

    def with_cells(self, column: int, cells: Mapping[int, str]) -> bytes:
        """With new cells in one column, by row number. Every other byte stays."""
        encoding = _WIDE_ENCODINGS.get(self.data[:2], "latin-1")
        separator = separator_of(decode_text(self.data, "it"))
        sign = re.escape(separator)
        field = rf'((?:(?:\ufeff|ï»¿)? *"[^"]*(?:""[^"]*)*")?[^{sign}\r\n]*)({sign}|\r\n?|\n|\Z)'
        lines: list[str] = []
        record: list[str] = []
        for found in re.finditer(field, self.data.decode(encoding)):
            record.append(found[1])
            if found[2] != separator:
                if (cell := cells.get(len(lines) + 1)) is not None:
                    record += [""] * (column + 1 - len(record))
                    record[column] = f'"{cell}"' if separator in cell else cell
                lines.append(separator.join(record) + found[2])
                record = []
        return "".join(lines).encode(encoding)


def read_gradebook(data: bytes) -> Gradebook:
    if data.startswith(SIGNATURES):
        raise ExgenError("give the CSV file as it was downloaded, not a workbook")
    rows = [row for sheet in read_sheets(data, "it") for row in sheet.rows]
    participants = [row for row in rows if _PARTICIPANT.fullmatch(row.cells[0])]
    if participants and (above := rows.index(participants[0])):
        headings = rows[above - 1]
        return Gradebook(data, headings, _listed(headings, participants), True, participants[0])
    for index, headings in enumerate(rows):
        if headings.cells[0] in ("Student", "LastName") and "ID" in headings.cells:
            named = [row for row in rows[index + 1 :] if row.cells[0]]
            people = [row for row in named if not is_canvas_furniture(row.cells[0])]
            limits = (row for row in named if not row.cell(headings.cells.index("ID")))
            return Gradebook(
                data, headings, _listed(headings, people), False, next(limits, headings)
            )
    raise ExgenError("it is neither a Moodle grading worksheet nor a Canvas gradebook export")


def _listed(headings: Row, rows: list[Row]) -> list[Listed]:
    columns = columns_by_meaning(headings.cells)

    def of(*meanings: Meaning) -> list[int]:
        return [column for meaning in meanings for column in columns.get(meaning, ())]

    names = of("name", "student")[:1] or of("first-name", "last-name")
    # The first column of Moodle's Portuguese worksheet is headed like a student number.
    ids = [column for column in of("id", "login", "email") if column]
    return [
        Listed(
            row,
            " ".join(map(row.cell, names)),
            {column: row.cell(column) for column in ids if row.cell(column)},
            row.cell(next(iter(of("bare-id")), None)),
            found[1] if (found := _PARTICIPANT.fullmatch(row.cells[0])) else "",
        )
        for row in rows
    ]


def _without_id(heading: str) -> str:
    return found[1] if (found := _CANVAS_ASSIGNMENT.fullmatch(heading)) else heading
