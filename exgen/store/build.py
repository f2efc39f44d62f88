"""The build folder. It is all that grading, feedback and reprints need, wherever it is moved."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import Struct
from msgspec.structs import replace

from exgen.errors import ExgenError
from exgen.model.erratum import Erratum
from exgen.model.paper import FORMAT, Key, Paper
from exgen.model.text import PaperText
from exgen.store.files import write_bytes
from exgen.store.records import decode, encode, one_a_line, read_record

_INLINE_PICTURE = re.compile(rb'src=\\"data:image/([a-z+]+);base64,([A-Za-z0-9+/=]+)')
_STORED_PICTURE = re.compile(rb'src=\\"picture:([0-9a-f]+\.([a-z+]+))')


class _Versioned(Struct):
    format: int


@dataclass(frozen=True)
class BuildFolder:
    root: Path

    @property
    def key_file(self) -> Path:
        return self.root / "key.json"

    @property
    def grades(self) -> Path:
        return self.root / "grades"

    @property
    def frozen(self) -> Path:
        """The words and pictures of every paper, solutions included."""
        return self.root / "frozen"

    def paper_file(self, paper: Paper) -> Path:
        return self.root / "students" / paper.who / "paper.pdf"

    def answer_file(self, paper: Paper) -> Path:
        return self.paper_file(paper).with_name("answers.txt")

    def problem_set_file(self, paper: Paper) -> Path:
        return self.root / "problem-sets" / f"{paper.who}.pdf"

    def solution_file(self, paper: Paper) -> Path:
        return self.root / "solutions" / f"{paper.who}.pdf"

    def text_file(self, paper: Paper) -> Path:
        return self.frozen / f"{paper.code}.json"

    def read_key(self) -> Key:
        if not self.key_file.is_file():
            raise ExgenError(f"{self.root} is not a build folder: it has no key.json")
        if (found := read_record(self.key_file, _Versioned).format) != FORMAT:
            raise ExgenError(f"{self.key_file} has format {found}; upgrade exgen to read it")
        return read_record(self.key_file, Key)

    def write_key(self, key: Key) -> None:
        """One paper a line, so that a search for a name or a code shows the whole paper."""
        write_bytes(self.key_file, one_a_line(replace(key, papers=()), key.papers), durable=True)

    def read_text(self, paper: Paper) -> PaperText:
        """With the errata applied. The stored text stays as it was first printed."""
        try:
            data = _STORED_PICTURE.sub(self._inline, self.text_file(paper).read_bytes())
            text = decode(data, PaperText)
        except (OSError, ValueError) as error:
            raise ExgenError(
                f"the text of paper {paper.code} is missing or damaged ({error}); "
                "keep the whole build folder together"
            ) from None
        for erratum in self.read_errata():
            text = erratum.applied(text, paper.language)
        return text

    def read_errata(self) -> tuple[Erratum, ...]:
        path = self.frozen / "errata.json"
        return read_record(path, tuple[Erratum, ...]) if path.exists() else ()

    def write_errata(self, errata: tuple[Erratum, ...]) -> None:
        write_bytes(self.frozen / "errata.json", encode(errata), durable=True)

    def write_text(self, paper: Paper, text: PaperText) -> None:
        """Pictures are stored once, however many papers show them."""
        write_bytes(self.text_file(paper), _INLINE_PICTURE.sub(self._store, encode(text)))

    def _store(self, found: re.Match[bytes]) -> bytes:
        name = f"{sha256(found[2]).hexdigest()[:20]}.{found[1].decode()}"
        if not (self.frozen / name).exists():
            write_bytes(self.frozen / name, b64decode(found[2]))
        return b'src=\\"picture:' + name.encode()

    def _inline(self, found: re.Match[bytes]) -> bytes:
        picture = b64encode((self.frozen / found[1].decode()).read_bytes())
        return b'src=\\"data:image/%b;base64,%b' % (found[2], picture)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps two runs from writing one folder at once. The lock ends with its process."""
    lock = FileLock(folder / ".lock", timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise ExgenError(f"another exgen is working in {folder}; wait for it to end") from None
    except OSError as error:
        raise ExgenError(f"cannot write in {folder}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()
