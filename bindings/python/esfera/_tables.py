"""Tables: arrays, frames and files, as the library sees them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from sklearn.utils.validation import check_array, column_or_1d

from . import _core, _frames
from ._calls import Call
from ._options import encode, to_settings

Path: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = Any
"""An array, a frame of pandas or Polars, a file's path, or a Table."""

NOT_KNOWN: _core.Known = (None, 0)


class Table:
    """The rows of a file, from `read`. Any estimator takes it in place of an array.

    `table.columns` has the names, and `table[name]` copies a column.
    """

    def __init__(self, handle: _core.Table, named: bool | None = None) -> None:
        self._handle = handle
        self._rows, self.columns = _core.describe_table(handle)
        self._named = self.columns != numbered(len(self.columns)) if named is None else named

    def __len__(self) -> int:
        return self._rows

    def __getitem__(self, name: str) -> _core.Array:
        """Numbers with NaN, or text with None, for the missing cells."""
        cells, levels = _core.copy_column(self._handle, self._find(name)[1])
        return cells if levels is None else np.array([*levels, None], object)[cells]

    def __repr__(self) -> str:
        return f"<esfera.Table of {self._rows} rows and {len(self.columns)} columns>"

    def _find(self, name: str) -> _core.Known:
        return self._handle, _core.find_column(self._handle, encode(name))


def numbered(count: int) -> list[str]:
    """What the library calls columns without names."""
    return [f"x{place}" for place in range(1, count + 1)]


def read(path: Path, *, n_jobs: int | None = None, **options: Any) -> Table:
    """Reads any file that the command reads, with its options: `read("a.csv", missing=["?"])`."""
    return _read(path, options, n_jobs, None)


def _read(
    path: Path, options: dict[str, Any], n_jobs: int | None, model: _core.Model | None
) -> Table:
    os.stat(path)  # raises the kind of OSError that callers expect
    with Call(n_jobs) as call:
        settings = to_settings("reading", options)
        return Table(_core.read_table(os.fsencode(path), settings, model, call.arguments))


def as_matrix(X: Any, name: str = "X") -> _core.Array:
    """Numbers in two dimensions. An array is not copied."""
    if np.ma.isMaskedArray(X):
        X = X.astype(np.result_type(X.dtype, np.float32)).filled(np.nan)
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "biuf":
        return X
    matrix: _core.Array = check_array(X, ensure_all_finite=False, input_name=name)
    return matrix


def as_table(
    X: Data,
    names: Sequence[str] | None = None,
    own_names: bool = True,
    n_jobs: int | None = None,
    model: _core.Model | None = None,
) -> Table:
    """`names` are for data that has none, if it has as many columns. Without `own_names`, a frame
    counts as such data. A file is read as the model's data was."""
    if isinstance(X, Table):
        return X
    if isinstance(X, str | os.PathLike):
        return _read(X, {}, n_jobs, model)
    series = _frames.frame_series(X)
    if series is None:
        matrix = as_matrix(X)
        fits = names is not None and len(names) == matrix.shape[1]
        given = [encode(name) for name in names] if names and fits else None
        return Table(_core.table_from_array(matrix, given), named=False)
    named = own_names and any(isinstance(label, str) for label, _ in series)
    if named:
        names = [str(label) for label, _ in series]
    elif names is None or len(names) != len(series):
        names = [""] * len(series)
    columns = [_frames.series_column(name, s) for name, (_, s) in zip(names, series, strict=True)]
    return Table(_core.table_from_columns([c for c in columns if c], len(X)), named)


def name_of(y: Any) -> str:
    name = getattr(y, "name", None)
    return name if isinstance(name, str) else ""


def as_known(column: _core.Column, table: Table) -> _core.Known:
    """A column that goes with a table's rows."""
    if len(column[1]) != len(table):
        raise ValueError(f"X has {len(table)} rows, but its labels or values have {len(column[1])}")
    return _core.table_from_columns([column], len(table)), 0


def known_labels(labels: Any, table: Table) -> _core.Known:
    """From None, the name of one of the table's columns, or a label for each row."""
    if labels is None:
        return NOT_KNOWN
    if isinstance(labels, str):
        return table._find(labels)
    column = _frames.series_column(name_of(labels), labels)
    if column is None:
        cells = column_or_1d(labels)
        if cells.dtype.kind in "biuf":
            column = _frames.numbers_column("", cells)
        else:
            levels, codes = np.unique(cells.astype(str), return_inverse=True)
            column = _frames.text_column("", codes, levels)
    return as_known(column, table)


def as_weights(sample_weight: Any, table: Table) -> _core.Array | None:
    if sample_weight is None:
        return None
    if isinstance(sample_weight, str):
        sample_weight = table[sample_weight]
    weights = np.asarray(sample_weight, np.float64)
    if weights.shape not in ((), (len(table),)):
        raise ValueError(f"sample_weight.shape == {weights.shape}, expected {(len(table),)}")
    return np.ascontiguousarray(np.broadcast_to(weights, len(table)))
