"""The columns of pandas and Polars frames. Numbers are lent; text becomes codes and levels."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from . import _core
from ._options import encode

NUMBERS_AS_OBJECTS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")


def is_instance(value: object, package: str, name: str) -> bool:
    """Imports nothing, since a package that is not loaded has made no value."""
    return package in sys.modules and isinstance(value, getattr(sys.modules[package], name))


def numbers_column(name: str, cells: _core.Array, mask: _core.Array | None = None) -> _core.Column:
    if cells.dtype.kind == "c":
        raise ValueError(f"Complex data not supported, as in the column {name!r}")
    return encode(name), cells, mask, True if cells.dtype.kind == "b" else None


def text_column(name: str, codes: _core.Array, levels: Any) -> _core.Column:
    """A code of -1 is a missing cell."""
    return encode(name), codes, None, [encode(str(level)) for level in levels]


def _pandas_column(name: str, series: Any) -> _core.Column:
    pandas = sys.modules["pandas"]
    dtype = series.dtype
    if isinstance(dtype, pandas.CategoricalDtype):
        return text_column(name, series.array.codes, dtype.categories)
    if isinstance(dtype, np.dtype) and dtype.kind in "biufc":
        return numbers_column(name, series.to_numpy())
    held = pandas.api.types.infer_dtype(series) if dtype.kind == "O" else None
    if dtype.kind in "iuf" or held in NUMBERS_AS_OBJECTS:
        return numbers_column(name, series.to_numpy(np.float64, na_value=np.nan))
    if dtype.kind == "b" or held == "boolean":
        missing = series.isna().to_numpy()
        return numbers_column(name, series.to_numpy(np.bool_, na_value=False), missing)
    return text_column(name, *series.factorize())


def _polars_column(name: str, series: Any) -> _core.Column:
    polars = sys.modules["polars"]
    if series.dtype == polars.Boolean:
        return numbers_column(name, series.fill_null(False).to_numpy(), series.is_null().to_numpy())
    if series.dtype.is_decimal() or series.dtype in (polars.Null, polars.Int128):
        series = series.cast(polars.Float64)
    if series.dtype.is_numeric():
        return numbers_column(name, series.to_numpy())
    if series.dtype.is_nested():
        raise ValueError(f"the column {name!r} holds {series.dtype}, not numbers or text")
    text = series.dt.to_string() if series.dtype.is_temporal() else series.cast(polars.String)
    levels = text.drop_nulls().unique()
    codes = text.cast(polars.Enum(levels)).to_physical().cast(polars.Int64).fill_null(-1)
    return text_column(name, codes.to_numpy(), levels)


def series_column(name: str, series: Any) -> _core.Column | None:
    """None for anything but a series of pandas or Polars."""
    if is_instance(series, "pandas", "Series"):
        return _pandas_column(name, series)
    return _polars_column(name, series) if is_instance(series, "polars", "Series") else None


def frame_series(frame: Any) -> list[tuple[Any, Any]] | None:
    """Each column's label and series; None for anything but a frame."""
    if is_instance(frame, "pandas", "DataFrame"):
        return list(frame.items())
    if is_instance(frame, "polars", "DataFrame"):
        return [(series.name, series) for series in frame]
    return None
