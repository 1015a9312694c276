# pip: fast-hdbscan scikit-learn
"""Times automatic clustering, labelling included, on one thread: beside fast-hdbscan given
the same sample, and on a million embeddings beside Esfera's own k-means."""

from functools import partial

import esfera
import fast_hdbscan
import harness
import numba
import numpy as np
import samples
import sphere
import threadpoolctl
from harness import Floats
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors
from sphere import Labels

# Rows, columns, and the spread of the centres, which leaves most of the blobs apart.
SHAPES = ((1_000_000, 2, 30.0), (300_000, 5, 6.0), (100_000, 16, 3.0))
EMBEDDINGS = (1_000_000, 384)
BLOBS = 20
SAMPLE_ROWS = 24_000
ROWS_OF_SMALLEST_CLASS = 1000  # one in so many
NEIGHBOURS = 10


def peer(rows: Floats) -> Labels:
    """Clusters a sample, and gives each row the class of the nearest sampled row that has one. It
    is set for the sample's size: with its defaults it finds hundreds of classes."""
    sample = rows[:SAMPLE_ROWS]
    smallest = max(NEIGHBOURS, len(sample) // ROWS_OF_SMALLEST_CLASS)
    model = fast_hdbscan.HDBSCAN(min_cluster_size=smallest, min_samples=NEIGHBOURS)
    labels = np.asarray(model.fit_predict(sample))
    search = NearestNeighbors(n_neighbors=1).fit(sample[labels >= 0])
    return np.asarray(labels[labels >= 0][search.kneighbors(rows, return_distance=False)[:, 0]])


def quality(truth: Labels, labels: Labels) -> dict[str, float]:
    return {"classes": int(labels.max()) + 1, "ari": adjusted_rand_score(truth, labels)}


def embeddings(seed: int) -> dict[str, harness.Timing]:
    rows = samples.embeddings(*EMBEDDINGS, seed)
    sides = {
        harness.ESFERA: partial(sphere.cluster, rows),
        "compete -k 1000": partial(esfera.KMeans(1000, n_jobs=1).fit_predict, rows),
    }
    return harness.interleave(sides, rounds=1)


def growth(rounds: int, seed: int) -> dict[str, float]:
    """Esfera against itself: ten times the rows, and twice the threads."""
    count, columns, spread = SHAPES[0]
    rows, _ = samples.mixture(10 * count, columns, seed, BLOBS, spread)
    sides = {
        "base": partial(sphere.cluster, rows[:count]),
        "rows": partial(sphere.cluster, rows),
        "threads": partial(sphere.cluster, rows[:count], threads=2),
    }
    seconds = {name: timing.median for name, timing in harness.interleave(sides, rounds).items()}
    return {
        "time_for_ten_times_the_rows": seconds["rows"] / seconds["base"],
        "speed_on_two_threads": seconds["base"] / seconds["threads"],
    }


def main() -> None:
    options = harness.arguments(__doc__, "cluster").parse_args()
    results = harness.Results(
        "cluster", "Automatic clustering against fast-hdbscan", ["fast-hdbscan", "numba"]
    )
    for name, ratio in growth(options.rounds, options.seed).items():
        results.about[name] = ratio
        print(f"{name}: {ratio:.2f}x")
    numba.set_num_threads(1)
    with threadpoolctl.threadpool_limits(1):
        for count, columns, spread in SHAPES:
            name = f"blobs-{count}x{columns}"
            if options.only not in name:
                continue
            rows, truth = samples.mixture(count, columns, options.seed, BLOBS, spread)
            peer(rows[:2000])  # its compilation does not count
            sides = {
                harness.ESFERA: partial(sphere.cluster, rows),
                "fast-hdbscan": partial(peer, rows),
            }
            timings = harness.interleave(sides, options.rounds, 5.0)
            results.add(name, timings, partial(quality, truth))
        if options.only in "embeddings":
            results.add("embeddings", embeddings(options.seed))
    results.save(options.output)


if __name__ == "__main__":
    main()
