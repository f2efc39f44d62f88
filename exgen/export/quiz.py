"""A build's papers regrouped for an LMS: by language, then by question, with each variant once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import unescape

from markupsafe import Markup

from exgen.export.gaps import Gap, gap_for
from exgen.export.portable import xml_safe
from exgen.html.wording import Wording, wording_for
from exgen.model.paper import Key, Paper, Question
from exgen.model.text import PaperText, QuestionText
from exgen.store.records import encode


@dataclass(frozen=True)
class Variant:
    # The version or the code of the first paper that has it.
    name: str
    question: Question
    text: QuestionText
    gaps: tuple[Gap, ...]


@dataclass(frozen=True)
class Quiz:
    """The papers of one language."""

    exam: str
    title: str
    wording: Wording
    # The instructor's instructions and formula sheet.
    preface: str
    # By question id, in the exam file's order. A question's variants all have the same parts.
    questions: dict[str, list[Variant]]
    # Each part or variant that the LMS has no fair way to ask.
    left_out: tuple[str, ...]

    def say(self, key: str, /, **values: object) -> Markup:
        return self.wording.say("lms/quiz", key, **values)


def quizzes_of(key: Key, texts: Mapping[str, PaperText], decimals: int) -> list[Quiz]:
    """`texts` is by paper code. `decimals` is how many of them the LMS keeps in an answer."""
    languages = sorted({paper.language for paper in key.papers})
    quizzes = []
    for language in languages:
        papers = [paper for paper in key.papers if paper.language == language]
        questions, left_out = {}, []
        for name in key.question_ids:
            variants = _variants(key.seed, name, papers, texts, decimals)
            questions[name], lost = _alike(name, variants)
            left_out += lost
        first = texts[papers[0].code]
        title = " ".join(xml_safe(unescape(first.title)).split())
        quizzes.append(
            Quiz(
                key.exam,
                title if len(languages) == 1 else f"{title} ({language})",
                wording_for(language),
                first.instructions + first.formula_sheet,
                {name: variants for name, variants in questions.items() if variants},
                tuple(left_out),
            )
        )
    return quizzes


def _variants(
    seed: str, name: str, papers: Sequence[Paper], texts: Mapping[str, PaperText], decimals: int
) -> list[Variant]:
    found: dict[bytes, Variant] = {}
    for paper, question in ((p, q) for p in papers for q in p.questions if q.id == name):
        text = texts[paper.code].questions[name]
        content = encode((text, [part.rule for part in question.parts]))
        if content not in found:
            wording = wording_for(paper.language)
            labels = (seed, paper.stream, name, "lms")
            gaps = (
                gap_for(part, text.parts[part.name], decimals, wording, (*labels, part.name))
                for part in question.parts
            )
            called = paper.version or paper.code
            found[content] = Variant(called, question, text, tuple(filter(None, gaps)))
    return list(found.values())


def _alike(name: str, variants: Sequence[Variant]) -> tuple[list[Variant], list[str]]:
    """The variants that ask as many parts as any does, and what that leaves out."""

    def asked(variant: Variant) -> list[str]:
        return [gap.part.name for gap in variant.gaps]

    if not variants:
        return [], []
    most = max(map(asked, variants), key=len)
    lost = [f"{name}, part '{p.name}'" for p in variants[0].question.parts if p.name not in most]
    lost += [f"{name}, variant {v.name}" for v in variants if asked(v) != most]
    return [variant for variant in variants if most and asked(variant) == most], lost
