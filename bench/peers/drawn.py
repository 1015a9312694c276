"""Tables whose shapes are drawn from a seed, so that nothing can have been tuned to them."""

import math

import numpy as np
import samples
from harness import Floats
from sklearn.datasets import load_sample_image

KINDS = ("blobs", "noise", "real")
PATCH_COLUMNS = 192  # up to here, real rows may be patches of a photograph


def between(random: np.random.Generator, least: float, most: float) -> int:
    """Every doubling is equally likely."""
    return round(math.exp(random.uniform(math.log(least), math.log(most))))


def patches(random: np.random.Generator, rows: int, columns: int) -> Floats:
    side = math.ceil(math.sqrt(columns / 3))
    image = load_sample_image("china.jpg")
    windows = np.lib.stride_tricks.sliding_window_view(image, (side, side, 3))[:, :, 0]
    chosen = windows[tuple(random.integers(size, size=rows) for size in windows.shape[:2])]
    return np.ascontiguousarray(chosen.reshape(rows, -1)[:, :columns], np.float32)


def real(random: np.random.Generator, rows: int, columns: int) -> Floats:
    """Patches of a photograph, or up to 60,000 of Fashion-MNIST's images: their leading principal
    components, or for more than 256 columns as many of their pixels."""
    if columns <= PATCH_COLUMNS and random.random() < 1 / 2:
        return patches(random, rows, columns)
    images = samples.fashion()[0][:rows]
    if columns > 256:
        return np.ascontiguousarray(images[:, np.linspace(0, 783, columns).astype(int)])
    images -= images.mean(axis=0)
    axes = np.linalg.eigh(images[:5000].T @ images[:5000])[1][:, ::-1]
    return np.ascontiguousarray(images @ axes[:, :columns], np.float32)


def table(random: np.random.Generator, kind: str, rows: int, columns: int) -> Floats:
    if kind == "real":
        return real(random, rows, columns)
    blobs = between(random, 10, 100) if kind == "blobs" else 1
    return samples.mixture(rows, columns, int(random.integers(1 << 31)), blobs)[0]
