# apt: dataset-fashion-mnist
# pip: faiss-cpu scikit-learn scipy pillow
"""Times esfera.nearest, preparation included, beside faiss, scikit-learn and SciPy."""

import statistics
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import drawn
import esfera
import faiss
import harness
import numpy as np
import samples
import threadpoolctl
from harness import Floats
from numpy.typing import NDArray
from scipy.spatial import cKDTree
from sklearn.cluster import KMeans
from sklearn.datasets import load_sample_image

Winners = NDArray[Any]
CHECKED_ROWS = 2000
TREE_TRIAL_ROWS = 200
TREE_PATIENCE = 3.0  # times faiss's time
PATIENCE = 3.0
DRAWN_TERMS = 10**10
DRAWN_CELLS = 2 * 10**7
FEWEST_DRAWN_ROWS, MOST_DRAWN_ROWS = 20_000, 300_000
REST_FOR_THREADS = 0.15
ALONE = f"{harness.ESFERA}, one thread"


@dataclass
class Workload:
    name: str
    codes: int
    rows: Callable[[], Floats]


def photograph() -> Floats:
    return np.array(load_sample_image("china.jpg").reshape(-1, 3), np.float32, order="C")


def drawn_workloads(seed: int, count: int) -> list[Workload]:
    def draw(shape: int) -> Workload:
        random = np.random.default_rng([seed, shape])
        kind = drawn.KINDS[shape % 3]
        columns, codes = drawn.between(random, 2, 1024), drawn.between(random, 32, 10_000)
        rows = min(DRAWN_TERMS // (codes * (columns + 8)), DRAWN_CELLS // columns, MOST_DRAWN_ROWS)
        make = partial(drawn.table, random, kind, max(rows, FEWEST_DRAWN_ROWS), columns)
        return Workload(f"{kind}-{codes}x{columns}", codes, make)

    return [draw(shape) for shape in range(count)]


def workloads(seed: int) -> list[Workload]:
    def mixture(rows: int, columns: int, **shape: Any) -> Callable[[], Floats]:
        return lambda: samples.mixture(rows, columns, seed, **shape)[0]

    return [
        Workload("plane", 30, mixture(1_000_000, 2)),
        Workload("spheres", 2048, mixture(1_000_000, 2)),
        Workload("colour", 256, photograph),
        Workload("redshift", 5041, mixture(150_000, 5)),
        Workload("cytometry-16", 100, mixture(400_000, 16)),
        Workload("cytometry-32", 100, mixture(400_000, 32)),
        Workload("cytometry-fine", 1024, mixture(200_000, 32)),
        Workload("embedding", 1024, mixture(100_000, 128)),
        Workload("noise", 1024, mixture(100_000, 128, blobs=1)),
        Workload("fashion", 400, lambda: samples.fashion()[0]),
        Workload("fashion-fine", 2500, lambda: samples.fashion()[0]),
    ]


def nearest(rows: Floats, codes: Floats, threads: int | None = None) -> Winners:
    return np.asarray(esfera.nearest(rows, codes, n_jobs=threads)[0][:, 0])


def trained_codes(rows: Floats, count: int, seed: int) -> Floats:
    """Two rounds of k-means from random rows."""
    codes = rows[np.random.default_rng(seed).choice(len(rows), count, replace=False)]
    for _ in range(2):
        winners = nearest(rows, codes)
        order = np.argsort(winners, kind="stable")
        units, starts, sizes = np.unique(winners[order], return_index=True, return_counts=True)
        codes[units] = np.add.reduceat(rows[order], starts, dtype=np.float64) / sizes[:, None]
    return codes


def sides(rows: Floats, codes: Floats, threads: int) -> dict[str, Callable[[], Winners]]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a photograph has fewer distinct colours than codes
        means = KMeans(len(codes), init=codes, n_init=1, max_iter=1).fit(codes)
    means.cluster_centers_ = codes

    def tree(count: int) -> Winners:
        return np.asarray(cKDTree(codes).query(rows[:count], workers=threads)[1])

    runs: dict[str, Callable[[], Winners]] = {
        harness.ESFERA: lambda: nearest(rows, codes),
        "faiss": lambda: faiss.knn(rows, codes, 1)[1][:, 0],
        "scikit-learn": lambda: means.predict(rows),
    }
    if threads > 1:
        runs[ALONE] = lambda: nearest(rows, codes, 1)
    # A k-d tree takes minutes in many columns, so it runs only where a trial puts it in the race.
    trial = harness.interleave({str(n): partial(tree, n) for n in (1, TREE_TRIAL_ROWS)}, 3)
    per_row = (trial[str(TREE_TRIAL_ROWS)].median - trial["1"].median) / TREE_TRIAL_ROWS
    start = time.perf_counter()
    runs["faiss"]()
    if per_row * len(rows) < TREE_PATIENCE * (time.perf_counter() - start):
        runs["scipy"] = partial(tree, len(rows))
    return runs


def wrong_winners(rows: Floats, codes: Floats) -> Callable[[Winners], dict[str, float]]:
    """Counts, in a sample, winners that float64 shows to be further than the nearest code by more
    than float32 could hide. Esfera plays no part in the judging."""
    checked = np.linspace(0, len(rows) - 1, CHECKED_ROWS).astype(int)
    centre = codes.mean(axis=0, dtype=np.float64)
    x, w = rows[checked] - centre, codes - centre
    true = np.argmin((w * w).sum(axis=1) - 2 * x @ w.T, axis=1)
    least = ((x - w[true]) ** 2).sum(axis=1)

    def count(winners: Winners) -> dict[str, float]:
        reached = ((x - w[winners[checked]]) ** 2).sum(axis=1)
        return {f"wrong in {CHECKED_ROWS}": int((reached > least * (1 + 1e-6)).sum())}

    return count


def main() -> None:
    parser = harness.arguments(__doc__, "search")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument(
        "--drawn", type=int, default=0, help="so many shapes from the seed, not the named ones"
    )
    options = parser.parse_args()
    results = harness.Results(
        "search-drawn" if options.drawn else "search",
        "Exact winner search against faiss, scikit-learn and SciPy",
        ["faiss-cpu", "scikit-learn", "scipy"],
    )
    results.about["faiss_build"] = faiss.get_compile_options()
    results.about["pools"] = [
        {key: pool.get(key) for key in ("prefix", "version", "architecture")}
        for pool in threadpoolctl.threadpool_info()
    ]
    print(results.about)
    for workload in drawn_workloads(options.seed, options.drawn) or workloads(options.seed):
        if options.only not in workload.name:
            continue
        rows = workload.rows()
        codes = trained_codes(rows, workload.codes, options.seed)
        judge = wrong_winners(rows, codes)
        for threads in options.threads:
            # One limit for every OpenMP and BLAS pool in the process, Esfera's included.
            with threadpoolctl.threadpool_limits(threads):
                rest = REST_FOR_THREADS if threads > 1 else 0.0
                timings = harness.interleave(
                    sides(rows, codes, threads), options.rounds, PATIENCE, rest
                )
            results.add(workload.name, timings, judge, threads)
    for threads in options.threads:
        ratios = results.ratios_to_fastest_peer(threads).values()
        mean = statistics.geometric_mean(ratios)
        results.about[f"geometric_mean_{threads}"] = mean
        print(f"{threads} thread(s): geometric mean {mean:.2f}x, lowest {min(ratios):.2f}x")
    results.save(options.output)


if __name__ == "__main__":
    main()
