"""Spreading work over the cores, and telling how far it has come."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from typing import TypeVar

import loky

from exgen.errors import ExgenError
from exgen.garbage import collect_seldom

_Item = TypeVar("_Item")
_Outcome = TypeVar("_Outcome")

# Called with what is being done, how many are done, and how many there are.
Progress = Callable[[str, int, int], None]

_IDLE_SECONDS = 5


def no_progress(task: str, done: int, total: int) -> None:
    """For callers that show none."""


def worker_count(jobs: int | None, items: int, worth: int) -> int:
    """`worth` is how many items repay starting one more process."""
    if jobs is not None and jobs < 1:
        raise ExgenError("--jobs must be 1 or more")
    return max(min(jobs or loky.cpu_count(), items // worth), 1)


def batches(items: Sequence[_Item], size: int) -> list[Sequence[_Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def in_parallel(
    function: Callable[[_Item], _Outcome],
    items: Sequence[_Item],
    workers: int,
    *,
    apart: bool = False,
) -> Iterator[_Outcome]:
    """The outcomes in order. Workers start afresh on every system, and loky spares the calling
    script the `if __name__ == "__main__"` guard. With `apart`, even one worker is a process.
    """
    if workers == 1 and not apart:
        yield from map(function, items)
        return
    pool = loky.get_reusable_executor(workers, timeout=_IDLE_SECONDS, initializer=collect_seldom)
    try:
        yield from pool.map(function, items)
    except BaseException as error:
        pool.shutdown(kill_workers=True)
        if isinstance(error, BrokenExecutor):
            raise ExgenError("a worker process was killed; run again, or try --jobs 1") from None
        raise
