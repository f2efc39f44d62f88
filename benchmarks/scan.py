"""How well and how fast answer sheets are read. The sheets are simulated, by tests/rig.

    python -m benchmarks.scan accuracy [--sheets 1000] [--first-seed 1000000]
    python -m benchmarks.scan speed [--pages 1000]

The reader was tuned on seeds below 10,000. Speed needs Linux.
"""

import argparse
import io
import re
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
from pikepdf import Pdf
from PIL import Image, TiffImagePlugin

from exgen.submissions.scan import read_scans
from tests.rig.papers import KEY
from tests.rig.trial import judged, simulated


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["accuracy", "speed"])
    parser.add_argument("--sheets", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=1_000_000)
    parser.add_argument("--pages", type=int, default=1000)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    if options.what == "accuracy":
        accuracy(range(options.first_seed, options.first_seed + options.sheets))
    else:
        speed(options.pages)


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
    print("| File, 300 dpi | Pages | CPU a page, s | Peak memory, MB |\n|---|---|---|---|")
    grey, one_bit = (_midterm_scans(machine) for machine in ("grey", "one-bit"))
    files = [
        ("grey PDF", _write_pdf, grey, pages // 10),
        ("grey PDF", _write_pdf, grey, pages),
        ("colour PDF", _write_pdf, [page.convert("RGB") for page in grey], pages // 10),
        ("one-bit PDF", _write_pdf, one_bit, pages // 10),
        ("one-bit TIFF", _write_tiff, one_bit, pages // 10),
        ("one-bit TIFF", _write_tiff, one_bit, pages),
    ]
    for name, write, samples, count in files:
        # A fresh process, so that its peak memory is the reader's own.
        with TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as pool:
            path = Path(folder, "scans")
            write(path, samples, count)
            cpu, megabytes = pool.submit(_read, path).result()
        print(f"| {name} | {count} | {cpu / count:.3f} | {megabytes:.0f} |", flush=True)


def _midterm_scans(machine: str) -> list[Image.Image]:
    files = (simulated(seed, machine, dpi=300, index=0).file for seed in range(100))
    pictures = (Image.open(io.BytesIO(file)) for file in files if not file.startswith(b"%PDF"))
    return list(islice(pictures, 10))


def _write_pdf(path: Path, samples: Sequence[Image.Image], count: int) -> None:
    files = [io.BytesIO() for _ in samples]
    for sample, file in zip(samples, files, strict=True):
        sample.save(file, "PDF", resolution=300)
    with Pdf.new() as pdf, ExitStack() as sources:
        # Opened anew for each page, so that no two pages share a picture.
        for file in islice(cycle(files), count):
            pdf.pages.extend(sources.enter_context(Pdf.open(io.BytesIO(file.getvalue()))).pages)
        pdf.save(path)


def _write_tiff(path: Path, samples: Sequence[Image.Image], count: int) -> None:
    with TiffImagePlugin.AppendingTiffWriter(path, new=True) as tiff:
        for sample in islice(cycle(samples), count):
            sample.save(tiff, "TIFF", compression="group4")
            tiff.newFrame()


def _read(path: Path) -> tuple[float, float]:
    started = time.process_time()
    assert all(page.answers for page in read_scans(path, path.name, KEY))
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return time.process_time() - started, int(peak) / 1024


if __name__ == "__main__":
    main()
