"""Arrays and frames of every kind give the same model."""

import decimal
import tracemalloc
from collections.abc import Callable
from typing import Any

import esfera
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse

LAYOUTS: dict[str, Callable[[Any], Any]] = {
    "rows": lambda cells: cells,
    "columns": np.asfortranarray,
    "spaced": lambda cells: np.repeat(cells, 2, axis=1)[:, ::2],
    "backward": lambda cells: cells[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": lambda cells: np.frombuffer(b"." + cells.tobytes(), cells.dtype, offset=1).reshape(
        cells.shape
    ),
}


def centres(X: Any, **options: Any) -> Any:
    return esfera.KMeans(5, **options).fit(X).prototypes_


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", ["f2", "f4", ">f4", ">f8", "g", "u1", "i1", ">i2", "u4", "i8"])
def test_any_type_and_order(blobs: tuple[Any, Any], dtype: str, layout: str) -> None:
    rows = blobs[0]
    model, cells = esfera.KMeans(5).fit(rows), LAYOUTS[layout](rows.astype(dtype))
    assert np.array_equal(centres(cells), model.prototypes_)
    assert np.array_equal(model.predict(cells), model.labels_)
    assert np.array_equal(esfera.nearest(cells, rows[:9])[0], esfera.nearest(rows, rows[:9])[0])


@pytest.mark.parametrize("kind", ["array", "mapped", "pandas", "polars"])
def test_cells_are_not_copied(kind: str) -> None:
    rows = np.asfortranarray(np.random.default_rng(1).random((20_000, 50)))
    np.save("rows.npy", rows)
    makers: dict[str, Callable[[], Any]] = {
        "array": lambda: rows,
        "mapped": lambda: np.load("rows.npy", mmap_mode="r"),
        "pandas": lambda: pd.DataFrame(rows),
        "polars": lambda: pl.DataFrame(rows),
    }
    X = makers[kind]()
    tracemalloc.start()
    esfera.KMeans(2, effort=1).fit(X).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows.nbytes / 8


def test_gaps_of_every_kind_are_missing_cells(blobs: tuple[Any, Any]) -> None:
    rows = blobs[0]
    gaps = np.arange(rows.size).reshape(rows.shape) % 17 == 0
    holed = np.where(gaps, np.nan, rows)
    as_objects = pd.DataFrame(np.where(gaps, None, np.vectorize(decimal.Decimal)(rows)))
    for X in (
        np.ma.array(rows.astype(int), mask=gaps),
        holed.tolist(),
        pd.DataFrame(holed).astype("Int16"),
        as_objects,
        pl.DataFrame(holed).fill_nan(None).cast(pl.UInt8),
    ):
        assert np.array_equal(centres(X), centres(holed))
    marked = np.where(gaps, -999, rows)
    model = esfera.KMeans(5, missing=-999).fit(marked)
    assert np.array_equal(model.prototypes_, centres(holed))
    assert np.array_equal(model.predict(marked), model.labels_)


def test_categories_of_every_kind_are_the_same(frame: Any) -> None:
    table = frame[["length", "site"]].assign(flag=np.arange(300) % 3 == 0)
    polars = pl.DataFrame(
        {name: cells.replace({np.nan: None}).tolist() for name, cells in table.items()}
    )
    expected = centres(table, categorical=["site", "flag"])
    assert expected.shape == (5, 6)
    for X in (
        table.astype({"site": "category", "flag": "boolean"}),
        table.astype({"site": object, "flag": object}),
        polars,
        polars.cast({"site": pl.Categorical}),
        polars.cast({"site": pl.Enum(["south", "unused", "north", "east"])}),
    ):
        assert np.array_equal(centres(X, categorical=["site", "flag"]), expected)


def test_columns_go_by_name_or_else_by_place(frame: Any) -> None:
    table = frame[["length", "batch", "größe"]]
    named, unnamed = esfera.KMeans(3).fit(table), esfera.KMeans(3).fit(table.to_numpy())
    assert named.feature_names_in_.tolist() == list(table)
    assert named.left_out_ == {"batch": "constant"}
    for X in (frame[frame.columns[::-1]], table.to_numpy(), table.to_numpy().tolist()):
        assert np.array_equal(named.predict(X), named.labels_)
    assert np.array_equal(unnamed.predict(table), named.labels_)
    with pytest.raises(ValueError, match="no column 'größe'"):
        named.predict(table[["length", "batch"]])
    with pytest.raises(ValueError, match="X has 2 features, but KMeans is expecting 3"):
        named.predict(np.zeros((1, 2)))


def test_what_is_passed_over_is_told(frame: Any) -> None:
    frame["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(frame.index % 100, "D")
    with pytest.warns(esfera.EsferaWarning, match=r"Left out \(text\): site, kind, day"):
        esfera.SOM().fit(frame)
    model = esfera.MLPRegressor(columns=["größe", "site"], max_iter=500).fit(frame, "price")
    with pytest.warns(esfera.EsferaWarning, match="unseen level, such as 'moon'"):
        model.predict(frame.assign(site="moon"))


def test_one_row_is_labelled_as_it_is_among_many(blobs: tuple[Any, Any]) -> None:
    rows = np.tile(np.insert(blobs[0], 0, 1, axis=1), (6, 1))
    model = esfera.SOM().fit(rows)
    rows[3, 2], rows[4, 1] = np.nan, 1e9
    with pytest.warns(esfera.EsferaWarning, match="1 wild cell"):
        together = model.predict(rows)
    with pytest.warns(esfera.EsferaWarning, match="1 wild cell"):
        alone = [model.predict(rows[i : i + 1])[0] for i in range(50)]
    assert alone == together[:50].tolist()


@pytest.mark.parametrize(
    ("X", "error", "message"),
    [
        (scipy.sparse.eye(9, format="csr"), TypeError, "dense data is required"),
        (np.array([[1, 2], [3, np.inf]]), ValueError, r"row 2, column 2 \(x2\)"),
        (np.array([[1, "a"], [2, "b"]], object), ValueError, "must come as a data frame"),
        (np.zeros((2, 2, 2)), ValueError, "dim 3"),
        (pd.DataFrame({"a": [1j, 2j]}), ValueError, "Complex"),
        (pd.DataFrame({"a": []}), ValueError, "no rows"),
        (pl.DataFrame({"a": [[1], [2]]}), ValueError, "'a' holds List"),
        ("absent.csv", FileNotFoundError, "absent.csv"),
    ],
)
def test_unusable_input_is_refused(X: Any, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        esfera.KMeans(2).fit(X)
