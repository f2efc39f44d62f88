"""The waits that an instructor meets most, on the midterm: python benchmarks/waits.py"""

import shutil
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from timing import EXAMS, EXGEN, Timing, apart, machine, timed, write_answers, write_roster

REPEATS = 5


def report(job: str, run: Callable[[int], Timing]) -> None:
    runs = [run(repeat) for repeat in range(REPEATS)]
    wall, megabytes = median(t.wall for t in runs), max(t.megabytes for t in runs)
    print(f"| {job} | {wall:.2f} | {megabytes:.0f} |", flush=True)


def main(scratch: Path) -> None:
    build, out = [*EXGEN, "build", EXAMS / "midterm.toml"], scratch / "build"

    def for_class(students: int, *options: str) -> Timing:
        roster = write_roster(scratch / "class.csv", students)
        return timed([*build, "--roster", roster, "--out", out, *options])

    def grade(_: int) -> Timing:
        shutil.rmtree(out / "grades", ignore_errors=True)
        return timed([*EXGEN, "grade", out, scratch / "answers"])

    print(f"Median of {REPEATS}; {machine()}\n\n| Job | s | MB |\n|---|---|---|")
    report("`exgen --help`", lambda _: timed([*EXGEN, "--help"]))
    report(
        "one paper and its solution", lambda n: timed([*build, "-n", 1, "--out", scratch / f"{n}"])
    )
    for_class(500)
    report("a late student in a class of 500", lambda n: for_class(501 + n))
    for students in (1000, 5000):
        for_class(students, "--no-solutions")
        apart(write_answers, out, scratch / "answers")
        report(f"grading {students:,} students, with feedback pages", grade)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
