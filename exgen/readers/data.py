"""Data in a CSV file or a workbook: a column for each variable, and a row for each case."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from unicodedata import normalize

from exgen.errors import ExgenError, nearest
from exgen.maths.dags import Dag, require_dag
from exgen.maths.decimals import plain
from exgen.maths.fitting import Cases, fit
from exgen.maths.network import Network, true_state
from exgen.readers.settings import located
from exgen.readers.tables import DateCell, Row, Sheet, read_sheets
from exgen.readers.text import read_bytes

MAX_STATES = 20

Bands = Mapping[str, Sequence[Fraction | float | str]]

_TITLE_ROWS = 30
_COUNTS = {"count", "counts", "freq", "frequency", "contagem", "frequência", "frequencia"}
_PERHAPS_COUNTS = {"n", "cases", "casos", "total"}
_MISSING = {"", "na", "n/a", "#n/a", "#n/d", "nan", "null", "?"}
_NUMBER = re.compile(
    r"[-+]?(?:[0-9]{1,30}[.,]?[0-9]{0,30}|[.,][0-9]{1,30})(?:[eE][-+]?[0-9]{1,2})?"
)
_PERHAPS_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")


def fit_network(
    dag: Dag,
    path: str | Path,
    prior: Fraction | float | str | None = None,
    *,
    bands: Bands | None = None,
    counts: str | None = None,
) -> Network:
    """Tables by maximum likelihood or, with `prior` added to every count, the posterior mean."""
    require_dag(dag)
    cases = read_cases(Path(path), [str(node) for node in dag], bands or {}, counts)
    with located(path):
        return fit(dag, cases, _exact(prior or 0, "the prior"))


def read_cases(path: Path, variables: Sequence[str], bands: Bands, counts: str | None) -> Cases:
    """With no `variables`, every column is one. `bands` cuts numeric columns at those values."""
    sheets = read_sheets(read_bytes(path), str(path))
    with located(path):
        headings, rows = _only_table(sheets, variables)
        named = [_column(headings, name) for name in variables]
        weights = _counts_column(headings, rows, counts, named)
        others = (h for c, h in enumerate(headings.cells) if h and c != weights)
        columns = {name: _column(headings, name) for name in variables or others}
        cuts = {_column(headings, name): _cuts(name, ends) for name, ends in bands.items()}
        read = {name: _values(rows, c, name, cuts.get(c)) for name, c in columns.items()}
        tally: Counter[tuple[str, ...]] = Counter()
        for row, *case in zip(rows, *(values for _, values in read.values()), strict=True):
            tally[tuple(case)] += 1 if weights is None else _count(row, weights)
        if not tally.total():
            raise ExgenError("it holds no cases")
    return Cases({name: states for name, (states, _) in read.items()}, dict(sorted(tally.items())))


def _only_table(sheets: list[Sheet], variables: Sequence[str]) -> tuple[Row, list[Row]]:
    wanted = {name.casefold() for name in variables}

    def likeness(row: Row) -> int:
        cells = {cell.casefold() for cell in row.cells}
        return len(cells & wanted) if wanted else len(row.cells)

    if not sheets:
        raise ExgenError("it holds no cases")
    tables = [(max(sheet.rows[:_TITLE_ROWS], key=likeness), sheet) for sheet in sheets]
    headings, sheet = max(tables, key=lambda table: likeness(table[0]))
    alike = [other.name for row, other in tables if likeness(row) == likeness(headings) > 0]
    if len(alike) > 1:
        raise ExgenError(f"the sheets {', '.join(alike)} could all be the data; keep only one")
    rows = [row for row in sheet.rows if row.number > headings.number]
    for row in (row for row in rows if len(row.cells) > len(headings.cells)):
        raise ExgenError(f"row {row.number} has more cells than there are headings")
    return headings, [row for row in rows if row.cells != headings.cells]


def _column(headings: Row, name: str) -> int:
    found = [c for c, cell in enumerate(headings.cells) if cell == name] or [
        c for c, cell in enumerate(headings.cells) if cell.casefold() == name.casefold()
    ]
    if not found:
        raise ExgenError(f"there is no column '{name}'; {nearest(name, headings.cells)}")
    if len(found) > 1:
        raise ExgenError(f"two columns are headed '{name}'; rename one")
    return found[0]


def _counts_column(
    headings: Row, rows: list[Row], name: str | None, taken: list[int]
) -> int | None:
    if name:
        return _column(headings, name)
    free = {cell.casefold(): c for c, cell in enumerate(headings.cells) if c not in taken}
    for heading in (heading for heading in free if heading in _COUNTS):
        return free[heading]
    for column in (column for heading, column in free.items() if heading in _PERHAPS_COUNTS):
        if len({row.cells[:column] + row.cells[column + 1 :] for row in rows}) == len(rows):
            heading = headings.cell(column)
            raise ExgenError(f"if '{heading}' counts cases, set counts to it; if not, rename it")
    return None


def _count(row: Row, column: int) -> int:
    if not (whole := re.fullmatch(r"([0-9]{1,9})(?:[.,]00?)?", row.cell(column))):
        raise ExgenError(
            f"row {row.number}: '{row.cell(column)}' is not a count; write digits alone, as in 1200"
        )
    return int(whole[1])


def _values(
    rows: list[Row], column: int, name: str, cuts: list[Fraction] | None
) -> tuple[tuple[str, ...], list[str]]:
    """A column's states, and the state in each row."""
    cells = [row.cell(column) for row in rows]
    first_rows = {cell: row.number for cell, row in zip(cells[::-1], rows[::-1], strict=True)}
    places = {cell: f"row {first_rows[cell]}, column '{name}'" for cell in dict.fromkeys(cells)}
    for cell, place in places.items():
        if cell.casefold() in _MISSING:
            raise ExgenError(f"{place}: the value is missing; fill it in, or delete the row")
        if isinstance(cell, DateCell):
            raise ExgenError(f"{place}: the spreadsheet made a date of this; type it as text")
    if cuts is None:
        return _states(name, places), cells
    band_of = _banded(places, cuts)
    return _band_names(cuts), [band_of[cell] for cell in cells]


