"""Data that the tests share, and the command. It is found on the PATH."""

import csv
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

Command = Callable[..., dict[str, list[str]]]


@pytest.fixture(autouse=True)
def in_scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def blobs() -> tuple[Any, Any]:
    """300 rows of whole numbers from 0 to 100 in three far classes, and each row's class."""
    random = np.random.default_rng(1)
    kind = random.integers(3, size=300)
    centres = np.array([[20, 20, 80], [80, 20, 20], [50, 80, 50]])
    return np.round(centres[kind] + 3 * random.standard_normal((300, 3))), kind


@pytest.fixture
def frame(blobs: tuple[Any, Any]) -> Any:
    """The blobs, with gaps, a category, a constant, and text and numbers to learn."""
    rows, kind = blobs
    table = pd.DataFrame(rows / 8, columns=["length", "größe", "a,b"])
    table.loc[5::40, "length"] = np.nan
    table["site"] = np.array(["north", "south", None, "east"], object)[np.arange(300) % 4]
    table["batch"] = 7
    table["kind"] = np.array(["oak", "ash", "elm"])[kind]
    table["price"] = rows[:, 0] + rows[:, 1] / 2
    return table


@pytest.fixture
def command() -> Command:
    """Runs esfera into the folder `out`, and returns the columns of labels.csv."""

    def run(*words: str) -> dict[str, list[str]]:
        subprocess.run(["esfera", *words, "-q", "--no-report", "-o", "out"], check=True)
        with open("out/labels.csv", newline="") as file:
            return {name: cells for name, *cells in zip(*csv.reader(file), strict=True)}

    return run
