"""The files that exgen writes again on every run. One that a person edited is never lost.

A journal holds the digest of everything written, each entered before its file is. So even after
a kill, a file whose digest is not there is someone's work, and is moved aside.
"""

from hashlib import sha256
from itertools import count
from pathlib import Path

from exgen.errors import ExgenError
from exgen.store.build import BuildFolder
from exgen.store.files import replacing, write_bytes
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
        place = _numbered(self.root / "edited" / name)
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


def write_for_lms(folder: BuildFolder, path: Path, data: bytes) -> Path | None:
    """For a file that may go anywhere. Returns where it moved an edited one, or another's."""
    journal, kept = folder.frozen / "written.txt", None
    ours = journal.read_bytes() if journal.exists() else b""
    write_bytes(journal, ours + f"{_digest(data)}\n".encode())
    with replacing(path) as scratch:
        scratch.write_bytes(data)
        present = path.read_bytes() if path.is_file() else b""
        if present not in (b"", data) and _digest(present).encode() not in ours:
            kept = path.rename(_numbered(path.with_stem(f"{path.stem}-kept")))
    return kept


def _numbered(path: Path) -> Path:
    places = (path.with_stem(f"{path.stem}-{n}") for n in count(1))
    return next(place for place in places if not place.exists())


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:20]
