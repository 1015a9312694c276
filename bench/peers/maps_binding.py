"""core/esfera/maps.h through ctypes."""

import ctypes
from typing import Any

import binding
import numpy as np
from binding import Floats

SCALAR_ISA = 1
MODES = ("batch", "online")
NEIGHBOURHOODS = ("gaussian", "bubble")


class CompeteOptions(ctypes.Structure):
    _fields_ = (
        ("seed", ctypes.c_uint64),
        ("units", ctypes.c_size_t),
        ("metric", ctypes.c_int),
        ("mode", ctypes.c_int),
        ("epochs", ctypes.c_size_t),
        ("rate", ctypes.c_double),
    )


class Grid(ctypes.Structure):
    _fields_ = (
        ("width", ctypes.c_size_t),
        ("height", ctypes.c_size_t),
        ("topology", ctypes.c_int),
        ("torus", ctypes.c_bool),
    )


class SomOptions(ctypes.Structure):
    _fields_ = (
        ("seed", ctypes.c_uint64),
        ("grid", Grid),
        ("neighbourhood", ctypes.c_int),
        ("mode", ctypes.c_int),
        ("start", ctypes.c_int),
        ("epochs", ctypes.c_size_t),
        ("radius", ctypes.c_double),
        ("final_radius", ctypes.c_double),
        ("rate", ctypes.c_double),
        ("classes", ctypes.c_size_t),
        ("from", ctypes.c_void_p),
        ("untrained", ctypes.c_bool),
    )


class Scaling(ctypes.Structure):
    _fields_ = (
        ("scale", ctypes.c_int),
        ("columns", ctypes.c_size_t),
        ("names", ctypes.c_void_p),
        ("offset", ctypes.POINTER(ctypes.c_double)),
        ("factor", ctypes.POINTER(ctypes.c_double)),
        ("distance_unit", ctypes.c_double),
    )


binding.library.esf_compete_defaults.restype = CompeteOptions
binding.library.esf_som_defaults.restype = SomOptions


def trained_codes(call: str, rows: Floats, options: Any, isa: int = 0) -> Floats:
    """Scales the rows, trains on one thread, and returns the codes in the rows' units."""
    context = binding.Context(isa=isa, threads=1)
    with (
        binding.dataset(rows, context) as data,
        binding.handle("model", call, data, options, context) as model,
    ):
        scaling = Scaling.from_address(binding.library.esf_model_scaling(model))
        factor, offset = scaling.factor[: scaling.columns], scaling.offset[: scaling.columns]
        return np.asarray(binding.tensor(model, "codes") / factor + offset, np.float32)


def som(
    rows: Floats, grid: Grid, epochs: int, mode: str, neighbourhood: str, seed: int, scalar: bool
) -> Floats:
    options = binding.library.esf_som_defaults()
    options.seed = seed
    options.grid = grid
    options.epochs = epochs
    options.mode = MODES.index(mode)
    options.neighbourhood = NEIGHBOURHOODS.index(neighbourhood)
    return trained_codes("esf_som", rows, options, SCALAR_ISA if scalar else 0)


def compete(rows: Floats, units: int, seed: int) -> Floats:
    options = binding.library.esf_compete_defaults()
    options.units = units
    options.seed = seed
    return trained_codes("esf_compete", rows, options)
