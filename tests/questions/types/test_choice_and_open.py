from collections import Counter

import pytest

from exgen.errors import ExgenError
from tests.support import marks_by_name, variants

WRONG = 'wrong = [{ text = "None", last = true }, { text = "Six", feedback = "Even." }, 9]\n'


def label_of(text, words):
    return next(k for k, shown in text.parts["answer"].options.items() if shown == words)


def test_the_right_option_moves_evenly_and_the_last_stays(tmp_path):
    options = 'prompt = "Prime?"\nright = { en = "Five", pt = "Cinco" }\n' + WRONG
    drawn = variants(tmp_path, "choice", 210, options, "pt-PT")
    for question, text in drawn:
        assert (question.parts[0].answer, "D") == (label_of(text, "Cinco"), label_of(text, "None"))
        mistake = marks_by_name(question, answer=label_of(text, "Six"))["answer"].mistake
        assert text.parts["answer"].mistakes[mistake] == "Even."
    assert min(Counter(question.parts[0].answer for question, _ in drawn).values()) > 50


def test_several_right_options_earn_partial_credit(tmp_path):
    question, text = variants(tmp_path, "choice", 1, 'prompt = "Prime?"\nright = [5, 7]\n' + WRONG)[
        0
    ]
    five, seven = label_of(text, "5"), label_of(text, "7")
    verdicts = [
        marks_by_name(question, answer=a)["answer"].verdict for a in (five + seven, five, "ABCDE")
    ]
    assert verdicts == ["correct", "partial", "wrong"]


def test_an_option_cannot_be_both_right_and_wrong(tmp_path):
    with pytest.raises(ExgenError, match="'9' is given twice"):
        variants(tmp_path, "choice", 1, 'prompt = "Prime?"\nright = "9"\n' + WRONG)


def test_an_open_answer_waits_for_a_person(tmp_path):
    question, text = variants(
        tmp_path, "open", 1, 'prompt = "Why?"\nsolution = "*So.*"\nheight = 3'
    )[0]
    assert (question.parts[0].rule.lines, text.parts["answer"].solution) == (3, "<em>So.</em>")
    assert marks_by_name(question, answer="Because")["answer"].verdict == "review"
