/* Labelling rows. Outputs go by their names in esf_labels. */
#include "bindings/python/extension/functions.h"

#include <string.h>

enum {
    FEW_CELLS = 4096
};

PY_FUNCTION(prepare_predictor) {
    esf_model *model;
    size_t expected_rows;
    py_call call;
    esf_predictor *predictor = NULL;
    if (PyArg_ParseTuple(arguments, "O&nO&", py_to_model, &model, &expected_rows, py_to_call,
                         &call) &&
        PY_WITHOUT_GIL(&call,
                       esf_predictor_create(model, expected_rows, &call.context, &predictor)))
        return py_wrap_predictor(predictor, PyTuple_GetItem(arguments, 0));
    esf_predictor_free(predictor);
    return NULL;
}

/* Makes the array of an output, and points the labels at it. */
static PyObject *new_output(const esf_model *model, const char *name, size_t rows,
                            esf_labels *labels) {
    if (strcmp(name, "probability") == 0 && esf_model_probabilities(model) > 0)
        return py_new_array("float32", rows, esf_model_probabilities(model),
                            (void **)&labels->probability);
    esf_label_column columns[ESF_MAX_LABEL_COLUMNS];
    const size_t count = esf_label_columns(model, columns);
    for (size_t i = 0; i < count; i++) {
        const esf_output *output = columns[i].output;
        if (strcmp(output->name, name) != 0)
            continue;
        /* Taken as signed, ESF_NO_UNIT is -1. */
        const char *dtype = strcmp(output->type, "uint32") == 0 ? "int32" : output->type;
        void *cells = NULL;
        PyObject *array = py_new_array(dtype, rows, PY_VECTOR, &cells);
        esf_labels_set_array(labels, output, cells);
        return array;
    }
    return PyErr_Format(PyExc_ValueError, "this model gives no %s", name);
}

PY_FUNCTION(label) {
    esf_model *model;
    esf_predictor *predictor;
    esf_dataset *dataset;
    PyObject *names;
    py_call call;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O!O&", py_to_model, &model, py_to_predictor, &predictor,
                          py_to_dataset, &dataset, &PyList_Type, &names, py_to_call, &call))
        return NULL;
    const size_t rows = esf_dataset_rows(dataset);
    esf_labels labels = {0};
    PyObject *arrays = PyList_New(0);
    for (Py_ssize_t i = 0; arrays && i < PyList_Size(names); i++) {
        const char *name = PyUnicode_AsUTF8AndSize(PyList_GetItem(names, i), NULL);
        py_append(&arrays, name ? new_output(model, name, rows, &labels) : NULL);
    }
    if (arrays &&
        !PY_WITHOUT_GIL(&call, esf_run_label(model, predictor, dataset, &call.context, &labels)))
        Py_CLEAR(arrays);
    return arrays;
}

static double cell_at(const esf_array *array, size_t row, size_t column) {
    const char *at = (const char *)array->cells + (ptrdiff_t)row * array->row_stride +
                     (ptrdiff_t)column * array->column_stride;
    float narrow;
    double wide;
    if (array->type == ESF_CELL_F32)
        return *(float *)memcpy(&narrow, at, sizeof narrow);
    return *(double *)memcpy(&wide, at, sizeof wide);
}

/* False if there is a cell to remark on, which takes a dataset. */
static bool gather_plain_rows(const esf_array *array, const int32_t *places,
                              const esf_scaling *scaling, double *rows) {
    for (size_t row = 0; row < array->rows; row++) {
        for (size_t j = 0; j < scaling->columns; j++) {
            if ((size_t)places[j] >= array->columns)
                return false;
            const double cell = *rows++ = cell_at(array, row, (size_t)places[j]);
            if (scaling->tame_low && (cell < scaling->tame_low[j] || cell > scaling->tame_high[j]))
                return false;
        }
    }
    return true;
}

/* One output for a few rows of floats, in less time than it takes to make their table. `places` has
 * the array's column for each of the model's. Any other array gives None. */
PY_FUNCTION(label_few) {
    esf_model *model;
    esf_predictor *predictor;
    esf_array array, places;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&s", py_to_model, &model, py_to_predictor, &predictor,
                          py_to_array, &array, py_to_array, &places, &name))
        return NULL;
    const esf_scaling *scaling = esf_model_scaling(model);
    if (!py_require_vector(&places, ESF_CELL_I32, scaling->columns))
        return NULL;
    double rows[FEW_CELLS];
    if (!places.cells || scaling->features ||
        (scaling->reading && scaling->reading->more_missing_count > 0) ||
        array.type > ESF_CELL_F32 || array.big_endian || array.rows == 0 ||
        array.rows > FEW_CELLS / scaling->columns ||
        !gather_plain_rows(&array, places.cells, scaling, rows))
        Py_RETURN_NONE;
    esf_labels labels = {0};
    PyObject *output = new_output(model, name, array.rows, &labels);
    if (!output)
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const esf_status status = esf_predictor_label_rows(predictor, rows, array.rows,
                                                       &(esf_context){.threads = 1}, &labels);
    PyEval_RestoreThread(thread);
    if (!py_succeeded(status))
        Py_CLEAR(output);
    return output;
}

PyMethodDef py_label_functions[] = {
    PY_ENTRY(prepare_predictor), PY_ENTRY(label), PY_ENTRY(label_few), {0}};
