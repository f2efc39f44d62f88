"""How long `exgen export` takes for each whole paper of the midterm, start-up included.

python benchmarks/export.py
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import EXAMS, EXGEN, machine, timed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, default=100)
    papers = parser.parse_args().papers
    print(machine())
    with TemporaryDirectory() as folder:
        options = ["-n", papers, "--seed", 1, "--no-solutions", "--out", folder]
        timed([*EXGEN, "build", EXAMS / "midterm.toml", *options])
        for lms in ("moodle", "canvas"):
            timing = timed([*EXGEN, "export", folder, "--to", lms])
            megabytes = next(Path(folder).glob(f"{lms}.*")).stat().st_size / 2**20
            wall, cpu = timing.wall / papers, timing.cpu / papers
            print(f"{lms}: {wall:.3f} s a paper ({cpu:.3f} s of CPU), {megabytes:.1f} MB in all")


if __name__ == "__main__":
    main()
