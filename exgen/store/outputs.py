"""The files that grading writes again on every run. One that a person edited is never lost.

A journal holds the digest of everything written, each entered before its file is. So even after
a kill, a file whose digest is not there is someone's work, and is moved to edited/.
"""

from hashlib import sha256
from itertools import count
from pathlib import Path

from exgen.errors import ExgenError
from exgen.store.files import write_bytes
from exgen.store.received import Received


class Outputs:
    """Names are relative to the grades folder, with forward slashes."""

    def __init__(self, grades: Path) -> None:
        self.root = grades
        # Where edited files were moved to.
        self.moved: list[Path] = []
        self._journal = Received(grades).root / "written.txt"
        self._journal.parent.mkdir(parents=True, exist_ok=True)
        self._ours: dict[str, set[str]] = {}
        lines = self._journal.read_bytes() if self._journal.exists() else b""
        for line in lines.decode(errors="replace").split("\n"):
            digest, _, name = line.partition(" ")
            self._ours.setdefault(name, set()).add(digest)

    def names(self, folder: str) -> set[str]:
        return {name for name in self._ours if name.startswith(f"{folder}/")}

    def holds(self, name: str, data: bytes) -> bool:
        return self._read(name) == data

    def write(self, name: str, data: bytes) -> None:
        digest = _digest(data)
        with self._journal.open("ab") as journal:
            journal.write(f"\n{digest} {name}".encode())
        if (present := self._read(name)) != data:
            self._spare_if_edited(name, present)
            write_bytes(self.root / name, data)
        self._ours[name] = {digest}

    def remove(self, name: str) -> None:
        if name in self._ours:
            self._spare_if_edited(name, self._read(name))
            try:
                (self.root / name).unlink(missing_ok=True)
            except OSError:
                raise self._locked(name) from None
            del self._ours[name]

    def close(self) -> None:
        """Forgets the digests of earlier versions."""
        lines = (f"{one} {name}" for name, digests in self._ours.items() if name for one in digests)
        write_bytes(self._journal, "\n".join(lines).encode())

    def _read(self, name: str) -> bytes | None:
        try:
            return (self.root / name).read_bytes()
        except FileNotFoundError:
            return None
        except OSError:
            raise self._locked(name) from None

    def _spare_if_edited(self, name: str, present: bytes | None) -> None:
        if present is None or _digest(present) in self._ours.get(name, ()):
            return
        first = self.root / "edited" / name
        places = (first.with_stem(f"{first.stem}-{n}") for n in count(1))
        place = next(path for path in places if not path.exists())
        try:
            place.parent.mkdir(parents=True, exist_ok=True)
            self.moved.append((self.root / name).rename(place))
        except OSError:
            raise self._locked(name) from None

    def _locked(self, name: str) -> ExgenError:
        return ExgenError(
            f"cannot replace {self.root / name}: "
            "if it is open in Excel or a PDF viewer, close it and run again"
        )


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:20]
