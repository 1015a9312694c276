# pip: faiss-cpu scikit-learn superkmeans
"""Times k-means, from rows to centres and all labels, on one thread and on shapes drawn from the
seed. Each peer has its own defaults, and is set against the quickest effort whose error is no
larger than its own."""

import statistics
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import esfera
import faiss
import harness
import numpy as np
import samples
import threadpoolctl
from harness import Floats
from sklearn.cluster import MiniBatchKMeans
from superkmeans import SuperKMeans

PATIENCE_SECONDS = 1.5
MOST_EFFORT = 5


def with_esfera(effort: int, rows: Floats, units: int) -> Any:
    return esfera.KMeans(units, effort=effort, n_jobs=1).fit(rows).cluster_centers_


def with_faiss(rows: Floats, units: int) -> Any:
    model = faiss.Kmeans(rows.shape[1], units)
    model.train(rows)
    model.index.search(rows, 1)
    return model.centroids


def with_mini_batches(rows: Floats, units: int) -> Any:
    return MiniBatchKMeans(units, random_state=1).fit(rows).cluster_centers_


def with_super(hierarchical: bool, rows: Floats, units: int) -> Any:
    model = SuperKMeans(units, rows.shape[1], hierarchical=hierarchical, n_threads=1)
    centres = model.train(rows)
    model.assign_training_points(rows, centres)
    return centres


PEERS: dict[str, Callable[[Floats, int], Any]] = {
    "faiss": with_faiss,
    "MiniBatchKMeans": with_mini_batches,
    "SuperKMeans": partial(with_super, False),
    "SuperKMeans-tree": partial(with_super, True),
}


def workloads(seed: int, size: float) -> Iterator[tuple[str, Floats, int]]:
    random = np.random.default_rng(seed)

    def draw(least: float, most: float) -> int:
        return int(np.exp(random.uniform(np.log(least), np.log(most))) + 0.5)

    def blobs(rows: int, columns: int, separation: float) -> Floats:
        return samples.mixture(int(size * rows), columns, seed, draw(30, 200), separation)[0]

    yield "long", blobs(draw(800_000, 1_200_000), draw(5, 9), 2), draw(45, 80)
    yield "table", blobs(draw(100_000, 300_000), draw(12, 64), 2), draw(100, 400)
    yield "wide", blobs(draw(40_000, 80_000), draw(96, 200), 1), draw(200, 600)
    for name, rows, columns, units in (
        ("embeddings", draw(50_000, 60_000), 64 * draw(4, 5), draw(1500, 2200)),
        ("wide-embeddings", draw(35_000, 45_000), 64 * draw(8, 12), draw(900, 1200)),
    ):
        yield name, samples.embeddings(int(size * rows), columns, seed), units


def error(rows: Floats, centres: Any) -> dict[str, float]:
    """Every side's centres are scored by their exact winners, whatever labels it gave."""
    squares = esfera.nearest(rows, np.asarray(centres, np.float32))[1]
    return {"mean_squared_error": float(squares.mean(dtype=np.float64))}


def compare(
    results: harness.Results, name: str, rows: Floats, units: int, rounds: int
) -> dict[str, float]:
    """How many times sooner Esfera reaches each peer's error; 0 if no effort does."""
    efforts = [harness.ESFERA, *(f"{harness.ESFERA}-{n}" for n in range(2, MOST_EFFORT + 1))]
    ours = {side: partial(with_esfera, n, rows, units) for n, side in enumerate(efforts, 1)}
    sides: dict[str, Callable[[], Any]] = {side: ours[side] for side in efforts[:3]}
    sides |= {side: partial(peer, rows, units) for side, peer in PEERS.items()}
    timings = harness.interleave(sides, rounds, PATIENCE_SECONDS)

    def error_of(side: str) -> float:
        if side not in timings:
            timings.update(harness.interleave({side: ours[side]}, rounds, PATIENCE_SECONDS))
        return error(rows, timings[side].result)["mean_squared_error"]

    leads = {}
    for peer in PEERS:
        target = error_of(peer)
        enough = next((side for side in efforts if error_of(side) <= target), None)
        leads[peer] = timings[peer].median / timings[enough].median if enough else 0
    results.add(name, timings, partial(error, rows))
    print("  at equal error:", ", ".join(f"{peer} {lead:.1f}x" for peer, lead in leads.items()))
    return leads


def main() -> None:
    parser = harness.arguments(__doc__, "effort")
    parser.add_argument("--size", type=float, default=1, help="multiplies the rows")
    options = parser.parse_args()
    packages = ["faiss-cpu", "scikit-learn", "superkmeans"]
    results = harness.Results("effort", "k-means at effort 1, whatever the errors", packages)
    leads: dict[str, dict[str, float]] = {}
    faiss.omp_set_num_threads(1)
    with threadpoolctl.threadpool_limits(1):
        for kind, rows, units in workloads(options.seed, options.size):
            name = f"{kind}-{len(rows)}x{rows.shape[1]}x{units}"
            if options.only in name:
                leads[name] = compare(results, name, rows, units, options.rounds)
    results.about["leads_at_equal_error"] = leads
    for peer in PEERS:
        ratios = [lead[peer] for lead in leads.values()]
        mean = statistics.geometric_mean(ratios) if min(ratios) > 0 else 0
        print(f"{peer:<18} geometric mean {mean:.1f}x, worst {min(ratios):.1f}x")
    results.save(options.output)


if __name__ == "__main__":
    main()
