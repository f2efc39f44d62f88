"""Everything that one student is handed: the paper, and its answer sheet if the exam has one."""

from exgen.model.paper import Key, Paper
from exgen.model.text import PaperText
from exgen.pdf.documents import paper_pdf
from exgen.pdf.packs import with_pages
from exgen.pdf.sheet import sheet_pdf, stamped


def booklet_pdf(paper: Paper, text: PaperText, key: Key, *, fillable: bool = True) -> bytes:
    questions = paper_pdf(paper, text, key, fillable=fillable)
    if not key.has_sheet(paper):
        return questions
    sheet = sheet_pdf(paper, text, key, key.printing.size)
    return with_pages(stamped(questions, paper, key), sheet, own_leaves=True)
