# pip: scikit-learn
"""Times the Python package beside the same calls from C, and one row beside scikit-learn's."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import esfera
import harness
import numpy as np
import samples
import threadpoolctl
from harness import Floats
from sklearn.cluster import KMeans

STEPS = ("fit", "predict", "nearest")
SEARCHED_CODES = 1024
ONE_ROW_CALLS = 300
# Rows, columns, the estimator, and the same for esfera-calls.
LARGE: dict[str, tuple[int, int, Callable[..., Any], str]] = {
    "k-means": (400_000, 32, partial(esfera.KMeans, 100), "compete units 100 scale none"),
    "map": (200_000, 16, partial(esfera.SOM, (20, 20)), "som grid 20x20"),
    "spheres": (2_000_000, 2, esfera.SphereClustering, "sphere"),
}
ONE_ROW = ((4, 8), (32, 100), (128, 1000), (784, 256))  # columns and units


def in_python(model: Any, rows: Floats, threads: int) -> list[float]:
    marks = [time.perf_counter()]
    for step in (
        partial(model.fit, rows),
        partial(model.predict, rows),
        partial(esfera.nearest, rows, rows[:SEARCHED_CODES], n_jobs=threads),
    ):
        step()
        marks.append(time.perf_counter())
    return list(np.diff(marks))


def in_c(path: Path, threads: int, job: str) -> list[float]:
    line = [str(harness.BUILD / "esfera-calls"), str(path), str(threads), *job.split()]
    return [float(word) for word in subprocess.check_output(line).split()]


def compare_with_c(results: harness.Results, name: str, options: Any, folder: Path) -> None:
    count, columns, estimator, job = LARGE[name]
    rows = samples.mixture(count, columns, options.seed, separation=10)[0]
    np.save(folder / "rows.npy", rows)
    runs: dict[str, list[list[float]]] = {harness.ESFERA: [], "C": []}
    for _ in range(options.rounds):
        model = estimator(n_jobs=options.threads)
        runs[harness.ESFERA].append(in_python(model, rows, options.threads))
        runs["C"].append(in_c(folder / "rows.npy", options.threads, job))
    for place, step in enumerate(STEPS):
        timings = {side: harness.Timing([run[place] for run in runs[side]]) for side in runs}
        results.add(f"{name} {step}", timings, threads=options.threads)


def predict_singly(model: Any, rows: Floats) -> float:
    """Returns the microseconds of a call."""
    singles = [rows[i : i + 1] for i in range(ONE_ROW_CALLS)]
    start = time.perf_counter()
    for row in singles:
        model.predict(row)
    return (time.perf_counter() - start) * 1e6 / ONE_ROW_CALLS


def compare_one_row(results: harness.Results, columns: int, units: int, options: Any) -> None:
    rows = samples.mixture(5000, columns, options.seed)[0]
    ours = esfera.KMeans(units, effort=1).fit(rows)
    start = ours.cluster_centers_.astype(np.float32)
    models = {harness.ESFERA: ours, "scikit-learn": KMeans(units, init=start, max_iter=1).fit(rows)}
    sides = {side: partial(predict_singly, model, rows) for side, model in models.items()}
    with threadpoolctl.threadpool_limits(1):
        timings = harness.interleave(sides, 4 * options.rounds)
    results.add(f"one row {columns}x{units}", timings, lambda each: {"microseconds": each})


def main() -> None:
    parser = harness.arguments(__doc__, "python")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    title = "The Python package against C, and on one row against scikit-learn"
    results = harness.Results("python", title, ["scikit-learn"])
    with tempfile.TemporaryDirectory() as folder:
        for name in LARGE:
            if options.only in name:
                compare_with_c(results, name, options, Path(folder))
    for columns, units in ONE_ROW:
        if options.only in f"one row {columns}x{units}":
            compare_one_row(results, columns, units, options)
    results.save(options.output)


if __name__ == "__main__":
    main()
