"""Times the way from an FCS file to each event's class on one thread, beside the flowsom package.

Both sides read, compensate, transform, train a 10x10 map and join its units into ten classes.
Esfera is the whole command, and writes labels.csv too. flowsom is timed after its imports and
Numba's compilation: as FlowSOM, which its tutorial uses, and as the bare estimator within that."""

# pip: flowsom flowio scikit-learn

import os
import subprocess
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

for variable in ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[variable] = "1"  # read once, on import
os.environ["LOGURU_LEVEL"] = "WARNING"

import flowio  # noqa: E402
import flowsom  # noqa: E402
import harness  # noqa: E402
import numpy as np  # noqa: E402
from sklearn.metrics import adjusted_rand_score  # noqa: E402

CLASSES = 10


@dataclass
class Panel:
    kind: str
    events: int
    markers: int

    @property
    def cofactor(self) -> float:
        """The custom, for the peer, which fits none."""
        return 5 if self.kind == "mass" else 150


PANELS = (Panel("flow", 20_000, 8), Panel("flow", 200_000, 12), Panel("mass", 100_000, 36))


def write_file(path: Path, panel: Panel, seed: int) -> Any:
    """Populations of very unequal sizes, each stained for some markers. Returns each event's."""
    random = np.random.default_rng(seed)
    shares = 0.65 ** np.arange(CLASSES)
    truth = random.choice(CLASSES, panel.events, p=shares / shares.sum())
    stained = random.random((CLASSES, panel.markers)) < 0.4
    levels = stained * 10 ** random.uniform(3.3, 4.5, (CLASSES, panel.markers))
    amounts = levels[truth] * random.lognormal(0, 0.4, (panel.events, panel.markers))
    keywords = {}
    if panel.kind == "mass":
        channels = [f"Nd{141 + j}Di" for j in range(panel.markers)]
        readings: Any = random.poisson(amounts / 100 + 0.3)
    else:
        channels = [f"FL{j + 1}-A" for j in range(panel.markers)]
        places = np.arange(panel.markers)
        spillover = 0.15 ** np.abs(places[:, None] - places)
        light = amounts @ spillover
        readings = random.normal(light, np.sqrt(50**2 + light))
        keywords["spillover"] = ",".join(map(str, [panel.markers, *channels, *spillover.ravel()]))
    cells = np.column_stack([readings, np.arange(panel.events)]).astype(np.float32)
    markers = [f"CD{j + 1}" for j in range(panel.markers)]
    with path.open("wb") as file:
        flowio.create_fcs(file, cells.ravel(), [*channels, "Time"], [*markers, "Time"], keywords)
    return truth


def run_flowsom(path: Path, panel: Panel, bare: bool) -> Any:
    data = flowsom.io.read_FCS(str(path))
    cells = data.X[:, : panel.markers]
    if panel.kind == "flow":
        cells = cells @ np.linalg.inv(data.uns["meta"]["spill"].to_numpy())
    data.X[:, : panel.markers] = np.arcsinh(cells / panel.cofactor)
    if bare:
        estimator = flowsom.models.FlowSOMEstimator(n_clusters=CLASSES, seed=1)
        return estimator.fit_predict(data.X[:, : panel.markers])
    columns = list(range(panel.markers))
    return flowsom.FlowSOM(data, CLASSES, columns, seed=1).get_cell_data().obs["metaclustering"]


def run_esfera(path: Path) -> Path:
    folder = path.with_name("results")
    options = f"--grid 10x10 --classes {CLASSES} --threads 1 --no-report --quiet".split()
    subprocess.run([harness.COMMAND, "som", path, "-o", folder, *options], check=True)
    return folder / "labels.csv"


def compare(path: Path, panel: Panel, truth: Any, rounds: int, results: harness.Results) -> None:
    def score(labels: Any) -> dict[str, float]:
        if isinstance(labels, Path):
            labels = np.loadtxt(labels, delimiter=",", skiprows=1, usecols=1)
        return {"ARI": adjusted_rand_score(truth, labels)}

    sides = {
        harness.ESFERA: lambda: run_esfera(path),
        "flowsom": lambda: run_flowsom(path, panel, bare=False),
        "flowsom estimator": lambda: run_flowsom(path, panel, bare=True),
    }
    results.add(path.stem, harness.interleave(sides, rounds, patience=5), score)


def main() -> None:
    options = harness.arguments(__doc__, "cytometry").parse_args()
    warnings.simplefilter("ignore")  # flowsom sets off some in its own dependencies
    results = harness.Results("cytometry", "From an FCS file to labels", ["flowsom", "numba"])
    with tempfile.TemporaryDirectory() as folder:
        warm_up = Panel("flow", 2_000, 8)
        write_file(Path(folder) / "warm.fcs", warm_up, options.seed)
        run_flowsom(Path(folder) / "warm.fcs", warm_up, bare=False)
        for panel in PANELS:
            path = Path(folder) / f"{panel.kind} {panel.events}x{panel.markers}.fcs"
            if options.only in path.stem:
                truth = write_file(path, panel, options.seed)
                compare(path, panel, truth, options.rounds, results)
    results.save(options.output)


if __name__ == "__main__":
    main()
