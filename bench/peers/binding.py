"""The parts of libesfera that the peer benchmarks share, through ctypes."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

BUILD = Path(os.environ.get("ESFERA_BUILD", Path(__file__).resolve().parents[2] / "build"))
COMMAND = BUILD / "esfera"
library = ctypes.CDLL(str(BUILD / "libesfera.so"))
library.esf_last_error.restype = ctypes.c_char_p
library.esf_isa_name.restype = ctypes.c_char_p

Floats = NDArray[np.float32]
SCALES = ("auto", "none", "standard", "minmax", "unit")
DTYPES = (np.float32, np.float64, np.int32, np.int64)
LABELS = {
    "class_index": np.int32,
    "unit": np.uint32,
    "distance": np.float64,
    "inside": np.bool_,
    "confidence": np.float32,
    "value": np.float64,
    "recognised": np.bool_,
}


class Context(ctypes.Structure):
    _fields_ = (
        ("isa", ctypes.c_int),
        ("threads", ctypes.c_size_t),
        ("progress", ctypes.c_void_p),
        ("progress_user", ctypes.c_void_p),
        ("team", ctypes.c_void_p),
        ("checkpoints", ctypes.c_void_p),
    )


class Tensor(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("dtype", ctypes.c_int),
        ("rows", ctypes.c_size_t),
        ("columns", ctypes.c_size_t),
        ("values", ctypes.c_void_p),
    )


library.esf_model_tensor.restype = ctypes.POINTER(Tensor)
library.esf_model_scaling.restype = ctypes.c_void_p


def as_argument(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        if not value.flags.c_contiguous:
            raise ValueError("libesfera takes row-major arrays")
        return ctypes.c_void_p(value.ctypes.data)
    if isinstance(value, ctypes.Structure):
        return ctypes.byref(value)
    return ctypes.c_size_t(value) if isinstance(value, int) else value


def call(name: str, *arguments: Any) -> None:
    """Calls a function that returns esf_status. Arrays and structures go by address."""
    if getattr(library, name)(*map(as_argument, arguments)) != 0:
        raise RuntimeError(f"{name}: {library.esf_last_error().decode()}")


def isa_in_use() -> str:
    resolved = Context()
    call("esf_context_resolve", None, resolved)
    return str(library.esf_isa_name(resolved.isa).decode())


@contextmanager
def handle(kind: str, maker: str, *arguments: Any) -> Iterator[ctypes.c_void_p]:
    """The esf_KIND that `maker` returns through its last argument, freed afterwards."""
    made = ctypes.c_void_p()
    call(maker, *arguments, ctypes.byref(made))
    try:
        yield made
    finally:
        getattr(library, f"esf_{kind}_free")(made)


@contextmanager
def dataset(rows: Floats, context: Context, scale: str = "none") -> Iterator[ctypes.c_void_p]:
    arguments = (rows, *rows.shape, SCALES.index(scale), context)
    with handle("dataset", "esf_dataset_from_floats", *arguments) as made:
        yield made


def tensor(model: ctypes.c_void_p, name: str) -> NDArray[Any]:
    found = library.esf_model_tensor(model, name.encode()).contents
    dtype = np.dtype(DTYPES[found.dtype])
    raw = ctypes.string_at(found.values, found.rows * found.columns * dtype.itemsize)
    return np.frombuffer(raw, dtype).reshape(found.rows, found.columns)


def label(
    model: ctypes.c_void_p, data: ctypes.c_void_p, count: int, context: Context, output: str
) -> NDArray[Any]:
    """One of LABELS for the rows of a dataset."""
    values: NDArray[Any] = np.empty(count, LABELS[output])
    addresses = [values.ctypes.data if name == output else 0 for name in LABELS]
    call("esf_predict", model, data, 0, count, context, np.array(addresses, np.uintp))
    return values


def predict(model: ctypes.c_void_p, rows: Floats, context: Context, output: str) -> NDArray[Any]:
    """One of LABELS for fresh rows."""
    scaling = ctypes.c_void_p(library.esf_model_scaling(model))
    arguments = (rows, len(rows), scaling, context)
    with handle("dataset", "esf_dataset_from_floats_scaled", *arguments) as data:
        return label(model, data, len(rows), context, output)
