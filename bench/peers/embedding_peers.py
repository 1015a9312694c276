# apt: dataset-fashion-mnist
# pip: scikit-learn umap-learn
"""Times the neighbour embedding beside umap-learn on one thread. Its figure is the accuracy of a
ten-neighbour classifier in the plane, as a share of that on the full rows."""

import gzip
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import esfera
import harness
import numba
import numpy as np
import samples
import threadpoolctl
import umap
from harness import Floats

NEIGHBOURS = 10
SCORED_ROWS = 5000
PATIENCE_SECONDS = 1.0


def accuracy(rows: Any, truth: Any) -> float:
    rows = np.asarray(rows, np.float32)
    nearest = esfera.nearest(rows[:SCORED_ROWS], rows, NEIGHBOURS + 1)[0][:, 1:]
    votes = [np.bincount(classes).argmax() for classes in truth[nearest]]
    return float(np.mean(votes == truth[:SCORED_ROWS]))


def share_kept(truth: Any, full: float, plane: Any) -> dict[str, float]:
    return {"accuracy_kept": accuracy(plane, truth) / full}


def workloads(paths: list[Path]) -> Iterator[tuple[str, Floats, Any]]:
    for path in paths:
        name = path.name.removesuffix(".npy.gz")
        with gzip.open(path) as file:
            rows = np.load(file).astype(np.float32)
        yield name, rows, np.loadtxt(path.with_name(f"{name}.labels0.gz"), int)
    if not paths:
        yield "fashion-10000", *samples.fashion("t10k")
        yield "fashion-60000", *samples.fashion()


def main() -> None:
    parser = harness.arguments(__doc__, "embedding")
    parser.add_argument("sets", nargs="*", type=Path, help="NAME.npy.gz beside NAME.labels0.gz")
    options = parser.parse_args()
    results = harness.Results("embedding", "Neighbour embedding", ["umap-learn"])
    warnings.simplefilter("ignore")
    numba.set_num_threads(1)
    with threadpoolctl.threadpool_limits(1):
        for rows in (500, 4200):  # compiles its exact and its approximate search
            umap.UMAP(n_epochs=11).fit(samples.mixture(rows, 8)[0])
        for name, table, truth in workloads(options.sets):
            if options.only not in name:
                continue
            sides: dict[str, Callable[[], Any]] = {
                harness.ESFERA: partial(esfera.embed, table, random_state=options.seed, n_jobs=1),
                "umap-learn": partial(umap.UMAP().fit_transform, table),
            }
            timings = harness.interleave(sides, options.rounds, PATIENCE_SECONDS)
            results.add(name, timings, partial(share_kept, truth, accuracy(table, truth)))
    results.save(options.output)


if __name__ == "__main__":
    main()
