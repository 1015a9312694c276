"""Data that several peer benchmarks use."""

import gzip
from pathlib import Path

import numpy as np
from harness import Floats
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


def embeddings(rows: int, columns: int, seed: int = 1, topics: int = 300) -> Floats:
    """Rows like a text model's: of length 1, around topics of unequal size that come in families,
    with a spread that falls by a power law along axes that are not the columns."""
    random = np.random.default_rng(seed)
    spread = (np.arange(columns, dtype=np.float32) + 5) ** np.float32(-0.6)

    def noise(count: int) -> Floats:
        return random.standard_normal((count, columns), dtype=np.float32) * spread

    families = noise(topics // 15)
    centres = 0.7 * (families[random.integers(len(families), size=topics)] + noise(topics))
    sizes = random.lognormal(0, 0.7, topics)
    plain = centres[random.choice(topics, rows, p=sizes / sizes.sum())] + noise(rows)
    turned = plain @ np.linalg.qr(random.standard_normal((columns, columns)))[0].astype(np.float32)
    return np.asarray(turned / np.linalg.norm(turned, axis=1, keepdims=True), np.float32)
