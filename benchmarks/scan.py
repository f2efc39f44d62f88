"""How well and how fast answer sheets are read. The sheets are simulated, by tests/rig.

    python -m benchmarks.scan accuracy [--sheets 1000] [--first-seed 10640000]
    python -m benchmarks.scan speed [--pages 1000]
    python -m benchmarks.scan grade [--pages 1000]

The reader was tuned on seeds below 10,000, and on 9,531,075. `speed` and `grade` need Linux.
"""

import argparse
import io
import re
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from pikepdf import Pdf
from PIL import Image, TiffImagePlugin

from benchmarks.timing import EXAMS, EXGEN, apart, timed, write_answers
from exgen.model.sheet import sheet_layout
from exgen.pdf.sheet import sheet_pdf
from exgen.submissions.scan import read_scans
from tests.rig.machines import captured
from tests.rig.papers import KEY, rasterised
from tests.rig.student import Student
from tests.rig.trial import judged, simulated
from tests.support import draw_class


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["accuracy", "speed", "grade"])
    parser.add_argument("--sheets", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=10_640_000)
    parser.add_argument("--pages", type=int, default=1000)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    if options.what == "accuracy":
        accuracy(range(options.first_seed, options.first_seed + options.sheets))
    elif options.what == "speed":
        speed(options.pages)
    else:
        grade(options.pages)


def accuracy(seeds: range) -> None:
    rows: dict[str, Counter[str]] = {}
    for seed in seeds:
        sheet = simulated(seed)
        outcome = judged(sheet)
        for label in outcome.misread:
            slip = sheet.slips.get(label, "no slip")
            print(f"misread: seed {seed}, part '{label}', {sheet.style}, {sheet.machine}, {slip}")
        counts = {
            "Sheets": 1,
            "Answers": len(sheet.meant),
            "Silently misread": len(outcome.misread),
            "Clearly filled": not sheet.slips,
            "Of those, with no review": not sheet.slips and not outcome.reviewed,
        }
        for machine in (sheet.machine, "total"):
            rows.setdefault(machine, Counter()).update({k: int(n) for k, n in counts.items()})
    print(f"| Machine | {' | '.join(rows['total'])} |\n|---|---|---|---|---|---|")
    for machine, row in sorted(rows.items()):
        print(f"| {machine} | {' | '.join(map(str, row.values()))} |")


def speed(pages: int) -> None:
    print("| Files, 300 dpi | Pages | CPU a page, s | Peak memory, MB |\n|---|---|---|---|")
    grey, one_bit = (_midterm_scans(machine) for machine in ("grey", "one-bit"))
    colour = [page.convert("RGB") for page in grey]
    few = pages // 10
    rows = [
        ("grey PDF", _write_pdf, grey, few),
        ("grey PDF", _write_pdf, grey, pages),
        ("colour PDF", _write_pdf, colour, few),
        ("1-bit PDF", _write_pdf, one_bit, few),
        ("1-bit TIFF", partial(_write_tiff, "group4"), one_bit, few),
        ("1-bit TIFF", partial(_write_tiff, "group4"), one_bit, pages),
        ("grey TIFF (LZW)", partial(_write_tiff, "tiff_lzw"), grey, few),
        ("colour TIFF (JPEG)", partial(_write_tiff, "jpeg"), colour, few),
        ("colour JPEGs", partial(_write_each, "JPEG"), colour, few),
        ("grey PNGs", partial(_write_each, "PNG"), grey, few),
        ("colour PNGs", partial(_write_each, "PNG"), colour, few),
    ]
    for name, write, samples, count in rows:
        with TemporaryDirectory() as folder:
            write(Path(folder), samples, count)
            cpu, megabytes = apart(_read, Path(folder))
        print(f"| {name} | {count} | {cpu / count:.3f} | {megabytes:.0f} |", flush=True)


def grade(pages: int) -> None:
    """The whole command, for a class with a sheet each. Typed answers show what marking takes."""
    print("| Handed in | Jobs | CPU, s | Wall, s | Largest process, MB |\n|---|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        apart(_write_class, folder, pages)
        for name, path, jobs in (
            (f"{pages // 10} sheets", "some.pdf", 1),
            (f"{pages} sheets", "all.pdf", 1),
            (f"{pages} sheets", "all.pdf", 2),
            (f"{pages} text files", "typed", 1),
        ):
            options = ["--jobs", jobs, "--out", folder / f"grades-{path}-{jobs}"]
            run = timed([*EXGEN, "grade", folder / "build", folder / path, *options])
            print(f"| {name} | {jobs} | {run.cpu:.0f} | {run.wall:.0f} | {run.megabytes:.0f} |")


def _midterm_scans(machine: str) -> list[Image.Image]:
    files = (simulated(seed, machine, dpi=300, index=0).file for seed in range(100))
    pictures = (Image.open(io.BytesIO(file)) for file in files if not file.startswith(b"%PDF"))
    return list(islice(pictures, 10))


def _write_class(folder: Path, students: int) -> None:
    cv2.setNumThreads(1)
    exam = folder / "exam.toml"
    exam.write_text("answer_sheet = true\n" + (EXAMS / "midterm.toml").read_text("utf-8"), "utf-8")
    drawn = draw_class(exam, students)
    drawn.store(folder / "build")
    write_answers(folder / "build", folder / "typed")
    rng = np.random.default_rng(0)
    scans = []
    for paper in drawn.key.papers:
        [page] = rasterised(sheet_pdf(paper, drawn.texts[paper.code], drawn.key, "A4"))
        student = Student(rng, page)
        for placed in sheet_layout(paper).pages[0]:
            student.answer(placed)
        file = captured(rng, student.page, "grey", 300)
        is_pdf = file.startswith(b"%PDF")
        scans.append(file if is_pdf else _saved(Image.open(io.BytesIO(file)), "PDF"))
    _join(folder / "some.pdf", scans[: students // 10])
    _join(folder / "all.pdf", scans)


def _write_pdf(folder: Path, samples: Sequence[Image.Image], count: int) -> None:
    _join(folder / "scans", islice(cycle(_saved(sample, "PDF") for sample in samples), count))


def _join(path: Path, files: Iterable[bytes]) -> None:
    with Pdf.new() as pdf, ExitStack() as sources:
        # Opened anew for each page, so that no two pages share a picture.
        for file in files:
            pdf.pages.extend(sources.enter_context(Pdf.open(io.BytesIO(file))).pages)
        pdf.save(path)


def _write_tiff(compression: str, folder: Path, samples: Sequence[Image.Image], count: int) -> None:
    frames = (_saved(sample, "TIFF", compression=compression) for sample in samples)
    with TiffImagePlugin.AppendingTiffWriter(folder / "scans", new=True) as tiff:
        for frame in islice(cycle(frames), count):
            tiff.write(frame)
            tiff.newFrame()


def _write_each(kind: str, folder: Path, samples: Sequence[Image.Image], count: int) -> None:
    files = (_saved(sample, kind) for sample in samples)
    for number, file in enumerate(islice(cycle(files), count)):
        (folder / str(number)).write_bytes(file)


def _saved(picture: Image.Image, kind: str, **options: str) -> bytes:
    file = io.BytesIO()
    # A copy, since Pillow keeps one format's options on the picture.
    picture.copy().save(file, kind, dpi=(300, 300), **options)
    return file.getvalue()


def _read(folder: Path) -> tuple[float, float]:
    started = time.process_time()
    for path in folder.iterdir():
        assert all(page.answers for page in read_scans(path, path.name, KEY))
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return time.process_time() - started, int(peak) / 1024


if __name__ == "__main__":
    main()
