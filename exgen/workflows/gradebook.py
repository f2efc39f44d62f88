"""What goes to the LMS: its own gradebook with the marks, and the files for each student."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from os import PathLike
from pathlib import Path

from exgen.errors import ExgenError
from exgen.export.gradebook import Gradebook, Listed, read_gradebook
from exgen.export.handout import write_handout
from exgen.model.mark import Result
from exgen.model.paper import Paper
from exgen.readers.settings import located
from exgen.readers.text import read_bytes
from exgen.store.build import BuildFolder
from exgen.store.files import write_bytes
from exgen.workflows.lms_rows import match_rows
from exgen.workflows.results import read_results

_Place = str | PathLike[str]


@dataclass(frozen=True)
class Sent:
    path: Path
    # Those who get a mark or files.
    served: tuple[Paper, ...]
    # Those who get nothing, as they are absent or in review.
    waiting: tuple[Paper, ...]
    # Students who have no row in the LMS's file, and rows that match no one student.
    unlisted: tuple[Paper, ...]
    unmatched: tuple[Listed, ...]
    # Rows whose cell already held another mark.
    changed: tuple[Listed, ...] = ()


def gradebook(
    build_dir: _Place,
    file: _Place,
    *,
    column: str | None = None,
    maximum: Fraction | None = None,
    grades: _Place | None = None,
    out: _Place | None = None,
) -> Sent:
    """A copy of a Moodle grading worksheet or a Canvas gradebook, with the marks filled in."""
    source, title = Path(file), BuildFolder(Path(build_dir)).read_key().title
    results = _results(build_dir, grades)
    papers = [result.paper for result in results.values()]
    book, rows = _matched(source, papers)
    with located(source):
        place = book.mark_column(column, title)
        maximum = maximum or book.maximum(place)
    students = [student for student in book.students if student.row.number in rows]
    cells = {
        s.row.number: book.cell_for(_scaled(results[rows[s.row.number].code], maximum), s, place)
        for s in students
    }
    filled = book.with_cells(place, cells)
    path = _other_than(source, Path(out)) if out else _free_name(source, filled)
    write_bytes(path, filled)
    served = {code for code, result in results.items() if result.status == "final"}
    changed = [s for s in students if s.row.cell(place) not in ("", cells[s.row.number])]
    return _sent(path, book, rows, papers, served, changed)


def handout(
    build_dir: _Place,
    worksheet: _Place,
    *,
    feedback: bool = False,
    grades: _Place | None = None,
    out: _Place | None = None,
) -> Sent:
    """The zip with which Moodle gives each student their paper, or their feedback."""
    folder, source = BuildFolder(Path(build_dir)), Path(worksheet)
    if feedback:
        results = _results(build_dir, grades).values()
        pages = (Path(grades) if grades else folder.grades) / "feedback"
        papers = [result.paper for result in results]
        final = (result.paper for result in results if result.status == "final")
        files = {paper.code: {"feedback.html": pages / f"{paper.who}.html"} for paper in final}
    else:
        papers = list(folder.read_key().papers)
        files = {
            paper.code: {f.name: f for f in (folder.paper_file(paper), folder.answer_file(paper))}
            for paper in papers
        }
    book, rows = _matched(source, papers)
    if not book.is_moodle:
        raise ExgenError(f"{source} is not a Moodle grading worksheet")
    members = [
        (student, file, name)
        for student in book.students
        if (paper := rows.get(student.row.number))
        for name, file in files.get(paper.code, {}).items()
    ]
    for _, file, _ in members:
        if not file.is_file():
            raise ExgenError(
                f"{file} is missing; run exgen {'grade' if feedback else 'build'} again"
            )
    default = folder.root / f"moodle-{'feedback' if feedback else 'papers'}.zip"
    write_handout(path := _other_than(source, Path(out or default)), members)
    return _sent(path, book, rows, papers, set(files))


def _results(build_dir: _Place, grades: _Place | None) -> dict[str, Result]:
    results = read_results(Path(build_dir), Path(grades) if grades else None)
    return {result.paper.code: result for result in results}


def _matched(source: Path, papers: Sequence[Paper]) -> tuple[Gradebook, dict[int, Paper]]:
    data = read_bytes(source)
    with located(source):
        book = read_gradebook(data)
        return book, match_rows(book.students, papers)


def _scaled(result: Result, maximum: Fraction) -> Fraction | None:
    if result.status != "final" or result.total is None or not result.max:
        return None
    return max(result.total, Fraction(0)) / result.max * maximum


def _other_than(source: Path, path: Path) -> Path:
    if path.exists() and path.samefile(source):
        raise ExgenError(f"{source} is kept as it was downloaded; give --out another name")
    return path


def _free_name(source: Path, content: bytes) -> Path:
    """An earlier copy may have been edited, so it is kept."""
    stems = (f"{source.stem}-filled{f'-{n}' if n > 1 else ''}" for n in count(1))
    paths = map(source.with_stem, stems)
    return next(path for path in paths if not path.exists() or read_bytes(path) == content)


def _sent(
    path: Path,
    book: Gradebook,
    rows: dict[int, Paper],
    papers: Sequence[Paper],
    served: set[str],
    changed: Sequence[Listed] = (),
) -> Sent:
    listed = {paper.code for paper in rows.values()}
    return Sent(
        path,
        tuple(paper for paper in rows.values() if paper.code in served),
        tuple(paper for paper in rows.values() if paper.code not in served),
        tuple(paper for paper in papers if paper.student and paper.code not in listed),
        tuple(student for student in book.students if student.row.number not in rows),
        tuple(changed),
    )
