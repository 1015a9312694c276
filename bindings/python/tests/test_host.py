"""The package as a guest: signals, threads, processes and memory."""

import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import esfera
import numpy as np
import pytest
from sklearn.cluster import KMeans

ROWS = np.random.default_rng(1).random((20_000, 8))


def endless(**options: Any) -> Any:
    return esfera.SOM((30, 30), max_iter=1_000_000, **options)


def labels(_: object = None) -> Any:
    return esfera.KMeans(20, n_jobs=2).fit(ROWS).labels_


def test_ctrl_c_stops_a_fit() -> None:
    """The signal comes from another thread, which can only run if the fit lets go of the GIL."""
    model = endless()
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        model.fit(ROWS)
    assert not hasattr(model, "labels_")


def test_a_progress_function_can_stop_a_fit() -> None:
    def stop(phase: str, done: int, total: int) -> None:
        assert 0 <= done <= total
        raise TimeoutError(phase)

    with pytest.raises(TimeoutError):
        endless(verbose=stop).fit(ROWS)


def test_only_a_verbose_fit_prints(capfd: pytest.CaptureFixture[str]) -> None:
    esfera.KMeans().fit(ROWS)
    assert capfd.readouterr() == ("", "")
    esfera.KMeans(verbose=True).fit(ROWS)
    assert "Using 8 columns" in capfd.readouterr().err


def test_threads_share_a_model() -> None:
    model = esfera.KMeans(20).fit(ROWS)
    with ThreadPoolExecutor(4) as pool:
        parts = pool.map(model.predict, np.array_split(ROWS, 30))
    assert np.array_equal(np.concatenate(list(parts)), model.labels_)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_trains_after_its_parent_used_threads() -> None:
    KMeans(5, n_init=1, max_iter=2).fit(ROWS)
    expected = labels()
    with multiprocessing.get_context("fork").Pool(2) as pool:
        for found in pool.map_async(labels, range(2)).get(timeout=120):
            assert np.array_equal(found, expected)


def test_a_lack_of_memory_is_a_memory_error() -> None:
    script = (
        "import esfera, numpy, resource\n"
        "rows = numpy.random.default_rng(1).random((50, 20_000))\n"
        "resource.setrlimit(resource.RLIMIT_AS, (1 << 35, 1 << 35))\n"
        "esfera.SOM((2000, 2000), init='random').fit(rows)"
    )
    outcome = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "\nMemoryError: " in outcome.stderr
