"""Nearest neighbours, against NumPy on whole numbers, for which both are exact."""

import pickle
from typing import Any

import esfera
import numpy as np
import pytest
from esfera import _neighbours


def squares(rows: Any, codes: Any) -> Any:
    return np.square(rows[:, None] - codes).sum(axis=2)


@pytest.mark.parametrize("k", [1, 7, 40])
def test_nearest_is_exact(blobs: tuple[Any, Any], k: int, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(_neighbours, "CONVERTED_CELLS", 200)
    rows, codes = blobs[0], blobs[0][:40]
    indices, distances = esfera.nearest(rows, codes, k)
    assert np.array_equal(indices, squares(rows, codes).argsort(axis=1, kind="stable")[:, :k])
    assert np.array_equal(distances, np.sort(squares(rows, codes), axis=1)[:, :k])
    products = esfera.nearest(rows, codes, k, metric="dot")[1]
    assert np.array_equal(products, -np.sort(-rows @ codes.T, axis=1)[:, :k])


def test_a_fitted_row_is_not_its_own_neighbour(blobs: tuple[Any, Any]) -> None:
    rows = blobs[0]
    others = squares(rows, rows) + np.diag(np.full(300, np.inf))
    search = esfera.NearestNeighbors(3).fit(rows)
    assert search.kneighbors(rows)[0][:, 0].max() == 0
    distances, indices = pickle.loads(pickle.dumps(search)).kneighbors()
    assert np.array_equal(indices, others.argsort(axis=1, kind="stable")[:, :3])
    assert distances == pytest.approx(np.sqrt(np.sort(others, axis=1)[:, :3]))
    assert np.array_equal(search.kneighbors_graph()[5].indices, indices[5])


def test_impossible_searches_are_refused() -> None:
    with pytest.raises(ValueError, match="k takes a whole number from 1 up to 2"):
        esfera.nearest([[1]], [[1], [2]], 3)
    with pytest.raises(ValueError, match="the rows have 2 columns, but the codes have 1"):
        esfera.nearest([[1, 2]], [[1], [2]])
    with pytest.raises(ValueError, match="code 1 is not finite"):
        esfera.nearest([[1]], [[1], [np.nan]])


def test_the_embedding_keeps_classes_apart(blobs: tuple[Any, Any]) -> None:
    rows, kind = blobs
    plane = esfera.embed(rows, scale="none")
    neighbours = esfera.NearestNeighbors().fit(plane).kneighbors(return_distance=False)
    assert plane.shape == (300, 2)
    assert np.all(kind[neighbours] == kind[:, None])
    assert not np.array_equal(plane, esfera.embed(rows, scale="none", random_state=2))
