"""Writing that an interruption cannot leave half done, and file names that work everywhere."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pathvalidate import sanitize_filename

from exgen.errors import ExgenError

MAX_NAME = 60


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path to write. It takes the place of `path` only once it is whole."""
    scratch = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except PermissionError:
        raise ExgenError(
            f"cannot write {path}: if it is open in Excel or a PDF viewer, close it and run again"
        ) from None
    except OSError as error:
        raise ExgenError(f"cannot write {path}: {error.strerror or error}") from None


def write_bytes(path: Path, data: bytes | bytearray, *, durable: bool = False) -> None:
    """`durable` also survives a power cut. It is slow, so it is for what cannot be made again."""
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def safe_name(text: str) -> str:
    """One path component that Windows, macOS and Linux all accept."""
    name = re.sub(r"[^\w@.+-]", "_", unicodedata.normalize("NFC", text)).strip(".")
    return sanitize_filename(name[:MAX_NAME], replacement_text="_") or "_"
