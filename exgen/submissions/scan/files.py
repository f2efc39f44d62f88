"""A file of scans, read a few pages at a time so that its length does not matter."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from exgen.errors import ExgenError
from exgen.model.paper import Key
from exgen.model.sheet import SheetLayout, sheet_layout
from exgen.model.submission import Submission

# An ordered map, which may run in other processes.
Spread = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]

MAX_PAGES = 20_000

_PAGES_A_BATCH = 16
_EXTRA = ("cv2", "pypdfium2", "zxingcpp")


def read_scans(
    data: bytes | Path, source: str, key: Key, spread: Spread = map
) -> Iterator[Submission]:
    """One submission for each page of a PDF, TIFF, JPEG or PNG file."""
    try:
        _require_extra()
        if isinstance(data, Path):
            yield from _read_file(data, source, key, spread)
            return
        # Workers are sent a path, and not the whole file with every batch.
        with TemporaryDirectory() as folder:
            path = Path(folder, "scan")
            path.write_bytes(data)
            yield from _read_file(path, source, key, spread)
    except ExgenError as error:
        yield Submission(source, {}, problem=str(error))


def _require_extra() -> None:
    if not all(map(find_spec, _EXTRA)):
        raise ExgenError(
            'to read scans, run pip install ".[scan]" in the folder of exgen\'s source'
        )


def _read_file(path: Path, source: str, key: Key, spread: Spread) -> Iterator[Submission]:
    from exgen.submissions.scan.page import read_pages
    from exgen.submissions.scan.pictures import page_count

    count = page_count(path)
    if count > MAX_PAGES:
        raise ExgenError(f"a file of scans can have {MAX_PAGES} pages at most; split it")
    sources = [f"{source}, page {n + 1}" for n in range(count)] if count > 1 else [source]
    pages = list(enumerate(sources))
    if count <= _PAGES_A_BATCH:
        yield from read_pages(path, key.exam, partial(_layout_in, key), pages)
        return
    # Layouts share most of their fields, so they are far quicker to send than the key.
    layouts = {paper.code: sheet_layout(paper) for paper in key.papers}
    batches = [pages[start : start + _PAGES_A_BATCH] for start in range(0, count, _PAGES_A_BATCH)]
    for batch in spread(partial(read_pages, path.resolve(), key.exam, layouts.get), batches):
        yield from batch


def _layout_in(key: Key, code: str) -> SheetLayout | None:
    return next((sheet_layout(paper) for paper in key.papers if paper.code == code), None)
