"""Tables of any usual format, as rows of text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from exgen.errors import ExgenError
from exgen.readers.markup import html_text, is_html
from exgen.readers.text import decode_text
from exgen.readers.workbooks import MAX_CELLS, SIGNATURES, DateCell, workbook_cells

__all__ = ["DateCell", "Row", "Sheet", "read_sheets", "separator_of", "text_sheet"]

# Commas come last: they are also in names and in decimals.
_SEPARATORS = "\t;|,"
_DECLARED_SEPARATOR = re.compile(r'\A"?sep=(.)"?\r?\n', re.IGNORECASE)
_SAMPLE_ROWS = 60


class Row(NamedTuple):
    # As a spreadsheet shows it, from 1.
    number: int
    # Without spaces around them, or empty cells at the end. A date is a `DateCell`.
    cells: tuple[str, ...]

    def cell(self, column: int | None) -> str:
        """Empty where the row is shorter, or the table has no such column."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Sheet(NamedTuple):
    # Empty for a text file.
    name: str
    # Only those with something in them.
    rows: list[Row]


def read_sheets(data: bytes, name: str) -> list[Sheet]:
    """The sheets that are not empty. The format is told by content, whatever the file's ending."""
    if data.startswith(SIGNATURES):
        sheets = [Sheet(title, _rows(cells)) for title, cells in workbook_cells(data, name)]
    else:
        sheets = [text_sheet(decode_text(data, name), name)]
    return [sheet for sheet in sheets if sheet.rows]


def text_sheet(text: str, name: str) -> Sheet:
    if is_html(text):  # What many registrars' systems call an .xls file.
        return Sheet("", _rows(line.split("\t") for line in html_text(text, name).split("\n")))
    separator = separator_of(text)
    if text.count(separator) + text.count("\n") > MAX_CELLS:
        raise ExgenError(f"{name} has over the limit of {MAX_CELLS:,} cells")
    return Sheet("", _rows(_records(_DECLARED_SEPARATOR.sub("\n", text, count=1), separator, name)))


def separator_of(text: str) -> str:
    """The one that splits the longest run of rows. A wrong one leaves the headings whole."""
    if declared := _DECLARED_SEPARATOR.match(text):
        return declared[1]
    sample = text[: csv.field_size_limit()].splitlines()

    def longest_run(separator: str) -> int:
        rows = islice(filter(None, csv.reader(sample, delimiter=separator)), _SAMPLE_ROWS)
        runs = groupby(rows, key=lambda cells: len(cells) > 1)
        return max((len(list(run)) for split, run in runs if split), default=0)

    return max(_SEPARATORS, key=longest_run)


def _records(text: str, separator: str, name: str) -> Iterator[list[str]]:
    read = 0
    try:
        lines = io.StringIO(text.replace("\0", ""))
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            read += 1
            yield cells
    except csv.Error as error:
        cause = "a cell is too long" if "limit" in str(error) else 'a quote (") is out of place'
        raise ExgenError(f"{name}, row {read + 1}: {cause}") from None


def _rows(records: Iterable[list[str]]) -> list[Row]:
    rows = []
    for number, record in enumerate(records, 1):
        cells = [cell if isinstance(cell, DateCell) else cell.strip() for cell in record]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(number, tuple(cells)))
    return rows
