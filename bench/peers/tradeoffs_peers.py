# apt: dataset-fashion-mnist
# pip: evoc faiss-cpu scikit-learn superkmeans
"""Charts quality against time over trials, effort, units and epochs, beside peers on one thread."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import effort_peers
import esfera
import evoc
import faiss
import harness
import numba
import samples
import threadpoolctl
from harness import ESFERA
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from sklearn.neural_network import MLPClassifier

PATIENCE_SECONDS = 1.0
Run = Callable[[], Any]


@dataclass
class Panel:
    title: str
    measure: str
    score: Callable[[Any], float]
    curves: dict[str, dict[str, Run]]  # for each tool, a run for each setting


def over(settings: Iterable[int], run: Callable[[int], Any]) -> dict[str, Run]:
    return {str(setting): partial(run, setting) for setting in settings}


def trials(seed: int) -> Panel:
    rows, truth = (array[:5000] for array in samples.fashion("t10k"))

    def ours(count: int) -> Any:
        return esfera.SphereClustering(trials=count, random_state=seed, n_jobs=1).fit_predict(rows)

    def with_evoc() -> Any:
        labels = evoc.EVoC(random_state=seed).fit_predict(rows)
        known = labels >= 0  # noise goes to the nearest class, since Esfera labels every row
        return labels[known][esfera.nearest(rows, rows[known])[0].ravel()]

    with_evoc()  # compiles it
    curves: dict[str, dict[str, Run]] = {
        ESFERA: over((1, 2, 4, 8, 32), ours),
        "EVoC": {"": with_evoc},
        "KMeans, told the count": {"": lambda: KMeans(10, random_state=seed).fit_predict(rows)},
    }
    title = "Trials: classes in 5,000 Fashion-MNIST images"
    return Panel(title, "adjusted Rand index", partial(adjusted_rand_score, truth), curves)


def effort_and_units(seed: int) -> Iterator[Panel]:
    rows = samples.embeddings(40_000, 256, seed)

    def error(centres: Any) -> float:
        return effort_peers.error(rows, centres)["mean_squared_error"]

    curves = {ESFERA: over(range(1, 6), lambda effort: effort_peers.with_esfera(effort, rows, 500))}
    curves |= {name: {"": partial(peer, rows, 500)} for name, peer in effort_peers.PEERS.items()}
    yield Panel("Effort: 500 units on 40,000 x 256 rows", "mean squared error", error, curves)
    counts = (16, 64, 256, 1024)
    curves = {ESFERA: over(counts, lambda k: esfera.KMeans(k, n_jobs=1).fit(rows).cluster_centers_)}
    for name in ("faiss", "SuperKMeans"):
        curves[name] = over(counts, partial(effort_peers.PEERS[name], rows))
    yield Panel("Units: the same rows, at the default effort", "mean squared error", error, curves)


def epochs(seed: int) -> Panel:
    rows, truth = (array[:20_000] for array in samples.fashion())
    fresh = samples.fashion("t10k")

    def train(network: Callable[..., Any], count: int) -> Any:
        model = network(hidden_layer_sizes=(128,), max_iter=count, random_state=seed)
        return model.fit(rows, truth)

    networks = {
        ESFERA: partial(esfera.MLPClassifier, holdout=0, n_jobs=1),
        "scikit-learn": MLPClassifier,
    }
    curves = {name: over((1, 2, 4, 8), partial(train, each)) for name, each in networks.items()}
    title = "Epochs: an MLP on 20,000 Fashion-MNIST images"
    return Panel(title, "test accuracy", lambda model: float(model.score(*fresh)), curves)


def measure(panel: Panel, number: int, rounds: int) -> str:
    """The panel's data and names, for tradeoffs.gp."""
    sides = {
        f"{tool} {setting}": run
        for tool, curve in panel.curves.items()
        for setting, run in curve.items()
    }
    timings = harness.interleave(sides, rounds, PATIENCE_SECONDS)
    blocks = []
    for tool, curve in panel.curves.items():
        lines = []
        for setting in curve:
            timing = timings[f"{tool} {setting}"]
            lines.append(f'{timing.median:.4f} {panel.score(timing.result):.5f} "{setting}"')
            print(f"{panel.title:<48}{tool:<24}{lines[-1]}", flush=True)
        blocks.append("\n".join(lines))
    data = "\n\n\n".join(blocks)
    return (
        f"$panel{number} << END\n{data}\nEND\n"
        f"array tools{number}[{len(blocks)}] = {list(panel.curves)}\n"
        f"title{number} = {panel.title!r}; measure{number} = {panel.measure!r}\n"
    )


def main() -> None:
    options = harness.arguments(__doc__, "tradeoffs").parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    faiss.omp_set_num_threads(1)
    numba.set_num_threads(1)
    with threadpoolctl.threadpool_limits(1):
        panels = [trials(options.seed), *effort_and_units(options.seed), epochs(options.seed)]
        data = "".join(measure(panel, i, options.rounds) for i, panel in enumerate(panels, 1))
    options.output.mkdir(parents=True, exist_ok=True)
    harness.run_gnuplot("tradeoffs.gp", data, options.output)
    print(f"wrote {options.output}/tradeoffs.svg and .png")


if __name__ == "__main__":
    main()
