"""Files as bytes and bytes as text."""

import unicodedata
from pathlib import Path

from charset_normalizer import from_bytes

from exgen.errors import ExgenError

MAX_FILE_BYTES = 20 * 2**20


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise ExgenError(f"{path} is over the limit of {limit / 2**20:g} MB")
        return path.read_bytes()
    except PermissionError:
        raise ExgenError(f"cannot read {path}: if it is open in Excel, close it") from None
    except OSError as error:
        raise ExgenError(f"cannot read {path}: {error.strerror}") from None


def decode_text(data: bytes, name: str) -> str:
    """Text with Unix line ends and composed accents, from UTF-8, UTF-16 or cp1252."""
    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if best is None:
        raise ExgenError(f"{name} is not a text file")
    return unicodedata.normalize("NFC", str(best)).replace("\r\n", "\n").replace("\r", "\n")


def well_formed(text: str) -> str:
    """A name on disk, an argument or a JSON string can hold half of a surrogate pair, which no
    file that exgen writes could.
    """
    return text.encode(errors="replace").decode()


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decode_text(read_bytes(path, limit), str(path))
