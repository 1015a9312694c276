"""Prints the class of each row of a CSV file: python3 label_rows.py MODEL DATA.

Opens a model from `esfera cluster` with safetensors, and calls libesfera through ctypes.
"""

import csv
import ctypes
import json
import sys

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open


def nearest(rows: NDArray[np.float32], codes: NDArray[np.float32]) -> NDArray[np.uint32]:
    """The index of the nearest code for each row."""
    library = ctypes.CDLL("libesfera.so.1")
    floats = np.ctypeslib.ndpointer(np.float32, flags="C_CONTIGUOUS")
    indices = np.ctypeslib.ndpointer(np.uint32)
    size = ctypes.c_size_t
    library.esf_nearest.argtypes = [floats, size, floats, size, size, indices, ctypes.c_void_p]
    library.esf_last_error.restype = ctypes.c_char_p

    winners = np.empty(len(rows), np.uint32)
    if library.esf_nearest(rows, len(rows), codes, *codes.shape, winners, None) != 0:
        raise RuntimeError(library.esf_last_error().decode())
    return winners


def main(model_path: str, data_path: str) -> None:
    with safe_open(model_path, "numpy") as model:  # type: ignore[no-untyped-call, unused-ignore]
        columns = json.loads(model.metadata()["columns"])
        scaling = json.loads(model.metadata()["scaling"])
        codes = model.get_tensor("codes")
        unit_class = model.get_tensor("unit.class")

    with open(data_path, newline="") as data:
        rows = np.array([[float(row[name]) for name in columns] for row in csv.DictReader(data)])
    rows = (rows - scaling["offset"]) * scaling["factor"]
    if scaling["scale"] == "unit":
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    print(*unit_class[nearest(rows.astype(np.float32), codes)], sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
