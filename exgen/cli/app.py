"""What the commands share. A command imports its workflow only when it runs, so --help is quick."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

MOST_NAMED = 8

app = typer.Typer(
    help="A different, equally hard paper for every student, and marks that you can defend.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

ExamPath = Annotated[Path, typer.Argument(metavar="EXAM.toml", help="The exam file.")]
BuildPath = Annotated[Path, typer.Argument(metavar="BUILD_DIR", help="A folder made by build.")]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Processes to use; all cores if unset.")
]
LanguageName = Annotated[
    str | None, typer.Option(metavar="en|pt-PT|pt-BR", help="In place of the exam file's.")
]


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """A workflow's `progress`. It shows only on a terminal."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TaskID

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    tasks: dict[str, TaskID] = {}
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:

        def advance(task: str, done: int, total: int) -> None:
            if task not in tasks:
                tasks[task] = bar.add_task(task)
            bar.update(tasks[task], completed=done, total=total)

        yield advance


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def some(names: list[str]) -> str:
    more = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
