# pip: hdbscan scikit-learn
"""Scores the sphere network beside HDBSCAN: on two close classes, and in many columns."""

import json
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import harness
import hdbscan
import numpy as np
import sphere
from harness import Floats
from sklearn.datasets import load_digits, make_blobs
from sklearn.metrics import adjusted_rand_score
from sphere import Labels

RADIUS = 0.2
DISC_ROWS = 1000
GAPS = (0.0, 0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.06, 0.08, 0.1, 0.13, 0.16, 0.2)
SMALLEST_CLASSES = (5, 10, 20, 40, 80)
BLOB_ROWS = (2000, 1000, 500, 200, 100, 50)


def peer(rows: Floats, smallest: int = 10) -> Labels:
    labels = hdbscan.HDBSCAN(min_cluster_size=smallest, core_dist_n_jobs=1).fit_predict(rows)
    return sphere.fill_noise(rows, labels)


def two_classes(shape: str, gap: float, random: np.random.Generator) -> tuple[Floats, Labels]:
    """Two uniform discs or squares, side by side."""
    rows = random.uniform(-RADIUS, RADIUS, (4 * DISC_ROWS, 2))
    if shape == "discs":
        rows = rows[np.hypot(*rows.T) < RADIUS]
    rows = rows[: 2 * DISC_ROWS]
    side = np.arange(len(rows)) % 2
    rows[:, 0] += side * (2 * RADIUS + gap)
    return rows.astype(np.float32), side


def against_gap(shape: str, rounds: int, seed: int) -> list[list[float]]:
    """For each gap: the gap, then the mean score of each method."""
    methods = (sphere.cluster, partial(sphere.cluster, classic=True), peer)
    random = np.random.default_rng(seed)
    table = []
    print(f"{shape:<8}automatic  classic  HDBSCAN")
    for gap in GAPS:
        draws = [two_classes(shape, gap, random) for _ in range(rounds)]
        scores = [
            statistics.mean(adjusted_rand_score(truth, method(rows)) for rows, truth in draws)
            for method in methods
        ]
        table.append([gap, *scores])
        print(f"{gap:<8}" + "".join(f"{score:>9.3f}" for score in scores), flush=True)
    return table


def draw(tables: dict[str, list[list[float]]], folder: Path) -> None:
    blocks = "".join(
        f"${name} << END\n" + "".join(" ".join(map(str, line)) + "\n" for line in table) + "END\n"
        for name, table in tables.items()
    )
    harness.run_gnuplot("gap.gp", blocks, folder)


def wide_tables(seed: int) -> Iterator[tuple[str, Floats, Labels]]:
    random = np.random.default_rng(seed)
    for columns in (8, 16, 32, 64):
        centres = random.normal(scale=12 / np.sqrt(columns), size=(len(BLOB_ROWS), columns))
        spreads = random.uniform(0.5, 2, len(BLOB_ROWS))
        rows, truth = make_blobs(BLOB_ROWS, centers=centres, cluster_std=spreads, random_state=seed)
        yield f"blobs-{columns}", rows.astype(np.float32), truth
    rows, truth = load_digits(return_X_y=True)
    yield "digits", np.ascontiguousarray(rows, np.float32), truth


def in_many_columns(seed: int) -> dict[str, dict[str, float]]:
    scores = {}
    for name, rows, truth in wide_tables(seed):
        by_size = {size: adjusted_rand_score(truth, peer(rows, size)) for size in SMALLEST_CLASSES}
        scores[name] = {
            "automatic": adjusted_rand_score(truth, sphere.cluster(rows)),
            "hdbscan_10": by_size[10],
            "hdbscan_best": max(by_size.values()),
        }
        print(f"{name:<10}", *(f"{side} {score:.3f} " for side, score in scores[name].items()))
    return scores


def main() -> None:
    parser = harness.arguments(__doc__, "accuracy")
    parser.set_defaults(rounds=10)
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    gaps = {
        shape: against_gap(shape, options.rounds, options.seed) for shape in ("discs", "squares")
    }
    draw(gaps, options.output)
    document = {"gap": gaps, "many_columns": in_many_columns(options.seed)}
    (options.output / "accuracy.json").write_text(json.dumps(document, indent=2) + "\n")
    print(f"wrote accuracy.json, gap.svg and gap.png in {options.output}")


if __name__ == "__main__":
    main()
