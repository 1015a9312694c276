"""A trained model of the library's, which labels rows and can be pickled."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

from . import _core
from ._calls import QUIET

Searcher = TypeVar("Searcher")


class Prepared(Generic[Searcher]):
    """A predictor or codebook. Preparing for more rows takes longer and searches faster, so it is
    done again whenever the rows seen have grown several times."""

    GROWTH = 8

    def __init__(self) -> None:
        self._searcher: Searcher | None = None
        self._rows = self._enough_for = 0

    def get(self, rows: int, prepare: Callable[[int], Searcher]) -> Searcher:
        self._rows += rows
        if self._searcher is None or self._rows > self._enough_for:
            self._searcher = prepare(self._rows)
            self._enough_for = self.GROWTH * self._rows
        return self._searcher

    def __reduce__(self) -> tuple[Any, ...]:
        return Prepared, ()


class Model:
    def __init__(self, handle: _core.Model) -> None:
        found = _core.describe_model(handle)
        self.handle = handle
        self.network: str = found["network"]
        self.columns: list[str] = found["columns"]
        self.sources: list[str] = found["sources"]  # the table's column behind each of those
        self.unnamed_columns: int = found["unnamed_columns"]
        self.distance_unit: float = found["distance_unit"]
        self.class_names: list[str] = found["class_names"]
        self.classes: int = found["classes"]
        self.units: int = found["units"]
        self.label_columns: dict[str, str] = dict(found["label_columns"])
        self.outputs = list(self.label_columns.values())
        self.settings: dict[str, str | float] = dict(found["settings"])
        self.figures: dict[str, str | float] = dict(found["figures"])
        self._predictor: Prepared[_core.Predictor] = Prepared()

    @staticmethod
    def from_bytes(saved: bytes) -> Model:
        return Model(_core.model_from_bytes(saved))

    def __reduce__(self) -> tuple[Any, ...]:
        return Model.from_bytes, (_core.model_to_bytes(self.handle),)

    @cached_property
    def tensors(self) -> dict[str, _core.Array]:
        return dict(_core.copy_tensors(self.handle))

    @cached_property
    def centres(self) -> _core.Array:
        return _core.copy_centres(self.handle)

    def _prepare(self, rows: int, call: _core.Call = QUIET) -> _core.Predictor:
        return _core.prepare_predictor(self.handle, rows, call)

    def label(
        self, dataset: _core.Dataset, rows: int, outputs: list[str], call: _core.Call
    ) -> dict[str, _core.Array]:
        predictor = self._predictor.get(rows, lambda expected: self._prepare(expected, call))
        arrays = _core.label(self.handle, predictor, dataset, outputs, call)
        return dict(zip(outputs, arrays, strict=True))

    def label_few(self, rows: _core.Array, places: _core.Array, output: str) -> _core.Array | None:
        """None if the rows are not few and plain."""
        predictor = self._predictor.get(1, self._prepare)
        return _core.label_few(self.handle, predictor, rows, places, output)
