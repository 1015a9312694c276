# pip: scikit-learn
"""Times the competitive layer beside scikit-learn's KMeans on one thread, with the error."""

import itertools
import statistics
from collections.abc import Callable
from functools import partial
from typing import Any

import esfera
import harness
import numpy as np
import samples
import threadpoolctl
from harness import Floats
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

# Rows, columns, the spread of the 40 blobs' centres, and units.
MIXTURES = {
    "plane": (1_000_000, 2, 2.0, 30),
    "small": (5_000, 8, 2.0, 10),
    "one-a-blob": (100_000, 32, 2.0, 40),
    "cytometry": (200_000, 32, 2.0, 100),
    "fine": (100_000, 16, 2.0, 400),
    "noise": (50_000, 64, 0.0, 50),
}
FASHION_UNITS = 20
Trainer = Callable[[Floats, int, int], Floats]


def compete(rows: Floats, units: int, seed: int) -> Floats:
    model = esfera.KMeans(units, random_state=seed, n_jobs=1).fit(rows)
    return np.asarray(model.cluster_centers_, np.float32)


def kmeans(rows: Floats, units: int, seed: int) -> Floats:
    return np.asarray(KMeans(units, random_state=seed).fit(rows).cluster_centers_)


def with_each_seed(train: Trainer, rows: Floats, units: int) -> Callable[[], list[Floats]]:
    """A side that takes the next seed in each round, since both time and error vary with it, and
    returns the codes of all rounds so far."""
    seeds = itertools.count(1)
    codebooks: list[Floats] = []

    def run() -> list[Floats]:
        codebooks.append(train(rows, units, next(seeds)))
        return codebooks

    return run


def error(rows: Floats, codebooks: list[Floats]) -> dict[str, float]:
    squares = (
        np.square(rows - codes[pairwise_distances_argmin(rows, codes)]).sum(dtype=np.float64)
        for codes in codebooks
    )
    return {"mean_squared_error": statistics.mean(map(float, squares)) / len(rows)}


def workload(name: str, seed: int) -> tuple[Floats, int]:
    if name not in MIXTURES:
        return samples.fashion()[0], FASHION_UNITS
    count, columns, spread, units = MIXTURES[name]
    return samples.mixture(count, columns, seed, separation=spread)[0], units


def main() -> None:
    options = harness.arguments(__doc__, "compete").parse_args()
    results = harness.Results("compete", "Competitive layer against KMeans", ["scikit-learn"])
    trainers: dict[str, Trainer] = {harness.ESFERA: compete, "scikit-learn": kmeans}
    with threadpoolctl.threadpool_limits(1):
        for name in (*MIXTURES, "fashion"):
            if options.only not in name:
                continue
            rows, units = workload(name, options.seed)
            sides: dict[str, Callable[[], Any]] = {
                side: with_each_seed(train, rows, units) for side, train in trainers.items()
            }
            timings = harness.interleave(sides, options.rounds, 5.0)
            results.add(name, timings, partial(error, rows))
    results.save(options.output)


if __name__ == "__main__":
    main()
