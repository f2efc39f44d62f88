"""exgen beside a peer on the midterm: the same run, the same cores, start-up included.

    python benchmarks/peers.py --peer "path/to/run.sh"

The peer is called as `COMMAND PAPERS OUTDIR [solutions]`, with the cores to use in $JOBS.
"""

import argparse
import shlex
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from timing import EXAMS, EXGEN, machine, timed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="the peer's command; without it, exgen is timed alone")
    parser.add_argument("--papers", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print(f"{options.papers} papers, median of {options.repeats}; {machine()}\n")
    print("| Job | Cores | exgen, s a paper | Peer, s a paper | Ratio |\n|---|---|---|---|---|")
    for solutions in (False, True):
        for cores in (1, 2):
            runs = [
                both(options.peer, options.papers, solutions, cores) for _ in range(options.repeats)
            ]
            ours, theirs = (median(times) / options.papers for times in zip(*runs, strict=True))
            job = "papers and solutions" if solutions else "papers"
            print(
                f"| {job} | {cores} | {ours:.3f} | {theirs:.3f} | {theirs / ours:.1f}× |",
                flush=True,
            )


def both(peer: str | None, papers: int, solutions: bool, cores: int) -> tuple[float, float]:
    with TemporaryDirectory() as scratch:
        build = [*EXGEN, "build", EXAMS / "midterm.toml", "-n", papers, "--jobs", cores]
        build += ["--out", Path(scratch, "exgen"), "--solutions" if solutions else "--no-solutions"]
        ours = timed(build, cores).wall
        if not peer:
            return ours, float("nan")
        command = [*shlex.split(peer), papers, Path(scratch, "peer"), *["solutions"] * solutions]
        return ours, timed(command, cores, JOBS=str(cores)).wall


if __name__ == "__main__":
    main()
