"""Interleaved timing, and the table, JSON file and chart that every peer benchmark leaves."""

import argparse
import json
import math
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any

import esfera
import numpy as np
from numpy.typing import NDArray

ESFERA = "esfera"
BUILD = Path(os.environ.get("ESFERA_BUILD", Path(__file__).resolve().parents[2] / "build"))
COMMAND = BUILD / "esfera"
Floats = NDArray[np.float32]


def arguments(description: str | None, name: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"bench/peers/run {name}", description=description)
    parser.add_argument("-o", "--output", type=Path, default=BUILD / "peers")
    parser.add_argument("--rounds", type=int, default=5, help="interleaved runs of each side")
    parser.add_argument("--only", default="", help="only workloads whose name holds this text")
    parser.add_argument("--seed", type=int, default=1, help="of the generated data")
    return parser


@dataclass
class Timing:
    seconds: list[float] = field(default_factory=list)
    result: Any = None  # what the last run returned

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


@dataclass
class SelfTimed:
    """What a side returns if its start-up, such as another interpreter's, must not count."""

    seconds: float
    result: Any = None


def interleave(
    sides: Mapping[str, Callable[[], Any]], rounds: int, patience: float = 10.0, rest: float = 0.0
) -> dict[str, Timing]:
    """Runs the sides in turn. One that has had `patience` seconds sits out the later rounds.
    A `rest` before each run lets the last side's idle threads stop spinning."""
    timings = {name: Timing() for name in sides}
    for _ in range(rounds):
        for name, run in sides.items():
            timing = timings[name]
            if sum(timing.seconds) > patience:
                continue
            time.sleep(rest)
            start = time.perf_counter()
            outcome = run()
            if not isinstance(outcome, SelfTimed):
                outcome = SelfTimed(time.perf_counter() - start, outcome)
            timing.seconds.append(outcome.seconds)
            timing.result = outcome.result
    return timings


@dataclass
class Entry:
    workload: str
    threads: int
    side: str
    seconds: float
    runs: list[float]
    ratio: float  # this side's time over Esfera's
    figures: Mapping[str, float]


def cpu_name() -> str:
    lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    fields = {key.strip(): value.strip() for key, _, value in lines}
    return "{} (family {}, model {})".format(
        *(fields.get(key, "unknown") for key in ("model name", "cpu family", "model"))
    )


def run_gnuplot(script: str, definitions: str, folder: Path) -> None:
    """Runs one of the scripts beside this file, which draws into the folder."""
    program = definitions + Path(__file__).with_name(script).read_text()
    subprocess.run(["gnuplot"], input=program, text=True, cwd=folder, check=True)


class Results:
    def __init__(self, name: str, title: str, packages: list[str]) -> None:
        self.name = name
        self.title = title
        self.entries: list[Entry] = []
        self.about: dict[str, Any] = {
            "cpu": cpu_name(),
            "cores": os.cpu_count(),
            "isa": esfera.instruction_set(),
            "versions": {package: metadata.version(package) for package in packages},
        }

    def add(
        self,
        workload: str,
        timings: Mapping[str, Timing],
        figures: Callable[[Any], Mapping[str, float]] = lambda _: {},
        threads: int = 1,
    ) -> None:
        """One side is called ESFERA. `figures` turns a side's result into its quality figures."""
        for side, timing in timings.items():
            ratio = timing.median / timings[ESFERA].median
            quality = figures(timing.result)
            self.entries.append(
                Entry(workload, threads, side, timing.median, timing.seconds, ratio, quality)
            )
            text = "  ".join(f"{name} {value:.5g}" for name, value in quality.items())
            print(
                f"{workload:<24}{threads:>2}t  {side:<18}{timing.median:>10.4f} s"
                f"{ratio:>9.2f}x  {text}",
                flush=True,
            )

    def ratios_to_fastest_peer(self, threads: int) -> dict[str, float]:
        ratios: dict[str, float] = {}
        for entry in self.entries:
            if entry.threads == threads and not entry.side.startswith(ESFERA):
                ratios[entry.workload] = min(entry.ratio, ratios.get(entry.workload, math.inf))
        return ratios

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        document = {**self.about, "entries": [asdict(entry) for entry in self.entries]}
        (folder / f"{self.name}.json").write_text(json.dumps(document, indent=2) + "\n")
        self.draw(folder)
        print(f"wrote {folder / self.name}.json, .svg and .png")

    def draw(self, folder: Path) -> None:
        counts = sorted({entry.threads for entry in self.entries})
        series = [self.ratios_to_fastest_peer(threads) for threads in counts]
        lines = [["workload", *(f"{n} thread{'s' * (n > 1)}" for n in counts)]]
        for workload in dict.fromkeys(name for ratios in series for name in ratios):
            lines.append([workload, *(f"{ratios.get(workload, math.nan)}" for ratios in series)])
        table = "\n".join("\t".join(line) for line in lines)
        settings = (
            f"NAME='{self.name}'; TITLE='{self.title}'; SERIES={len(series)}\n"
            f"MACHINE='{self.about['cpu']}, {self.about['isa']}'\n$ratios << END\n{table}\nEND\n"
        )
        run_gnuplot("ratios.gp", settings, folder)
