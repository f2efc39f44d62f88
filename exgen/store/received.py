"""Everything that was handed in, kept in the grades folder so that no rerun needs the files."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from exgen.errors import ExgenError
from exgen.model.paper import Key
from exgen.model.receipt import Receipt, place_within
from exgen.model.submission import Submission
from exgen.store.files import write_bytes
from exgen.store.records import encode, one_a_line, read_record

FORMAT = 1


class _Heading(Struct):
    format: int
    build: str


class _Register(_Heading):
    receipts: list[Receipt]


@dataclass(frozen=True)
class Received:
    grades: Path

    @property
    def root(self) -> Path:
        return self.grades / "records"

    @property
    def register(self) -> Path:
        return self.root / "received.json"

    def picture(self, name: str) -> Path:
        return self.root / "pictures" / name

    def read(self, key: Key) -> list[Receipt]:
        if not self.register.exists():
            return []
        heading = read_record(self.register, _Heading)
        if heading.format != FORMAT:
            raise ExgenError(f"{self.register} has format {heading.format}; upgrade exgen")
        if heading.build != _build(key):
            raise ExgenError(f"{self.grades} holds the grades of another build; give another --out")
        return read_record(self.register, _Register).receipts

    def write(self, key: Key, receipts: Sequence[Receipt]) -> None:
        head = _Register(FORMAT, _build(key), [])
        write_bytes(self.register, one_a_line(head, receipts), durable=True)

    def take(self, submission: Submission, now: str) -> Receipt:
        """Its pictures go to disk at once, so that a long scan is never held in memory."""
        files = {name: self._keep(picture) for name, picture in submission.images.items()}
        answers = {
            label: replace(answer, image=files.get(answer.image, "")) if answer.image else answer
            for label, answer in submission.answers.items()
        }
        kept = replace(submission, answers=answers, images={})
        sheet = files.get("page", "")
        return Receipt(_identity(kept, sheet), now, kept, sheet)

    def _keep(self, picture: bytes) -> str:
        ending = "png" if picture.startswith(b"\x89PNG") else "jpeg"
        name = f"{sha256(picture).hexdigest()[:20]}.{ending}"
        if not self.picture(name).exists():
            write_bytes(self.picture(name), picture, durable=True)
        return name


def _identity(submission: Submission, sheet: str) -> str:
    """The same in a later download, and for a row that names its student wherever it moves."""
    place = place_within(submission)
    claims = (submission.paper, submission.student, submission.sender, submission.sender_id)
    if any(claims) and not submission.saved_as:
        place = ""
    elif not place.startswith("/"):
        place = "/".join(Path(submission.file).parts[-2:]) + place
    content = (
        sorted(submission.answers.items()),
        sheet,
        bool(submission.problem),
        submission.digest,
    )
    digest = sha256(encode((claims, place, content))).hexdigest()
    return f"s{digest[:10]}"  # The letter keeps a spreadsheet from taking it for a number.


def _build(key: Key) -> str:
    return sha256(f"{key.exam} {key.seed}".encode()).hexdigest()[:12]