def _states(name: str, places: Mapping[str, str]) -> tuple[str, ...]:
    if len(places) > MAX_STATES:
        raise ExgenError(
            f"column '{name}' has {len(places)} different values, and the limit is {MAX_STATES}; "
            "cut it into bands, or give a graph without it"
        )
    spellings: dict[str, str] = {}
    for cell, place in places.items():
        word = " ".join(normalize("NFKC", cell).casefold().rstrip(".").split())
        if (other := spellings.setdefault(word, cell)) != cell:
            raise ExgenError(f"{place}: '{cell}' is '{other}' elsewhere; write them alike")
    states = tuple(sorted(places))
    return tuple(sorted(states, key=lambda state: state != true_state(states)))


def _cuts(name: str, ends: Iterable[object]) -> list[Fraction]:
    cuts = [_exact(end, f"a band of '{name}'") for end in ends]
    if not 0 < len(cuts) < MAX_STATES or cuts != sorted(set(cuts)):
        raise ExgenError(f"the bands of '{name}' need 1 to {MAX_STATES - 1} cuts, in rising order")
    return cuts


def _band_names(cuts: list[Fraction]) -> tuple[str, ...]:
    ends = [plain(cut, 12) for cut in cuts]
    return (f"<{ends[0]}", *(f"[{low};{high})" for low, high in pairwise(ends)), f">={ends[-1]}")


def _banded(places: Mapping[str, str], cuts: list[Fraction]) -> dict[str, str]:
    names, band_of = _band_names(cuts), {}
    sure = "".join(cell for cell in places if not _PERHAPS_THOUSANDS.fullmatch(cell))
    decimal_signs = set(sure) & set(".,")
    for cell, place in places.items():
        if not _NUMBER.fullmatch(text := cell.replace("−", "-")):
            raise ExgenError(f"{place}: '{cell}' is not a number, so it has no band")
        value = Fraction(text.replace(",", "."))
        doubt = (sign := _PERHAPS_THOUSANDS.fullmatch(text)) and sign[1] not in decimal_signs
        if doubt and bisect(cuts, value) != bisect(cuts, 1000 * value):
            raise ExgenError(
                f"{place}: '{cell}' may be a decimal or thousands; write {cell}0 or {1000 * value}"
            )
        band_of[cell] = names[bisect(cuts, value)]
    return band_of


def _exact(value: object, what: str) -> Fraction:
    try:
        return Fraction(str(value))
    except (ValueError, ZeroDivisionError):
        raise ExgenError(f"{what} must be a number, not '{value}'") from None
