from fractions import Fraction

import pytest

from exgen.errors import ExgenError
from tests.support import marks_by_name, variants

TWENTY = "counts = { classes = [8, 12], features = { free = [6, 2], prize = [4, 1] } }\n"


def recompute(givens):
    extra = int(givens["smoothing"])
    scores = []
    for side in ("positive", "negative"):
        score = Fraction(givens[side], givens["positive"] + givens["negative"])
        for name, column in givens["features"].items():
            present = Fraction(column[side] + extra, givens[side] + 2 * extra)
            score *= 1 - present if name in givens["absent"] else present
        scores.append(score)
    return {
        "positive_score": str(scores[0]),
        "negative_score": str(scores[1]),
        "posterior": str(scores[0] / sum(scores)),
        "decision": "A" if scores[0] > scores[1] else "B",
    }


@pytest.mark.parametrize(
    "options",
    ['difficulty = "easy"', "", "features = 2\nsmoothing = true", TWENTY + 'absent = ["free"]'],
)
def test_keys_follow_from_the_givens(tmp_path, options):
    for question, _ in variants(tmp_path, "naive-bayes", 20, options):
        assert {p.name: p.answer for p in question.parts} == recompute(question.givens)


def test_no_cue_tells_the_decision(tmp_path):
    cues = []
    for question, _ in variants(tmp_path, "naive-bayes", 200, 'difficulty = "hard"'):
        givens, wins = question.givens, question.parts[-1].answer == "A"
        assert wins == (recompute(givens)["decision"] == "A")
        (zero,) = [c for c in givens["features"].values() if 0 in c.values()]
        larger = givens["positive"] > givens["negative"]
        cues.append((wins, wins == larger, wins == (zero["negative"] == 0)))
    assert all(75 < sum(cue) < 125 for cue in zip(*cues, strict=True))


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("Spam", "correct"),
        ("S", "correct"),
        ("não spam", "wrong"),
        ("Not spam", "wrong"),
        ("ham", "wrong"),
        ("¬S", "wrong"),
    ],
)
def test_the_class_can_be_named_in_either_language(tmp_path, typed, verdict):
    question, _ = variants(tmp_path, "naive-bayes", 1, TWENTY)[0]
    assert marks_by_name(question, decision=typed)["decision"].verdict == verdict


def test_the_decision_follows_the_students_own_scores(tmp_path):
    question, _ = variants(tmp_path, "naive-bayes", 1, TWENTY)[0]
    marks = marks_by_name(
        question, positive_score="0.15", negative_score="0.45", posterior="1/4", decision="ham"
    )
    assert [m.verdict for m in marks.values()] == ["correct", "wrong", *["follow-through"] * 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("counts = { classes = [5, 5], features = { free = [2, 2] } }", "tie"),
        (TWENTY + 'absent = ["prise"]', "did you mean 'prize'"),
        ('absent = ["prize"]', "give 'counts' too"),
        (TWENTY + "total = 50", "leave out total"),
        (TWENTY + 'story = ["spam", "credit"]', "'credit' has no feature 'free'"),
    ],
)
def test_bad_pins_are_refused(tmp_path, options, message):
    with pytest.raises(ExgenError, match=message):
        variants(tmp_path, "naive-bayes", 1, options)
