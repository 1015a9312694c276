# pip: evoc umap-learn fast-hdbscan leidenalg igraph scikit-learn
"""Times and scores automatic clustering on a folder of labelled sets, beside EVoC, Leiden with its
graph, and UMAP with HDBSCAN, on one thread. A set is NAME.npy.gz with NAME.labels0.gz, in which 0
is unlabelled, and the part of its name before a dash is its kind."""

import gzip
import statistics
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import esfera
import evoc
import fast_hdbscan
import harness
import igraph
import leidenalg
import numba
import numpy as np
import sphere
import threadpoolctl
from harness import Floats
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import scale
from sphere import Labels
from umap import umap_

COMPONENTS = 50
NEIGHBOURS = 15


def with_evoc(rows: Floats) -> Labels:
    """It fails on fewer than four columns, and columns of zeros change no distance."""
    padded = np.pad(rows, ((0, 0), (0, max(0, 4 - rows.shape[1]))))
    return np.asarray(evoc.EVoC().fit_predict(padded))


def with_leiden(rows: Floats) -> Labels:
    """As scanpy runs it: on the neighbours among 50 principal components, for two iterations."""
    few = PCA(COMPONENTS).fit_transform(rows) if min(rows.shape) > COMPONENTS else rows
    edges = np.transpose(kneighbors_graph(few, NEIGHBOURS).nonzero())
    graph = igraph.Graph(len(rows), edges).simplify()
    return np.array(leidenalg.find_partition(graph, leidenalg.ModularityVertexPartition).membership)


def with_umap(rows: Floats) -> Labels:
    reducer: Any = umap_.UMAP
    layout = reducer(NEIGHBOURS, n_components=5, min_dist=0.0).fit_transform(rows)
    return np.asarray(fast_hdbscan.HDBSCAN(min_cluster_size=10).fit_predict(layout))


PEERS: dict[str, Callable[[Floats], Labels]] = {
    "evoc": with_evoc,
    "leiden": with_leiden,
    "umap-hdbscan": with_umap,
}


def quality(rows: Floats, truth: Labels, labels: Labels) -> dict[str, float]:
    known = truth > 0
    return {"ari": adjusted_rand_score(truth[known], sphere.fill_noise(rows, labels)[known])}


def print_totals(results: harness.Results) -> None:
    for side in dict.fromkeys(entry.side for entry in results.entries):
        own = [entry for entry in results.entries if entry.side == side]
        kinds: dict[str, list[float]] = {"all": [entry.figures["ari"] for entry in own]}
        for entry in own:
            kinds.setdefault(entry.workload.partition("-")[0], []).append(entry.figures["ari"])
        means = "  ".join(f"{kind} {statistics.mean(ari):.3f}" for kind, ari in kinds.items())
        print(f"{side:<14}{sum(entry.seconds for entry in own):>8.2f} s in all;  ARI: {means}")


def main() -> None:
    parser = harness.arguments(__doc__, "classes")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.set_defaults(rounds=1)
    options = parser.parse_args()
    results = harness.Results(
        "classes", "Automatic clustering of real data", ["evoc", "leidenalg", "umap-learn"]
    )
    warnings.simplefilter("ignore")
    numba.set_num_threads(1)
    with threadpoolctl.threadpool_limits(1):
        for name in options.peers:  # their compilation does not count
            PEERS[name](np.random.default_rng(0).random((4200, 8), np.float32))
        for path in sorted(options.folder.glob("*.npy.gz")):
            name = path.name.removesuffix(".npy.gz")
            if options.only not in name:
                continue
            with gzip.open(path) as file:
                rows = np.load(file).astype(np.float32)
            truth = np.loadtxt(path.with_name(f"{name}.labels0.gz"), int)
            scaled = scale(rows) if name.startswith("table") else rows
            model = esfera.SphereClustering(n_jobs=1, random_state=options.seed)
            sides = {harness.ESFERA: partial(model.fit_predict, rows)}
            sides |= {peer: partial(PEERS[peer], scaled) for peer in options.peers}
            timings = harness.interleave(sides, options.rounds)
            results.add(name, timings, partial(quality, scaled, truth))
    print_totals(results)
    results.save(options.output)


if __name__ == "__main__":
    main()
