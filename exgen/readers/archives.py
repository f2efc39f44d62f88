"""Zip files, read in memory and within limits. Word and Excel files are zips too."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from exgen.errors import ExgenError

ZIP_SIGNATURE = b"PK\x03\x04"

_ENCRYPTED = 1
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


@contextmanager
def opened_zip(source: bytes | Path, name: str, most_bytes: int) -> Iterator[ZipFile]:
    try:
        archive = ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except (*_DAMAGE, OSError):
        raise ExgenError(f"{name} is damaged or cut short; download or save it again") from None
    with archive:
        if unpacked_size(archive) > most_bytes:
            raise ExgenError(f"{name} unpacks to over the limit of {most_bytes / 2**20:g} MB")
        yield archive


def unpacked_size(archive: ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


def read_member(archive: ZipFile, member: ZipInfo, name: str) -> bytes:
    """Never more than the size that the archive declares, whatever the member really holds."""
    if member.flag_bits & _ENCRYPTED:
        raise ExgenError(f"{name} is locked with a password; unpack it first")
    # zipfile cannot bound what the other methods unpack in one step.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ExgenError(f"{name} is compressed in an unusual way; unpack it first")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (*_DAMAGE, OSError):
        raise ExgenError(f"{name} is damaged or cut short; download or save it again") from None
