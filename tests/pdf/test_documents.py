import io
import os
import subprocess
import sys

import pytest
from fontTools.ttLib import TTFont
from msgspec.structs import replace
from pypdf import PdfReader

from exgen.pdf.documents import paper_pdf, solution_pdf
from exgen.pdf.packs import write_pack
from exgen.pdf.render import html_to_pdf, load_weasyprint
from tests.support import EXAMS, ROOT, draw_class, pdf_text


def pages(count):
    breaks = '<p style="break-before: page">more</p>' * (count - 1)
    counter = '@page { @top-right { content: counter(page) " of " counter(pages) } }'
    return html_to_pdf(f"<style>{counter}</style><p>first</p>{breaks}")


@pytest.mark.parametrize(("duplex", "starts"), [(True, [1, 5, 9]), (False, [1, 4, 8])])
def test_each_paper_starts_a_leaf_and_counts_its_own_pages(tmp_path, duplex, starts):
    write_pack(tmp_path / "print.pdf", map(pages, (3, 4, 3)), duplex=duplex, papers=3)
    texts = [page.extract_text() for page in PdfReader(tmp_path / "print.pdf").pages]
    assert [number for number, text in enumerate(texts, 1) if "first" in text] == starts
    assert [texts[start - 1].split(" of ")[1][0] for start in starts] == ["3", "4", "3"]


def test_the_work_spared_on_styles_changes_no_byte(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    drawn = draw_class(EXAMS / "midterm.toml", 2)
    papers = [*drawn.key.papers, *(replace(p, large_print=True) for p in drawn.key.papers)]

    def printed():
        return [
            f(p, drawn.texts[p.code], drawn.key) for p in papers for f in (paper_pdf, solution_pdf)
        ]

    reusing = printed()
    monkeypatch.setattr("exgen.pdf.render.reuse_styles", lambda styles: None)
    whole = load_weasyprint().html.UA_STYLESHEET
    monkeypatch.setattr("exgen.pdf.render._default_sheet", lambda: whole)
    assert printed() == reusing


def test_a_paper_is_tagged_and_has_a_field_a_part():
    drawn = draw_class(EXAMS / "midterm.toml", 1, "pt-PT")
    paper = drawn.key.papers[0]
    reader = PdfReader(io.BytesIO(paper_pdf(paper, drawn.texts[paper.code], drawn.key)))
    assert list(reader.get_fields()) == ["paper", *(part.id for part in paper.parts)]
    assert reader.root_object["/Lang"] == "pt-PT"

    def figures(element):
        element = element.get_object()
        if isinstance(element, dict):
            yield from [element] if element.get("/S") == "/Figure" else ()
            for child in element.get("/K", ()):
                yield from figures(child)

    alternatives = [figure["/Alt"] for figure in figures(reader.root_object["/StructTreeRoot"])]
    assert sum("Grafo" in text for text in alternatives) == 6
    assert all(alternatives)


def test_mathematics_prints_on_a_machine_with_no_fonts(tmp_path):
    (tmp_path / "fonts.conf").write_text("<fontconfig></fontconfig>")
    html = (
        '¬ ∝ ⊥ <var>α</var><sub>1</sub> <span class="frac"><span>3</span><span>4</span></span> ção'
    )
    script = (
        "import sys; from exgen.pdf.render import html_to_pdf;"
        f"sys.stdout.buffer.write(html_to_pdf({html!a}, ['question.css', 'print.css']))"
    )
    no_fonts = {**os.environ, "FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    pdf = subprocess.run([sys.executable, "-c", script], env=no_fonts, capture_output=True).stdout
    assert set("¬∝⊥α134ção") <= set(pdf_text(io.BytesIO(pdf)))


def test_every_sign_on_every_type_is_in_the_bundled_fonts():
    drawn = draw_class(EXAMS / "all-types.toml", 1, "pt-BR")
    paper = drawn.key.papers[0]
    reader = PdfReader(io.BytesIO(solution_pdf(paper, drawn.texts[paper.code], drawn.key)))
    fonts = {
        font.get_object()["/BaseFont"] for font in reader.pages[0]["/Resources"]["/Font"].values()
    }
    assert all("Exgen-Serif" in name for name in fonts), fonts


def test_a_document_cannot_pull_in_a_file(tmp_path):
    (tmp_path / "secret.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg"><text y="20">secret</text></svg>'
    )
    pdf = html_to_pdf(f'<p>shown <img src="{(tmp_path / "secret.svg").as_uri()}"></p>')
    assert pdf_text(io.BytesIO(pdf)) == "shown"


def test_the_bold_face_has_every_sign():
    regular, bold = (
        TTFont(ROOT / "templates" / "fonts" / f"ExgenSerif-{face}.ttf").getBestCmap().keys()
        for face in ("Regular", "Bold")
    )
    assert regular <= bold
