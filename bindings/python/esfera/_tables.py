"""Tables: arrays, frames and files, as the library sees them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from sklearn.utils.validation import check_array, column_or_1d

from . import _core, _frames
from ._calls import Call
from ._options import encode, options_of, to_settings

Path: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = Any
"""An array, a frame of pandas or Polars, a path or a list of them, or a Table."""

NOT_KNOWN: _core.Known = (None, 0)


class Table:
    """The rows of a file, from `read`. Any estimator takes it in place of an array.

    `table.columns` has the names, and `table[name]` copies a column. If it comes from several
    files, `table.files` has each one's name and number of rows.
    """

    def __init__(self, handle: _core.Table, named: bool | None = None) -> None:
        self._handle = handle
        self._rows, self.columns, files = _core.describe_table(handle)
        self.files = files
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


def read(paths: Path | Sequence[Path], *, n_jobs: int | None = None, **options: Any) -> Table:
    """Reads what the command reads, with its options: `read("a.csv", separator=";")`."""
    with Call(n_jobs) as call:
        return _read(paths, ("reading", to_settings("reading", options), None), None, call)


def _read(paths: Any, reading: _core.Reading, label_column: str | None, call: Call) -> Table:
    encoded = [os.fsencode(path) for path in ([paths] if _is_path(paths) else paths)]
    for path in encoded:
        os.stat(os.fsdecode(path))  # raises the kind of OSError that callers expect
    return Table(_core.read_table(encoded, reading, label_column, call.arguments))


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def is_files(X: Data) -> bool:
    """Whether it is a path, a list of them, or a table that was read from such."""
    if isinstance(X, list | tuple):
        return len(X) > 0 and all(map(_is_path, X))
    return _is_path(X) or isinstance(X, Table)


def as_matrix(X: Any, name: str = "X") -> _core.Array:
    """Numbers in two dimensions. An array is not copied."""
    if isinstance(X, np.ma.MaskedArray):
        X = np.where(np.ma.getmask(X), np.nan, X.data)
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "biuf":
        return X
    try:
        matrix: _core.Array = check_array(X, ensure_all_finite=False, input_name=name)
    except ValueError as error:
        if "string" in str(error):
            raise ValueError(f"{error}; a table with text must come as a data frame") from None
        raise
    return matrix


def _over_memory(X: Data, names: Sequence[str], own_names: bool) -> Table:
    series = _frames.frame_series(X)
    if series is None:
        matrix = as_matrix(X)
        given = [encode(name) for name in names] if len(names) == matrix.shape[1] else None
        return Table(_core.table_from_array(matrix, given), named=False)
    named = own_names and any(isinstance(label, str) for label, _ in series)
    if named:
        names = [str(label) for label, _ in series]
    elif len(names) != len(series):
        names = [""] * len(series)
    columns = [_frames.series_column(name, s) for name, (_, s) in zip(names, series, strict=True)]
    return Table(_core.table_from_columns([c for c in columns if c], len(X)), named)


def as_table(
    X: Data,
    reading: _core.Reading,
    call: Call,
    *,
    label_column: str | None = None,
    names: Sequence[str] = (),
    own_names: bool = True,
) -> Table:
    """`names` are for data that has none, if it has as many columns. Without `own_names`, a frame
    counts as such data."""
    if isinstance(X, Table):
        if any(name in options_of("reading") for name, _ in reading[1]):
            raise ValueError("this table has been read: give the options of reading to read()")
        return X
    if is_files(X):
        return _read(X, reading, label_column, call)
    table = _over_memory(X, names, own_names)
    _core.set_missing(table._handle, reading)
    return table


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
