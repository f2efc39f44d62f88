"""Endless variants of an exam's questions, which give away no paper of the real exam."""

import secrets
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from threading import Lock

from exgen.answers.written import Written
from exgen.errors import ExgenError, nearest
from exgen.exam.exam import Exam, Slot, read_exam
from exgen.exam.papers import draw_question
from exgen.model.language import Language
from exgen.model.paper import Question
from exgen.model.text import QuestionText
from exgen.readers.text import read_text
from exgen.store.files import write_bytes
from exgen.store.records import encode

# 60 draws make 1,770 pairs, so more than 3 repeats is the sign of under about 500 variants.
TRIAL_DRAWS = 60
MOST_REPEATS = 3

_SEED_BYTES = 16
_VARIANTS_KEPT = 2000


class Practice:
    """It may be shared between threads."""

    def __init__(self, exam: Exam, secret: str, left_out: dict[str, str]) -> None:
        self.exam = exam
        # The reason, by question id.
        self.left_out = left_out
        self.offered = {slot.id: slot for slot in exam.slots if slot.id not in left_out}
        # A build's seed is all digits, so this is never one, whatever the secret.
        self._seed = f"practice {secret}"
        self._drawing = Lock()
        self.variant = lru_cache(_VARIANTS_KEPT)(self._variant)

    def _variant(self, name: str, code: str, language: Language) -> tuple[Question, QuestionText]:
        """A code gives the same numbers in every language."""
        # An instructor's own question type need not be safe to run twice at once.
        with self._drawing:
            wording = self.exam.wording(language)
            return draw_question(self.exam, self.offered[name], self._seed, code, 1, wording)


def open_practice(
    path: Path, include: Collection[str] = (), seed_file: Path | None = None
) -> Practice:
    """`include` names questions to offer though they would give the exam away."""
    exam = read_exam(path)
    known = [slot.id for slot in exam.slots]
    for name in (name for name in include if name not in known):
        raise ExgenError(f"--include: {path} has no question '{name}'; {nearest(name, known)}")
    reasons = {slot.id: _why_secret(slot) for slot in exam.slots if slot.id not in include}
    left_out = {name: reason for name, reason in reasons.items() if reason}
    if len(left_out) == len(known):
        raise ExgenError(
            f"every question of {path} would give the exam away; "
            f"to offer one all the same, add --include {known[0]}"
        )
    return Practice(exam, _secret(seed_file or path.with_suffix(".practice-seed")), left_out)


def _why_secret(slot: Slot) -> str:
    """Empty where a student is unlikely to meet their own exam question in practice."""
    givens, answers = set(), set()
    for trial in range(1, TRIAL_DRAWS + 1):
        draft = slot.draw("trial", str(trial))
        if draft.pinned or any(isinstance(step.rule, Written) for step in draft.steps):
            return "it is fixed in the exam file"
        givens.add(encode(draft.givens))
        answers.add(tuple(step.rule.answer for step in draft.steps))
        if trial - len(givens) > MOST_REPEATS:
            return "it has few variants"
    return "its answers never change" if len(answers) == 1 else ""


def _secret(path: Path) -> str:
    """Kept in a file, so that links outlast a restart."""
    if not path.exists():
        write_bytes(path, f"{secrets.token_hex(_SEED_BYTES)}\n".encode(), durable=True)
    secret = read_text(path).strip()
    if len(secret) < 2 * _SEED_BYTES:
        raise ExgenError(f"{path} is too short to be a secret; delete it to get a new one")
    return secret
