"""The sphere network, trained and applied through the library."""

from typing import Any

import esfera
import numpy as np
from harness import Floats
from numpy.typing import NDArray
from sklearn.neighbors import NearestNeighbors

Labels = NDArray[Any]


def cluster(rows: Floats, threads: int = 1, classic: bool = False) -> Labels:
    """Every row's class, with default options and no scaling."""
    model = esfera.SphereClustering(scale="none", classic=classic, n_jobs=threads)
    return np.asarray(model.fit_predict(rows))


def fill_noise(rows: Floats, labels: Labels) -> Labels:
    """Gives the rows that HDBSCAN calls noise to the nearest class, which raises its score."""
    noise = labels < 0
    if noise.all() or not noise.any():
        return labels
    search = NearestNeighbors(n_neighbors=1).fit(rows[~noise])
    filled = np.array(labels)
    filled[noise] = labels[~noise][search.kneighbors(rows[noise], return_distance=False)[:, 0]]
    return filled
