"""Moodle XML: a category for each question, and in it a cloze question for each variant."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from io import BytesIO
from math import gcd, lcm

from exgen.export.gaps import Gap, Option
from exgen.export.portable import Portable, has_picture
from exgen.export.quiz import Quiz, Variant
from exgen.export.ranges import WRITTEN_DECIMALS, Range
from exgen.maths.decimals import plain

# Moodle rounds nothing, but adds about 1e-14 to every tolerance.
DECIMALS = WRITTEN_DECIMALS

_TYPES = {"number": "NUMERICAL", "one": "MULTICHOICE_V", "several": "MULTIRESPONSE"}


@dataclass(frozen=True)
class _Item:
    type: str
    name: str
    text: str
    feedback: str = ""
    points: Fraction = Fraction(0)


def moodle_xml(quizzes: Sequence[Quiz]) -> bytes:
    portable = Portable("@@PLUGINFILE@@/")

    def files(html: str) -> dict[str, str]:
        return {name: b64encode(data).decode() for name, data in portable.pictures_in(html).items()}

    categories = {
        # The exam's id keeps two builds of one title apart. A slash would start a subcategory.
        f"top/{quiz.title[:200].replace('/', '//')} [{quiz.exam}]/{name}": items
        for quiz in quizzes
        for name, items in _categories(quiz, portable)
    }
    values = {"categories": categories, "files": files, "plain": plain}
    quizzes[0].wording.write_page(data := BytesIO(), "lms/moodle.xml", **values)
    return data.getvalue()


def moodle_draws(name: str, variant: Variant) -> dict[str, list[Gap]]:
    """A question's parts by category. A cloze cannot hold an essay, so each is drawn apart."""
    essays = [gap for gap in variant.gaps if gap.form == "essay"]
    cloze = [gap for gap in variant.gaps if gap.form != "essay"]
    if len(variant.gaps) == 1:
        return {name: list(variant.gaps)}
    return ({name: cloze} if cloze else {}) | {f"{name}.{gap.part.name}": [gap] for gap in essays}


def _categories(quiz: Quiz, portable: Portable) -> Iterator[tuple[str, list[_Item]]]:
    if quiz.preface:
        name = str(quiz.say("preface"))
        yield name, [_Item("description", name, portable.html(quiz.preface))]
    for question, variants in quiz.questions.items():
        draws = [moodle_draws(question, variant) for variant in variants]
        for name in draws[0]:
            pairs = zip(variants, draws, strict=True)
            yield name, [_item(quiz, name, v, draw[name], portable) for v, draw in pairs]


def _item(quiz: Quiz, name: str, variant: Variant, gaps: list[Gap], portable: Portable) -> _Item:
    def outside(html: str) -> str:
        # A brace could start a gap.
        return portable.html(html).replace("{", "&#123;")

    essay = gaps[0].form == "essay"
    text, feedback = outside(variant.text.statement), ""
    for gap, weight in zip(gaps, _whole([gap.part.points for gap in gaps]), strict=True):
        letter = gap.part.id[-1] if len(gaps) > 1 else ""
        # A gap's own text cannot show the question's files.
        apart = any(has_picture(option.html) for option in gap.options)
        told = gap.form != "several" and not any(map(has_picture, gap.words.mistakes.values()))
        text += outside(quiz.say("part", gap=gap, letter=letter, apart=apart, lms="Moodle"))
        if not essay:
            listed = "~".join(_alternatives(gap, apart, told, portable))
            text += f"<div>{{{weight}:{_TYPES[gap.form]}:{listed}}}</div>"
        feedback += portable.html(quiz.say("solution", gap=gap, letter=letter, slips=not told))
    points = sum((gap.part.points for gap in gaps), Fraction(0))
    return _Item("essay" if essay else "cloze", f"{name} {variant.name}", text, feedback, points)


def _whole(points: list[Fraction]) -> list[int]:
    """A gap's weight is a whole number. These are the least in proportion to the points."""
    scaled = [int(share * lcm(*(p.denominator for p in points))) for share in points]
    return [weight // gcd(*scaled) for weight in scaled]


def _alternatives(gap: Gap, apart: bool, told: bool, portable: Portable) -> Iterator[str]:
    def feedback(html: str) -> str:
        return f"#{_in_gap(portable.html(html))}" if html and told else ""

    if gap.ranges:
        # The first that matches counts, so a mistake never takes a right answer's marks.
        yield from (f"={_with_tolerance(span)}" for span in gap.ranges.accepted)
        for name, span in gap.ranges.mistakes.items():
            yield f"%0%{_with_tolerance(span)}{feedback(gap.words.mistakes[name])}"
    for option in gap.options:
        mark = "=" if option.right else f"%{plain(-100 * _cost(gap, option), 7)}%"
        shown = option.label if apart and has_picture(option.html) else portable.html(option.html)
        yield f"{mark}{_in_gap(shown)}{feedback(option.feedback)}"


def _cost(gap: Gap, wrong: Option) -> Fraction:
    """The share of the points that choosing it loses, as in exgen."""
    if gap.form == "one":
        return gap.penalty
    *members, empty = gap.options
    if empty.right or wrong is empty:
        return Fraction(1)
    return Fraction(1, sum(not member.right for member in members))


def _with_tolerance(span: Range) -> str:
    low, high = span
    return f"{plain((low + high) / 2, DECIMALS + 1)}:{plain((high - low) / 2, DECIMALS + 1)}"


def _in_gap(html: str) -> str:
    """Moodle splits a gap at # ~ and }, then decodes entities once, then reads \\# as #."""
    entities = re.sub(r"[{}~\\]", lambda sign: f"&#{ord(sign[0])};", html)
    return entities.replace("&", "&amp;").replace("#", "\\#")
