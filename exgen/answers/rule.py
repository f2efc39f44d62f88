"""What every kind of answer can do. Reading comes before judging: unreadable is not wrong."""

from collections.abc import Mapping
from fractions import Fraction
from typing import ClassVar, Generic, TypeVar

from msgspec import Struct

from exgen.errors import ExgenError

MAX_TYPED = 400

Reading = TypeVar("Reading")


class UnreadableError(ExgenError):
    """An answer that a person must read. `reason` is a key in templates/doubts.toml."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Rule(Struct, Generic[Reading], frozen=True, tag_field="is"):
    """How one part is marked. It is stored in the key and needs nothing else."""

    kind: ClassVar[str]

    @property
    def answer(self) -> str:
        """Text that earns full marks."""
        raise NotImplementedError

    def read(self, typed: str) -> Reading:
        """What the student meant, or UnreadableError."""
        if len(typed) > MAX_TYPED:
            raise UnreadableError("too-long")
        return self._read(typed)

    def _read(self, typed: str) -> Reading:
        raise NotImplementedError

    def share(self, reading: Reading) -> Fraction:
        """The share of the part's points that the reading earns."""
        raise NotImplementedError

    def mistake_shown(self, reading: Reading, mistakes: Mapping[str, str]) -> str | None:
        """The known mistake that gives this reading."""
        return next((name for name, text in mistakes.items() if self.read(text) == reading), None)

    def accepts_mistake(self, text: str) -> bool:
        """Whether a student who made this mistake could get full marks."""
        return self.share(self.read(text)) == 1

    @property
    def inputs(self) -> set[str]:
        """The earlier parts that this one is worked from."""
        return set()

    def follows(self, reading: Reading, earlier: Mapping[str, Fraction]) -> bool:
        """Whether the reading is what those values of the earlier parts lead to."""
        return False
