"""Exact nearest neighbours, in float32."""

from __future__ import annotations

import operator
from typing import Any, Self

import numpy as np
import scipy.sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _core
from ._calls import count_threads
from ._model import Prepared
from ._parameters import parameter, with_parameters
from ._tables import as_matrix

CONVERTED_CELLS = 1 << 22  # at a time, of rows that are not row-major float32
METRICS = ("euclidean", "dot")


def _floats(matrix: _core.Array) -> _core.Array:
    return np.require(matrix, np.float32, ["C", "A"])


def _is_dot(metric: str) -> bool:
    if metric not in METRICS:
        raise ValueError(f"metric takes one of {', '.join(METRICS)}, not {metric!r}")
    return metric == "dot"


def _check_count(name: str, count: int, most: int) -> None:
    if not 1 <= operator.index(count) <= most:
        raise ValueError(f"{name} takes a whole number from 1 up to {most}, not {count}")


def _search(
    codebook: _core.Codebook, columns: int, rows: _core.Array, count: int, call: _core.Call
) -> tuple[_core.Array, _core.Array]:
    step = max(1, CONVERTED_CELLS // columns)
    if len(rows) <= step or (rows.dtype == np.float32 and rows.flags.c_contiguous):
        return _core.search_codebook(codebook, columns, _floats(rows), count, call)
    indices, scores = np.empty((len(rows), count), np.int32), np.empty((len(rows), count), "f4")
    for first in range(0, len(rows), step):
        part = slice(first, first + step)
        indices[part], scores[part] = _search(codebook, columns, rows[part], count, call)
    return indices, scores


def nearest(
    rows: Any, codes: Any, k: int = 1, *, metric: str = "euclidean", n_jobs: int | None = None
) -> tuple[_core.Array, _core.Array]:
    """The indices of each row's `k` nearest codes, and their squared distances.

    Both are `len(rows)` by `k`, nearest first, and the lower index first in a tie. A NaN cell of a
    row adds nothing. With `metric="dot"` the scores are dot products, largest first.
    """
    rows, codes = as_matrix(rows, "rows"), _floats(as_matrix(codes, "codes"))
    _check_count("k", k, len(codes))
    call = (count_threads(n_jobs), None, None)
    codebook = _core.prepare_codebook(codes, _is_dot(metric), len(rows), call)
    return _search(codebook, codes.shape[1], rows, k, call)


@with_parameters
class NearestNeighbors(BaseEstimator):
    """Exact nearest neighbours among the fitted rows, which are not scaled.

    Parameters
    ----------
    n_neighbors : int, default=5
    metric : "euclidean" or "dot", default="euclidean"
        With "dot", dot products stand in place of distances, largest first.
    n_jobs : int or None, default=None
        Threads; by default all. The results are the same.
    """

    n_neighbors: int = parameter(default=5, kw_only=False)
    metric: str = "euclidean"
    n_jobs: int | None = None

    def fit(self, X: Any, y: Any = None) -> Self:
        """Keeps the rows of `X`, which must be finite. `y` is not used."""
        self._dot = _is_dot(self.metric)
        self._codes = validate_data(self, X, dtype=np.float32, order="C")
        self._codebook: Prepared[_core.Codebook] = Prepared()
        self.n_samples_fit_ = len(self._codes)
        return self

    def kneighbors(
        self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        """The distances and indices of each row's neighbours, nearest first.

        Without `X`, they are those of the fitted rows, and a row is not its own neighbour.
        """
        check_is_fitted(self)
        count = self.n_neighbors if n_neighbors is None else n_neighbors
        _check_count("n_neighbors", count, self.n_samples_fit_ - (X is None))
        codes, call = _floats(self._codes), (count_threads(self.n_jobs), None, None)
        if X is None:
            indices, scores = _core.neighbour_graph(codes, self._dot, count, call)
        else:
            rows = validate_data(self, X, reset=False)
            codebook = self._codebook.get(
                len(rows), lambda expected: _core.prepare_codebook(codes, self._dot, expected, call)
            )
            indices, scores = _search(codebook, codes.shape[1], rows, count, call)
        if not return_distance:
            return indices
        return scores if self._dot else np.sqrt(scores, out=scores), indices

    def kneighbors_graph(
        self, X: Any = None, n_neighbors: int | None = None, mode: str = "connectivity"
    ) -> Any:
        """The neighbours as a sparse matrix of ones, or with `mode="distance"` of distances."""
        if mode not in ("connectivity", "distance"):
            raise ValueError(f"mode takes one of connectivity, distance, not {mode!r}")
        distances, indices = self.kneighbors(X, n_neighbors)
        cells = distances.ravel() if mode == "distance" else np.ones(indices.size)
        starts = np.arange(0, indices.size + 1, indices.shape[1])
        shape = (len(indices), self.n_samples_fit_)
        return scipy.sparse.csr_matrix((cells, indices.ravel(), starts), shape)
