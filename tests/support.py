"""Exams and papers for tests, drawn without printing them."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace
from pypdf import PdfReader
from typer.testing import CliRunner

from exgen.exam.exam import read_exam
from exgen.exam.papers import draw_paper
from exgen.exam.seats import new_seats
from exgen.grading.marks import mark_question
from exgen.model.paper import Key, Printing, Student
from exgen.model.submission import Answer
from exgen.store.build import BuildFolder

ROOT = Path(__file__).parent.parent
EXAMS = ROOT / "banks" / "exams"


def write_exam(folder, text, name="exam.toml"):
    path = folder / name
    path.write_text(text if "title" in text.split("[[")[0] else f'title = "Quiz"\n{text}', "utf-8")
    return path


def sample_students(count):
    return [Student(f"{n:05}", f"Sample Student {n}") for n in range(1, count + 1)]


@dataclass
class Drawn:
    key: Key
    texts: dict

    def store(self, root):
        """A build folder with no PDFs, which is all that grading needs."""
        folder = BuildFolder(root)
        for paper in self.key.papers:
            folder.write_text(paper, self.texts[paper.code])
        folder.write_key(self.key)
        return folder


def draw_class(path, students, language="en", seed="1", spares=0):
    """`students` is a list of them, or how many sample students to make up."""
    exam = read_exam(path)
    key = Key(
        exam=exam.digest[:8].upper(),
        title=exam.settings.title.to(language),
        language=language,
        seed=seed,
        exam_digest=exam.digest,
        files_digest="",
        printing=Printing(answer_sheet=exam.settings.answer_sheet),
        question_ids=tuple(slot.id for slot in exam.slots),
    )
    roster = sample_students(students) if isinstance(students, int) else students
    drawn = [draw_paper(exam, seed, seat) for seat in new_seats(exam, key, roster, 0, spares)]
    return Drawn(
        replace(key, papers=tuple(paper for paper, _ in drawn)),
        {paper.code: text for paper, text in drawn},
    )


def variants(folder, kind, count, options="", language="en"):
    """That many (question, text) pairs of one type. `options` is TOML."""
    path = write_exam(folder, f'[[question]]\ntype = "{kind}"\n{options}')
    drawn = draw_class(path, count, language)
    return [
        (paper.questions[0], drawn.texts[paper.code].questions[paper.questions[0].id])
        for paper in drawn.key.papers
    ]


def marks_by_name(question, **typed):
    """The marks for answers given by part name."""
    answers = {part.id: Answer(typed[part.name]) for part in question.parts if part.name in typed}
    return {mark.part: mark for mark in mark_question(question, answers)}


def pdf_text(file):
    """With plain letters for mathematical italics, and single spaces."""
    text = " ".join(page.extract_text() for page in PdfReader(file).pages)
    return " ".join(unicodedata.normalize("NFKC", text).split())


def run_exgen(*arguments):
    """What a command prints. A refusal is raised."""
    from exgen.cli.main import app

    ran = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert ran.exit_code == 0, ran.output
    return ran.output


def doc_blocks(page, language):
    """The fenced blocks of a page of the docs."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"^```(?:{language})\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)
