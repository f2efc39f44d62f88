"""A Canvas QTI 1.2 package.

A Canvas question has one box for a number, and each group is drawn on its own. So every part is a
group, whose items each carry their whole statement.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from exgen.errors import ExgenError
from exgen.export.gaps import Gap
from exgen.export.portable import Portable
from exgen.export.quiz import Quiz, Variant
from exgen.export.ranges import WRITTEN_DECIMALS
from exgen.maths.decimals import plain

# Most versions of Canvas round what a student types to this many.
DECIMALS = 4
# It puts an apology in the place of a longer text.
MAX_TEXT = 16 * 1024


@dataclass(frozen=True)
class _Item:
    id: str
    title: str
    gap: Gap
    text: str
    solution: str


def canvas_zip(quizzes: Sequence[Quiz]) -> bytes:
    portable = Portable("%24IMS-CC-FILEBASE%24/images/")
    shared = {"html": portable.html, "plain": partial(plain, most=WRITTEN_DECIMALS)}
    by_id = {_id(quiz): quiz for quiz in quizzes}
    with ZipFile(package := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, quiz in by_id.items():
            values = {"id": name, "quiz": quiz, "groups": _groups(quiz, portable), **shared}
            for member, page in ((name, "quiz"), ("assessment_meta", "meta")):
                with archive.open(f"{name}/{member}.xml", "w") as file:
                    quiz.wording.write_page(file, f"lms/canvas-{page}.xml", **values)
        for name, data in portable.pictures.items():
            archive.writestr(f"images/{name}", data)
        listed = {"quizzes": list(by_id), "pictures": portable.pictures}
        manifest = quizzes[0].wording.page("lms/canvas-manifest.xml", **listed)
        archive.writestr("imsmanifest.xml", manifest)
    return package.getvalue()


def canvas_draws(name: str, variant: Variant) -> dict[str, list[Gap]]:
    """A question's parts by group."""
    several = len(variant.question.parts) > 1
    return {f"{name}.{gap.part.name}" if several else name: [gap] for gap in variant.gaps}


def _groups(quiz: Quiz, portable: Portable) -> dict[str, list[_Item]]:
    groups: dict[str, list[_Item]] = {}
    for question, variants in quiz.questions.items():
        for variant in variants:
            statement = portable.html(variant.text.statement)
            for name, (gap,) in canvas_draws(question, variant).items():
                title = f"{name} {variant.name}"
                text = statement + portable.html(_asking(quiz, variant, gap))
                if len(text) > MAX_TEXT:
                    raise ExgenError(
                        f"{title} has {len(text)} characters of HTML, and Canvas takes "
                        f"{MAX_TEXT}; shorten the question or its tables, and build again"
                    )
                solution = quiz.say("solution", gap=gap, letter="", slips=gap.form != "one")
                item = _Item(_id(quiz, title), title, gap, text, portable.html(solution))
                groups.setdefault(name, []).append(item)
    return groups


def _asking(quiz: Quiz, variant: Variant, gap: Gap) -> str:
    """The part, after any that it is worked from, since its wording may lean on theirs."""
    inputs = gap.part.rule.inputs
    steps = [words.prompt for name, words in variant.text.parts.items() if name in inputs]
    part = quiz.say("part", gap=gap, letter="", apart=False, lms="Canvas")
    return quiz.say("steps", steps=steps) + part if steps else part


def _id(quiz: Quiz, title: str = "") -> str:
    """The same in every export of a build, so that Canvas can update what it has imported."""
    return "g" + sha256(f"{quiz.exam} {quiz.wording.language} {title}".encode()).hexdigest()[:32]
