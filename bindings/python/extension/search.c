/* Exact search, among arrays of row-major float32. `dot` chooses the metric. */
#include "bindings/python/extension/functions.h"

static esf_metric metric_of(int dot) {
    return dot ? ESF_METRIC_DOT : ESF_METRIC_EUCLIDEAN;
}

static bool require_columns(const esf_array *rows, size_t columns) {
    if (rows->columns != columns)
        PyErr_Format(PyExc_ValueError, "the rows have %zu columns, but the codes have %zu",
                     rows->columns, columns);
    return rows->columns == columns;
}

/* A pair of arrays, the indices and the scores, for the search to fill in. */
static PyObject *new_neighbours(size_t rows, esf_neighbours *neighbours) {
    PyObject *indices = py_new_array("int32", rows, neighbours->count, (void **)&neighbours->index);
    if (!indices)
        return NULL;
    return Py_BuildValue(
        "NN", indices,
        py_new_array("float32", rows, neighbours->count, (void **)&neighbours->score));
}

PY_FUNCTION(prepare_codebook) {
    esf_array codes;
    int dot;
    size_t expected_rows;
    py_call call;
    esf_codebook *codebook = NULL;
    if (PyArg_ParseTuple(arguments, "O&pnO&", py_to_floats, &codes, &dot, &expected_rows,
                         py_to_call, &call) &&
        PY_WITHOUT_GIL(&call,
                       esf_codebook_prepare(codes.cells, codes.rows, codes.columns, metric_of(dot),
                                            expected_rows, &call.context, &codebook)))
        return py_wrap_codebook(codebook, NULL);
    esf_codebook_free(codebook);
    return NULL;
}

PY_FUNCTION(search_codebook) {
    esf_codebook *codebook;
    size_t columns;
    esf_array rows;
    esf_neighbours neighbours;
    py_call call;
    if (!PyArg_ParseTuple(arguments, "O&nO&nO&", py_to_codebook, &codebook, &columns, py_to_floats,
                          &rows, &neighbours.count, py_to_call, &call) ||
        !require_columns(&rows, columns))
        return NULL;
    PyObject *found = new_neighbours(rows.rows, &neighbours);
    if (found && !PY_WITHOUT_GIL(&call, esf_codebook_search_k(codebook, rows.cells, rows.rows,
                                                              &call.context, &neighbours)))
        Py_CLEAR(found);
    return found;
}

PY_FUNCTION(neighbour_graph) {
    esf_array rows;
    int dot;
    esf_neighbours neighbours;
    py_call call;
    if (!PyArg_ParseTuple(arguments, "O&pnO&", py_to_floats, &rows, &dot, &neighbours.count,
                          py_to_call, &call))
        return NULL;
    PyObject *found = new_neighbours(rows.rows, &neighbours);
    if (found &&
        !PY_WITHOUT_GIL(&call, esf_neighbour_graph(rows.cells, rows.rows, rows.columns,
                                                   metric_of(dot), &call.context, &neighbours)))
        Py_CLEAR(found);
    return found;
}

PY_FUNCTION(squared_distances) {
    esf_array rows, codes;
    py_call call;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", py_to_floats, &rows, py_to_floats, &codes,
                          py_to_call, &call) ||
        !require_columns(&rows, codes.columns))
        return NULL;
    void *cells;
    PyObject *scores = py_new_array("float32", rows.rows, codes.rows, &cells);
    if (scores && !PY_WITHOUT_GIL(&call, esf_scores(rows.cells, rows.rows, codes.cells, codes.rows,
                                                    codes.columns, ESF_METRIC_EUCLIDEAN,
                                                    &call.context, cells)))
        Py_CLEAR(scores);
    return scores;
}

PyMethodDef py_search_functions[] = {PY_ENTRY(prepare_codebook),
                                     PY_ENTRY(search_codebook),
                                     PY_ENTRY(neighbour_graph),
                                     PY_ENTRY(squared_distances),
                                     {0}};
