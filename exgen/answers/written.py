"""Open answers, which a person marks."""

from typing import ClassVar, NoReturn

from exgen.answers.rule import Rule, UnreadableError


class Written(Rule[NoReturn], frozen=True, tag="open"):
    kind: ClassVar[str] = "open"

    # The height of the space to write in.
    lines: int = 8

    @property
    def answer(self) -> str:
        return ""

    def read(self, typed: str) -> NoReturn:
        raise UnreadableError("open")
