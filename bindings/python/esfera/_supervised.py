"""The networks that learn a target."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from . import _core, _frames
from ._model import Model
from ._network import Network
from ._parameters import parameter, with_parameters
from ._tables import Data, Table, as_known, as_table, name_of

HELD_OUT = 2  # of esf_row_use


@with_parameters
class Supervised(Network):
    _task: ClassVar[str]

    max_iter: int | None = None
    holdout: float | None = None
    trials: int | None = None

    def _option_values(self) -> dict[str, Any]:
        return super()._option_values() | {"task": self._task}

    def _fit(self, X: Data, table: Table, target: _core.Known, sample_weight: Any) -> None:
        with self._call() as call:
            self._train(X, table, target, sample_weight, call)
        self.held_out_ = np.equal(np.asarray(self._data.uses), HELD_OUT)

    def _target_cells(self, y: Any) -> _core.Array:
        if y is None:
            raise ValueError(
                f"This {type(self).__name__} requires y to be passed, but the target y is None."
            )
        cells: _core.Array = column_or_1d(y, warn=True)
        return cells


def _is_missing(label: object) -> bool:
    return label is None or (not isinstance(label, str) and str(label) in ("nan", "<NA>"))


def _class_name(label: Any) -> str:
    return str(int(label)) if isinstance(label, float | np.floating) else str(label)


def _classes_from_names(names: list[str]) -> _core.Array:
    whole = all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in names)
    return np.array([int(name) for name in names]) if whole else np.array(names, object)


class Classifier(ClassifierMixin, Supervised):
    _task = "classify"

    def fit(self, X: Data, y: Any, sample_weight: Any = None) -> Self:
        """Learns the classes `y` from `X`. Rows whose class is missing are left out.

        `y` and `sample_weight` each have an entry for every row, or name a column of `X`.
        """
        table = as_table(X, n_jobs=self.n_jobs)
        if isinstance(y, str):
            self._fit(X, table, table._find(y), sample_weight)
            return self
        cells = self._target_cells(y)
        if cells.dtype.kind == "O":
            known = ~np.fromiter(map(_is_missing, cells), bool, len(cells))
        else:
            known = cells == cells
        check_classification_targets(cells[known])
        codes = np.full(len(cells), -1, np.int32)
        classes, codes[known] = np.unique(cells[known], return_inverse=True)
        names = [_class_name(label) for label in classes]
        target = as_known(_frames.text_column(name_of(y), codes, names), table)
        self._fit(X, table, target, sample_weight)
        self._set_classes(classes, names)
        return self

    def _adopt(self, model: Model, inputs: list[str], named: bool) -> None:
        super()._adopt(model, inputs, named)
        classes = _classes_from_names(model.class_names)
        order = np.argsort(classes)
        self._set_classes(classes[order], [model.class_names[i] for i in order])

    def _set_classes(self, classes: _core.Array, names: list[str]) -> None:
        """The library sorts the text of numbers by value, so its order may differ."""
        place_of = {name: place for place, name in enumerate(names)}
        self.classes_ = classes
        self._class_places = np.array([place_of[name] for name in self._model.class_names])
        self._model_classes = classes[self._class_places]

    def _to_labels(self, indices: _core.Array) -> _core.Array:
        labels: _core.Array = self._model_classes[indices]
        if -1 in indices.tolist() if len(indices) < 64 else indices.min() < 0:
            labels = labels if labels.dtype.kind in "if" else labels.astype(object)
            labels[indices < 0] = -1
        return labels

    def predict(self, X: Data) -> _core.Array:
        """Each row's class, or -1 for a row without cells."""
        return self._to_labels(self._output(X, "class_index"))

    def predict_proba(self, X: Data) -> _core.Array:
        """Each row's probability of each of `classes_`."""
        found = self._output(X, "probability")
        probabilities = np.zeros((len(found), len(self.classes_)))
        probabilities[:, self._class_places] = found
        probabilities /= probabilities.sum(axis=1, keepdims=True)  # now to float64's precision
        return probabilities


class Regressor(RegressorMixin, Supervised):
    _task = "regress"

    def fit(self, X: Data, y: Any, sample_weight: Any = None) -> Self:
        """Learns the numbers `y` from `X`. Rows whose number is missing are left out.

        `y` and `sample_weight` each have an entry for every row, or name a column of `X`.
        """
        table = as_table(X, n_jobs=self.n_jobs)
        if isinstance(y, str):
            target = table._find(y)
        else:
            values = np.asarray(self._target_cells(y), np.float64)
            target = as_known(_frames.numbers_column(name_of(y), values), table)
        self._fit(X, table, target, sample_weight)
        return self

    def predict(self, X: Data) -> _core.Array:
        """Each row's number, or NaN for a row without cells."""
        return self._output(X, "value")


@with_parameters
class Layers(Supervised):
    rate: float | None = None
    constant_rate: bool = False
    early_stopping: bool = False
    patience: int | None = None


@with_parameters
class Linear(Layers):
    threshold: float | None = None


@with_parameters
class MLP(Layers):
    hidden_layer_sizes: int | Sequence[int] | None = parameter(None, kw_only=False)
    batch_size: int | None = None
    optimiser: str | None = None
    decay: float | None = None
    tolerance: float | None = None


@with_parameters
class Counterprop(Supervised):
    layer: str | None = None
    units: int | None = None


@with_parameters
class Perceptron(Classifier, Linear):
    """Rosenblatt's Perceptron, with a unit for each class: `esfera perceptron`."""

    _network = "perceptron"


@with_parameters
class AdalineClassifier(Classifier, Linear):
    """Linear units that learn classes by the delta rule: `esfera adaline`."""

    _network = "adaline"


@with_parameters
class AdalineRegressor(Regressor, Linear):
    """A linear unit that learns numbers by the delta rule: `esfera adaline`."""

    _network = "adaline"


@with_parameters
class MLPClassifier(Classifier, MLP):
    """A multilayer perceptron for classes: `esfera mlp`."""

    _network = "mlp"


@with_parameters
class MLPRegressor(Regressor, MLP):
    """A multilayer perceptron for numbers: `esfera mlp`."""

    _network = "mlp"


@with_parameters
class CounterpropClassifier(Classifier, Counterprop):
    """A competitive layer whose units each learn a class: `esfera counterprop`."""

    _network = "counterprop"


@with_parameters
class CounterpropRegressor(Regressor, Counterprop):
    """A competitive layer whose units each learn a number: `esfera counterprop`."""

    _network = "counterprop"
