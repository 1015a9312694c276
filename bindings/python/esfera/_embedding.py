"""The neighbour embedding."""

from __future__ import annotations

from typing import Any

from . import _core
from ._calls import Call, Verbose
from ._options import seed_from, to_settings
from ._tables import NOT_KNOWN, Data, as_table


def embed(
    X: Data,
    *,
    random_state: Any = 1,
    n_jobs: int | None = None,
    verbose: Verbose = 0,
    **options: Any,
) -> _core.Array:
    """A place in a plane for each row, near its nearest rows, as UMAP and t-SNE give.

    Only nearness means anything there. The options are the command's for choosing and scaling
    columns, such as `scale="none"` or `ignore=["id"]`.
    """
    settings = to_settings("dataset", options)
    with Call(n_jobs, verbose) as call:
        table = as_table(X, ("dataset", settings, None), call)
        dataset = _core.fit_scale(
            settings, (table._handle, NOT_KNOWN, NOT_KNOWN, None), call.arguments
        )
        return _core.embed(dataset, seed_from(random_state), call.arguments)
