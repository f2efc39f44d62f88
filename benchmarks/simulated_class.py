"""Simulated students, for measuring the class report. They know nothing of its tests.

Honest ones go wrong as people do, mostly in ways that no known mistake explains and that tend to
land on other papers' answers: a misread given, a round guess, a memorised practice paper.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import exp
from pathlib import Path
from random import Random
from string import ascii_uppercase

from msgspec.structs import replace

from exgen.answers.choice import Choice, YesNo
from exgen.answers.expression import Apply, Expr, Literal, number, source, walk
from exgen.answers.grammar import parse
from exgen.answers.number import Number
from exgen.exam.exam import read_exam
from exgen.exam.papers import draw_paper
from exgen.grading.marks import mark_question
from exgen.maths.decimals import places_for, plain
from exgen.model.mark import Result
from exgen.model.paper import Paper, Part, Question
from exgen.model.submission import Answer

# By question id and part name.
Answers = dict[tuple[str, str], str]


def draw_pool(path: Path, size: int, seed: str) -> list[Paper]:
    exam = read_exam(path)
    seats = (Paper(f"P{n}", None, f"P{n}", f"paper {n}", "en", ()) for n in range(size))
    return [draw_paper(exam, seed, seat)[0] for seat in seats]


def seated(pool: Sequence[Paper], students: int, versions: int, random: Random) -> list[Paper]:
    """A class's papers: all different, or that many versions."""
    if not versions:
        return random.sample(pool, students)
    shared = [
        replace(p, version=v)
        for p, v in zip(random.sample(pool, versions), ascii_uppercase, strict=False)
    ]
    return [replace(shared[n % versions], code=f"S{n}") for n in range(students)]


def honest(paper: Paper, practice: Paper, random: Random, level: float = 0.6) -> Answers:
    """`practice` is a paper that the student may have learnt by heart. `level` is in logits."""
    ability = random.gauss(level, 1.3)
    style = _style(random)
    answers: Answers = {}
    for question, learnt in zip(paper.questions, practice.questions, strict=True):
        skill = 1 / (1 + exp(-ability - random.gauss(0, 0.7) - Random(question.id).gauss(0, 0.5)))
        lost = random.random() > skill and random.random() > skill
        habit = random.choices(("guess", "recall", "blank"), (6, 1, 3))[0] if lost else "work"
        own: dict[str, Fraction] = {}
        for part, recalled in zip(question.parts, learnt.parts, strict=False):
            if habit == "blank":
                continue
            if not isinstance(rule := part.rule, Number):
                knows = habit == "work" and random.random() < skill
                answers[question.id, part.name] = part.answer if knows else _picked(part, random)
                continue
            if habit == "recall" and isinstance(recalled.rule, Number):
                value = recalled.rule.value
            elif habit == "guess":
                value = _guess(rule, random)
            elif random.random() < (1 + skill) / 2:
                value = rule.worked_from(own) or rule.value
            else:
                value = _slip(question, part, rule, own, random)
            typed = _typed(value, style, random)
            answers[question.id, part.name] = typed
            own[part.name] = random.choice((value, Fraction(typed)))
    return answers


def copied(answers: Answers, other: Paper, questions: int, random: Random) -> Answers:
    """Those answers, with that many numeric questions taken from a correct paper."""
    numeric = [q for q in other.questions if any(part.kind == "number" for part in q.parts)]
    style = _style(random)
    return answers | {
        (question.id, part.name): (
            _typed(part.rule.value, style, random) if isinstance(part.rule, Number) else part.answer
        )
        for question in random.sample(numeric, questions)
        for part in question.parts
    }


def marked(paper: Paper, answers: Answers) -> Result:
    marks = tuple(
        mark
        for q in paper.questions
        for mark in mark_question(
            q, {p.id: Answer(answers.get((q.id, p.name), "")) for p in q.parts}
        )
    )
    status = "review" if any(mark.verdict == "review" for mark in marks) else "final"
    return Result(paper, status, marks, sum((m.points for m in marks), Fraction(0)), paper.points)


def honest_class(papers: Sequence[Paper], pool: Sequence[Paper], random: Random) -> list[Answers]:
    """Classes differ in level. Students practised on papers that nobody here sits."""
    level = random.uniform(-0.5, 1.5)
    sat = {paper.stream for paper in papers}
    unseen = [paper for paper in pool if paper.stream not in sat]
    return [honest(paper, random.choice(unseen), random, level) for paper in papers]


def miskeyed(paper: Paper) -> Paper:
    """With a wrong key for the first part, as after a typo on the printed paper."""
    question, part = paper.questions[0], paper.parts[0]
    assert isinstance(part.rule, Number)
    part = replace(part, rule=replace(part.rule, value=part.rule.value * Fraction(87, 100)))
    question = replace(question, parts=(part, *question.parts[1:]))
    return replace(paper, questions=(question, *paper.questions[1:]))


def _style(random: Random) -> tuple[float, int]:
    """How often a student leaves a fraction, and how many significant digits they write."""
    return random.choice((0, 0.5, 1)), random.choice((2, 3, 3, 4))


def _typed(value: Fraction, style: tuple[float, int], random: Random) -> str:
    fractions, digits = style
    if value.denominator == 1 or (value.denominator < 1000 and random.random() < fractions):
        return str(value)
    return plain(value, max(places_for(value, digits), 2))


def _picked(part: Part, random: Random) -> str:
    if isinstance(part.rule, YesNo):
        return random.choice(("yes", "no"))
    if isinstance(part.rule, Choice):
        return random.choice(part.rule.options)
    return random.choice([*part.mistakes.values(), ""])


def _guess(rule: Number, random: Random) -> Fraction:
    if rule.scale != "probability":
        return Fraction(round(rule.value * Fraction(random.uniform(0.5, 1.5))))
    parts = random.choice((2, 3, 4, 5, 10, 10, 10, 20, 20, 100))
    return Fraction(random.randrange(1, parts), parts) / (10 if rule.value < 0.05 else 1)


def _slip(
    question: Question, part: Part, rule: Number, own: dict[str, Fraction], random: Random
) -> Fraction:
    way = random.choices(("known", "misread", "digit", "coarse", "guess"), (35, 30, 15, 10, 10))[0]
    if way == "known" and part.mistakes:
        return Fraction(random.choice(list(part.mistakes.values())))
    formula = parse(rule.formula)
    givens = [node for node in walk(formula) if isinstance(node, Literal)]
    if way == "misread" and givens:
        # The wrong cell of the table, which is what another paper may have in the right one.
        given = random.choice(givens)
        cells = [n for n in question.numbers.values() if (n < 1) == (given.value < 1)]
        misread = _swapped(formula, given, number(random.choice([*cells, given.value + 1])))
        mistaken = Number(rule.value, source(misread), rule.scale)
        return mistaken.worked_from(own) or _guess(rule, random)
    if way == "coarse" and rule.scale == "probability":
        return Fraction(plain(rule.value, places_for(rule.value, 1)))
    if way == "guess":
        return _guess(rule, random)
    decimals = 0 if rule.scale == "count" else places_for(rule.value, random.choice((1, 2, 2)))
    return abs(rule.value + random.choice((-2, -1, 1, 2)) * Fraction(10) ** -decimals)


def _swapped(expr: Expr, old: Expr, new: Expr) -> Expr:
    if isinstance(expr, Apply):
        return Apply(expr.operation, tuple(_swapped(e, old, new) for e in expr.operands))
    return new if expr == old else expr
