import pikepdf
import pypdf
import pytest
from pypdf.annotations import FreeText

from exgen.model.submission import Answer
from exgen.pdf.booklet import booklet_pdf
from exgen.submissions.collect import read_submissions
from tests.support import draw_class, write_exam

TYPED = {"1a": "12/40", "1b": "≈ 0,643"}


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam")
    drawn = draw_class(write_exam(folder, '[[question]]\ntype = "bayes-table"'), 1, "pt-BR")
    (paper,) = drawn.key.papers
    (folder / "paper.pdf").write_bytes(booklet_pdf(paper, drawn.texts[paper.code], drawn.key))
    return drawn.key, folder / "paper.pdf"


def by_pypdf(blank, path):
    writer = pypdf.PdfWriter(clone_from=blank)
    writer.update_page_form_field_values(None, TYPED)
    writer.write(path)


def by_pikepdf(blank, path):
    with pikepdf.open(blank) as pdf:
        for field in pdf.Root.AcroForm.Fields:
            if str(field.T) in TYPED:
                field.V = TYPED[str(field.T)]
        pdf.save(path)


def flattened(blank, path):
    writer = pypdf.PdfWriter(clone_from=blank)
    writer.update_page_form_field_values(None, TYPED, flatten=True)
    writer.remove_annotations("/Widget")
    del writer.root_object["/AcroForm"]
    writer.write(path)


def written_over(blank, path):
    writer = pypdf.PdfWriter(clone_from=blank)
    writer.add_annotation(0, FreeText(text="12/40", rect=(50, 50, 99, 70)))
    writer.write(path)


def edited(blank, path):
    with pikepdf.open(blank) as pdf:
        font = pikepdf.Dictionary(BaseFont=pikepdf.Name.Helvetica)
        pdf.pages[0].Resources.Font.Mine = font
        pdf.pages[0].contents_add(b"BT /Mine 9 Tf (1b: 2/3) Tj ET")
        pdf.save(path)


def handed_in(printed, save, folder):
    key, blank = printed
    save(blank, folder / "a.pdf")
    (submission,) = read_submissions([folder], key)
    assert submission.paper == key.papers[0].code
    return submission


@pytest.mark.parametrize("save", [by_pypdf, by_pikepdf])
def test_a_filled_paper(printed, save, tmp_path):
    submission = handed_in(printed, save, tmp_path)
    assert submission.answers == {label: Answer(typed) for label, typed in TYPED.items()}
    assert not submission.problem


@pytest.mark.parametrize(
    ("save", "problem"), [(flattened, "flattened"), (written_over, "outside"), (edited, "outside")]
)
def test_answers_outside_the_fields_go_to_review(printed, save, problem, tmp_path):
    assert problem in handed_in(printed, save, tmp_path).problem


def test_with_answer_sheets_a_pdf_is_read_as_a_scan(tmp_path):
    exam = write_exam(tmp_path, 'answer_sheet = true\n[[question]]\ntype = "d-separation"')
    drawn = draw_class(exam, 1)
    (paper,) = drawn.key.papers
    (tmp_path / "scan.pdf").write_bytes(booklet_pdf(paper, drawn.texts[paper.code], drawn.key))
    *_, sheet = read_submissions([tmp_path / "scan.pdf"], drawn.key)
    assert (sheet.paper, sheet.page) == (paper.code, 1)


def test_a_field_that_unpacks_to_too_much_is_refused(printed, tmp_path):
    with pikepdf.open(printed[1]) as pdf:
        pdf.Root.AcroForm.Fields[1].V = pdf.make_stream(b"1" * 30_000_000)
        pdf.save(tmp_path / "a.pdf")
    (submission,) = read_submissions([tmp_path], printed[0])
    assert submission.problem and not submission.answers
