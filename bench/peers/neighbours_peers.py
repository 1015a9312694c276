# apt: dataset-fashion-mnist
# pip: faiss-cpu scikit-learn scipy pillow
"""Times k nearest and the neighbour graph beside faiss and SciPy, on shapes drawn from the seed."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import drawn
import esfera
import faiss
import harness
import numpy as np
import threadpoolctl
from harness import Floats, SelfTimed
from scipy.spatial import cKDTree

MOST_TERMS = 4e11  # rows times codes times columns
FAISS_ROWS = 4096  # one of its blocks
TREE_SECONDS = 0.3
CHECKED_ROWS = 50


def seconds_of(run: Callable[[], Any]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def sides(rows: Floats, codes: Floats, count: int) -> dict[str, Callable[[], Any]]:
    """The peers take minutes on all the rows, so they answer the first, which are in no order, and
    that time is scaled up. In a graph they must find each row itself too."""
    graph = rows is codes
    places = count + graph

    def ours() -> Any:
        if graph:
            return esfera.NearestNeighbors(count, n_jobs=1).fit(codes).kneighbors()[1]
        return esfera.nearest(rows, codes, count, n_jobs=1)[0]

    def by_faiss() -> SelfTimed:
        part = rows[:FAISS_ROWS]
        return SelfTimed(seconds_of(lambda: faiss.knn(part, codes, places)) * len(rows) / len(part))

    def by_tree() -> SelfTimed:
        start = time.perf_counter()
        tree = cKDTree(codes)
        building = time.perf_counter() - start
        trial = seconds_of(lambda: tree.query(rows[:16], places))
        part = rows[: max(16, int(16 * TREE_SECONDS / trial))]
        asking = seconds_of(lambda: tree.query(part, places))
        return SelfTimed(building + asking * len(rows) / len(part))

    return {harness.ESFERA: ours, "faiss": by_faiss, "scipy": by_tree}


def wrong_rows(rows: Floats, codes: Floats) -> Callable[[Any], dict[str, float]]:
    """Counts rows whose neighbours' distances, in float64, are not the least."""

    def count(found: Any) -> dict[str, float]:
        if found is None:
            return {}
        wrong = 0
        for row in np.linspace(0, len(rows) - 1, CHECKED_ROWS).astype(int):
            squared = np.square(codes - rows[row]).sum(axis=1, dtype=np.float64)
            if rows is codes:
                squared[row] = np.inf
            least = np.sort(squared)[: found.shape[1]]
            wrong += not np.allclose(squared[found[row]], least, rtol=1e-5)
        return {f"wrong in {CHECKED_ROWS}": wrong}

    return count


def main() -> None:
    parser = harness.arguments(__doc__, "neighbours")
    parser.add_argument("--shapes", type=int, default=18, help="how many to draw")
    parser.set_defaults(rounds=2)
    options = parser.parse_args()
    results = harness.Results(
        "neighbours", "Exact k nearest against faiss and SciPy", ["faiss-cpu", "scipy"]
    )
    for shape in range(options.shapes):
        random = np.random.default_rng([options.seed, shape])
        kind, graph = drawn.KINDS[shape % 3], shape % 2 == 0
        columns, count = drawn.between(random, 3, 784), drawn.between(random, 2, 256)
        size = drawn.between(random, 2000, min(200_000, (MOST_TERMS / columns) ** 0.5))
        name = f"{'graph' if graph else 'k'}{count}-{kind}-{size}x{columns}"
        if options.only not in name:
            continue
        cells = drawn.table(random, kind, size if graph else 2 * size, columns)
        rows, codes = (cells, cells) if graph else np.array_split(cells, 2)
        with threadpoolctl.threadpool_limits(1):
            timings = harness.interleave(sides(rows, codes, count), options.rounds, patience=3)
        results.add(name, timings, wrong_rows(rows, codes))
    ratios = results.ratios_to_fastest_peer(1).values()
    results.about["geometric_mean"] = mean = statistics.geometric_mean(ratios)
    print(f"geometric mean {mean:.2f}x, lowest {min(ratios):.2f}x")
    results.save(options.output)


if __name__ == "__main__":
    main()
