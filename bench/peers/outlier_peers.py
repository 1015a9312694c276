# pip: scikit-learn
"""Scores the outlier column beside IsolationForest, by the area under the ROC curve.

FOLDER has NAME.npy or NAME.npy.gz with NAME.labels0 or NAME.labels0.gz, where 1 marks an outlier.
"Learnt" scores the rows that were trained on; "fresh" trains on half and scores the others.
"""

import gzip
import json
import statistics
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import esfera
import harness
import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from threadpoolctl import threadpool_limits

Array = NDArray[Any]


def by_spheres(learnt: Array, scored: Array, seed: int) -> Array:
    model = esfera.SphereClustering(random_state=seed, n_jobs=1).fit(learnt)
    return np.asarray(model.label(scored)["outlier"])


def by_forest(learnt: Array, scored: Array, seed: int) -> Array:
    return -np.asarray(IsolationForest(random_state=seed).fit(learnt).score_samples(scored))


SIDES: dict[str, Callable[[Array, Array, int], Array]] = {
    harness.ESFERA: by_spheres,
    "IsolationForest": by_forest,
}


def labelled_sets(folder: Path) -> Iterator[tuple[str, Array, Array]]:
    for path in sorted(folder.glob("*.npy*")):
        name = path.name.partition(".npy")[0]
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
            rows = np.load(stream)
        yield name, rows, np.loadtxt(next(folder.glob(f"{name}.labels0*"))) == 1


def measure(rows: Array, odd: Array, seed: int) -> dict[str, float]:
    learnt, fresh, _, fresh_odd = train_test_split(
        rows, odd, test_size=0.5, stratify=odd, random_state=seed
    )
    runs = {side: partial(score, rows, rows, seed) for side, score in SIDES.items()}
    figures = {}
    for side, timing in harness.interleave(runs, rounds=1).items():
        figures[f"{side} learnt"] = roc_auc_score(odd, timing.result)
        figures[f"{side} fresh"] = roc_auc_score(fresh_odd, SIDES[side](learnt, fresh, seed))
        figures[f"{side} seconds"] = timing.median
    return figures


def mean_figures(runs: list[dict[str, float]]) -> dict[str, float]:
    return {key: statistics.mean(run[key] for run in runs) for key in runs[0]}


def show(name: str, figures: dict[str, float]) -> None:
    print(f"{name:<24}" + "".join(f"{figure:>9.3f}" for figure in figures.values()), flush=True)


def main() -> None:
    parser = harness.arguments(__doc__, "outlier")
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.set_defaults(rounds=3)
    options = parser.parse_args()
    warnings.simplefilter("ignore", esfera.EsferaWarning)  # of wild cells, which these sets have
    seeds = range(options.seed, options.seed + options.rounds)
    print(" " * 24 + "".join(f"{side:>27}" for side in SIDES))
    print(" " * 24 + "   learnt    fresh  seconds" * len(SIDES))
    results = {}
    with threadpool_limits(1):
        for name, rows, odd in labelled_sets(options.folder):
            if options.only in name:
                results[name] = mean_figures([measure(rows, odd, seed) for seed in seeds])
                show(name, results[name])
    if not results:
        parser.error(f"{options.folder} has no labelled sets")
    show("mean", mean_figures(list(results.values())))
    options.output.mkdir(parents=True, exist_ok=True)
    (options.output / "outlier.json").write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main()
