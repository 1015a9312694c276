"""The sphere network, trained and applied through the library."""

from typing import Any

import binding
import numpy as np
from binding import Floats
from numpy.typing import NDArray
from sklearn.neighbors import NearestNeighbors

Labels = NDArray[Any]


def cluster(rows: Floats, threads: int = 1, call: str = "esf_cluster") -> Labels:
    """Every row's class, with default options and no scaling."""
    context = binding.Context(threads=threads)
    with (
        binding.dataset(rows, context) as data,
        binding.handle("model", call, data, None, context) as model,
    ):
        return binding.label(model, data, len(rows), context, "class_index")


def fill_noise(rows: Floats, labels: Labels) -> Labels:
    """Gives the rows that HDBSCAN calls noise to the nearest class, which raises its score."""
    noise = labels < 0
    if noise.all() or not noise.any():
        return labels
    search = NearestNeighbors(n_neighbors=1).fit(rows[~noise])
    filled = np.array(labels)
    filled[noise] = labels[~noise][search.kneighbors(rows[noise], return_distance=False)[:, 0]]
    return filled
