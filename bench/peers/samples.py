"""Data that several peer benchmarks use."""

import gzip
from pathlib import Path

import numpy as np
from binding import Floats
from numpy.typing import NDArray

FASHION = Path("/usr/share/datasets/fashion-mnist")


def mixture(
    rows: int, columns: int, seed: int = 1, blobs: int = 40, separation: float = 2.0
) -> tuple[Floats, NDArray[np.int64]]:
    """Gaussian blobs of unit spread whose centres have spread `separation`, and each row's blob."""
    random = np.random.default_rng(seed)
    centres = (separation * random.standard_normal((blobs, columns))).astype(np.float32)
    blob = random.integers(blobs, size=rows)
    return centres[blob] + random.standard_normal((rows, columns), dtype=np.float32), blob


def fashion(part: str = "train") -> tuple[Floats, NDArray[np.uint8]]:
    """Fashion-MNIST's "train" or "t10k" part: pixels from 0 to 1, and classes."""

    def cells(name: str, header_bytes: int) -> NDArray[np.uint8]:
        raw = gzip.decompress((FASHION / f"{part}-{name}-ubyte.gz").read_bytes())
        return np.frombuffer(raw, np.uint8, offset=header_bytes)

    pixels = cells("images-idx3", 16).reshape(-1, 28 * 28).astype(np.float32)
    return pixels / np.float32(255), cells("labels-idx1", 8)
