"""Times reading a CSV file into numbers on one thread, beside pandas, Arrow and Polars."""

# pip: pandas>=3.1 polars pyarrow

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import esfera
import harness
import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

os.environ["POLARS_MAX_THREADS"] = "1"  # Polars reads this once, when it is imported
import polars as pl

DISTINCT_CELLS = 500_000  # longer files repeat a block of so many cells
LEAST_TIMED_BYTES = 5_000_000  # a shorter file is read several times in a row

SHAPES = (
    ("decimals", 1_000, 8),
    ("decimals", 1_000, 1_000),
    ("decimals", 100_000, 8),
    ("decimals", 100_000, 256),
    ("decimals", 10_000_000, 2),
    ("doubles", 100_000, 32),
    ("pixels", 20_000, 784),
    ("mixed", 1_000_000, 8),
)


def make_frame(kind: str, rows: int, columns: int, seed: int) -> Any:
    random = np.random.default_rng(seed)
    cells = 10 * random.standard_normal((rows, columns))
    if kind == "pixels":
        cells = (10 * cells).clip(0, 255).astype(np.uint8)
    frame = pd.DataFrame(cells if kind == "doubles" else cells.round(4)).add_prefix("c")
    if kind == "mixed":
        frame = frame.mask(random.random(frame.shape) < 0.02)
        frame["c1"] = random.choice(["north", "south", "east, far", "west"], rows)
        frame["c2"] = random.choice(["female", "male"], rows)
    return frame


def write_file(path: Path, kind: str, rows: int, columns: int, seed: int) -> None:
    block = min(rows, DISTINCT_CELLS // columns)
    header, *lines = make_frame(kind, block, columns, seed).to_csv(index=False).splitlines(True)
    text = "".join(lines)
    with path.open("w") as file:
        file.write(header)
        file.writelines([text] * (rows // block) + lines[: rows % block])


def read_with_esfera(path: Path) -> int:
    return len(esfera.read(path, n_jobs=1))


def read_with_arrow(path: Path) -> int:
    return len(arrow_csv.read_csv(path, arrow_csv.ReadOptions(use_threads=False)))


READERS: dict[str, Callable[[Path], int]] = {
    harness.ESFERA: read_with_esfera,
    "pandas": lambda path: len(pd.read_csv(path)),
    "pyarrow": read_with_arrow,
    "polars": lambda path: len(pl.read_csv(path)),
}


def compare(name: str, path: Path, rows: int, rounds: int, results: harness.Results) -> None:
    size = path.stat().st_size
    repeats = max(1, LEAST_TIMED_BYTES // size)

    def side(read: Callable[[Path], int]) -> Callable[[], harness.SelfTimed]:
        def run() -> harness.SelfTimed:
            (timing,) = harness.interleave({"": lambda: read(path)}, repeats).values()
            if timing.result != rows:
                raise RuntimeError(f"{name}: {timing.result} rows were read, of {rows}")
            return harness.SelfTimed(timing.median)

        return run

    timings = harness.interleave({name: side(read) for name, read in READERS.items()}, rounds)
    for timing in timings.values():
        timing.result = {"MB/s": size / 1e6 / timing.median}
    results.add(name, timings, lambda figures: figures)


def main() -> None:
    options = harness.arguments(__doc__, "reading").parse_args()
    pa.set_cpu_count(1)
    pd.set_option("mode.max_threads", 1)
    results = harness.Results("reading", "Reading CSV", ["pandas", "pyarrow", "polars"])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for kind, rows, columns in SHAPES:
            name = f"{kind} {rows}x{columns}"
            if options.only in name:
                write_file(path, kind, rows, columns, options.seed)
                compare(name, path, rows, options.rounds, results)
    results.save(options.output)


if __name__ == "__main__":
    main()
