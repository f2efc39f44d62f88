"""Writing each student's feedback, and the record of their marking for an appeal."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from exgen.errors import ExgenError
from exgen.grading.amendments import parts_under
from exgen.grading.classroom import Classroom
from exgen.grading.standing import by_name, in_force
from exgen.model.decision import Decision, OnAnswer, OnPart, OnSubmission
from exgen.model.mark import Result
from exgen.store.build import locked
from exgen.store.outputs import Outputs
from exgen.workflows.desk import Desk, Place, now
from exgen.workflows.workers import Progress, in_parallel, worker_count

_PDFS_A_WORKER = 8


def write_feedback(
    desk: Desk, results: Sequence[Result], outputs: Outputs, progress: Progress
) -> None:
    """A page for everyone who has marks. Pages and PDFs that no longer hold are removed."""
    marked = {f"feedback/{result.paper.who}": result for result in results if result.marks}
    for name in outputs.names("feedback"):
        if name.rpartition(".")[0] not in marked:
            outputs.remove(name)
    for done, (stem, result) in enumerate(marked.items(), 1):
        page = desk.feedback(result).encode()
        if not outputs.holds(f"{stem}.html", page):
            outputs.remove(f"{stem}.pdf")
            outputs.write(f"{stem}.html", page)
        progress("Feedback", done, len(marked))


def print_feedback(outputs: Outputs, jobs: int | None, progress: Progress) -> None:
    """A PDF of each page that has none."""
    stems = sorted({name.rpartition(".")[0] for name in outputs.names("feedback")})
    waiting = [stem for stem in stems if not (outputs.root / f"{stem}.pdf").exists()]
    pages = [outputs.root.resolve() / f"{stem}.html" for stem in waiting]
    printed = in_parallel(_printed, pages, worker_count(jobs, len(pages), _PDFS_A_WORKER))
    for done, (stem, data) in enumerate(zip(waiting, printed, strict=True), 1):
        outputs.write(f"{stem}.pdf", data)
        progress("Feedback as PDF", done, len(waiting))


def _printed(page: Path) -> bytes:
    from exgen.pdf.render import html_to_pdf  # Nothing else in grading needs Pango.

    return html_to_pdf(page.read_text(encoding="utf-8"))


def explain(build: Place, student: str, *, grades: Place | None = None, pdf: bool = False) -> Path:
    """One document: the paper, what was handed in, each part's rule and every decision."""
    desk = Desk(build, grades)
    desk.require_graded()
    classroom = desk.classroom()
    paper = classroom.key.paper_of(student)
    result = next((r for r in classroom.results if r.paper.code == paper.code), None)
    if result is None:
        raise ExgenError(f"{paper.code} is a spare paper that nobody used")
    page = desk.feedback(
        result,
        today=now().date().isoformat(),
        entries=[entry for entry in classroom.entries if entry.code == paper.code],
        decisions=list(_concerning(result, classroom, desk.decisions())),
    )
    name = f"appeals/{paper.who}"
    with locked(desk.received.grades):
        outputs = Outputs(desk.received.grades)
        outputs.remove(f"{name}.pdf")
        outputs.write(f"{name}.html", page.encode())
        if pdf:
            outputs.write(f"{name}.pdf", _printed(outputs.root / f"{name}.html"))
    return outputs.root / f"{name}.{'pdf' if pdf else 'html'}"


def _concerning(
    result: Result, classroom: Classroom, decisions: Sequence[Decision]
) -> Iterator[tuple[Decision, list[str], bool]]:
    """Each decision about this student, with the labels of its parts and whether it still holds."""
    paper, papers = result.paper, by_name(classroom.key)
    theirs = {entry.receipt.id for entry in classroom.entries if entry.code == paper.code}
    standing = set(in_force(decisions, papers))
    applied = {decision for mark in result.marks for decision in mark.decisions}
    for d in decisions:
        if isinstance(d, OnSubmission):
            if d.submission in theirs:
                yield d, [], d in standing
        elif d.student and papers[d.student].code != paper.code:
            continue
        elif isinstance(d, OnAnswer):
            asked = (q for q in paper.questions if q.id == d.question)
            yield d, [p.id for q in asked for p in q.parts if p.name == d.part], d in applied
        elif not isinstance(d, OnPart):
            yield d, [], d in standing
        elif labels := [part.id for q in paper.questions for part in parts_under(d, paper, q)]:
            yield d, labels, True
