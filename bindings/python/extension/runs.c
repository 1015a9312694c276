/* Scaling, training and reporting. A run comes as (table, target, truth, weights), and each of its
 * known columns as (table or None, index). */
#include "bindings/python/extension/functions.h"
#include "bindings/python/extension/options.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof(esf_row_use) == sizeof(int32_t), "the rows' uses are an array of int32");

static int to_run(PyObject *tuple, void *address) {
    esf_run *run = address;
    esf_array weights;
    *run = (esf_run){0};
    if (!PyArg_ParseTuple(tuple, "O&(O&n)(O&n)O&", py_to_table, &run->table, py_to_table,
                          &run->target.table, &run->target.index, py_to_table, &run->truth.table,
                          &run->truth.index, py_to_array, &weights))
        return false;
    run->weights = weights.cells;
    return py_require_vector(&weights, ESF_CELL_F64, esf_table_rows(run->table));
}

static PyObject *scale_run(esf_run *run, const esf_run_plan *plan, py_call *call,
                           PyObject *lender) {
    esf_dataset *dataset = NULL;
    run->listener = (esf_listener){py_hear_note, call};
    if (PY_WITHOUT_GIL(call, esf_run_scale(run, plan, &call->context, &dataset)))
        return py_wrap_dataset(dataset, lender);
    esf_dataset_free(dataset);
    return NULL;
}

static PyObject *train_run(esf_run *run, esf_options *options, py_call *call, PyObject *lender) {
    esf_run_plan plan;
    if (!py_succeeded(esf_options_plan(options, &plan)))
        return NULL;
    PyObject *scaled = scale_run(run, &plan, call, lender);
    esf_dataset *dataset;
    if (!scaled || !py_to_dataset(scaled, &dataset))
        return NULL;
    void *cells = NULL;
    PyObject *uses = plan.supervised
                         ? py_new_array("int32", esf_dataset_rows(dataset), PY_VECTOR, &cells)
                         : Py_NewRef(Py_None);
    esf_model *model = NULL;
    if (uses &&
        PY_WITHOUT_GIL(call, esf_run_train(run, options, dataset, &call->context, cells, &model)))
        return Py_BuildValue("NNN", py_wrap_model(model, NULL), scaled, uses);
    esf_model_free(model);
    Py_XDECREF(uses);
    Py_DECREF(scaled);
    return NULL;
}

PY_FUNCTION(train) {
    const char *network;
    PyObject *settings, *result = NULL;
    esf_model *start;
    esf_run run;
    py_call call;
    if (!PyArg_ParseTuple(arguments, "sO!O&O&O&", &network, &PyList_Type, &settings, py_to_model,
                          &start, to_run, &run, py_to_call, &call))
        return NULL;
    esf_options *options = py_new_options(network, settings);
    if (options && py_succeeded(esf_options_start_from(options, start)))
        result = train_run(&run, options, &call, arguments);
    esf_options_free(options);
    return result;
}

PY_FUNCTION(scale) {
    esf_model *model;
    esf_run run;
    py_call call;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", py_to_model, &model, to_run, &run, py_to_call,
                          &call))
        return NULL;
    return scale_run(&run, &(esf_run_plan){.scaling = esf_model_scaling(model)}, &call, arguments);
}

PY_FUNCTION(fit_scale) {
    PyObject *settings, *dataset = NULL;
    esf_run run;
    py_call call;
    if (!PyArg_ParseTuple(arguments, "O!O&O&", &PyList_Type, &settings, to_run, &run, py_to_call,
                          &call))
        return NULL;
    esf_options *options = py_new_options("dataset", settings);
    esf_run_plan plan;
    if (options && py_succeeded(esf_options_plan(options, &plan)))
        dataset = scale_run(&run, &plan, &call, arguments);
    esf_options_free(options);
    return dataset;
}

PY_FUNCTION(embed) {
    esf_dataset *dataset;
    unsigned long long seed;
    py_call call;
    if (!PyArg_ParseTuple(arguments, "O&KO&", py_to_dataset, &dataset, &seed, py_to_call, &call))
        return NULL;
    void *cells;
    PyObject *plane = py_new_array("float32", esf_dataset_rows(dataset), 2, &cells);
    if (plane && !PY_WITHOUT_GIL(&call, esf_embed(dataset, seed, &call.context, cells)))
        Py_CLEAR(plane);
    return plane;
}

PY_FUNCTION(report) {
    esf_model *model;
    esf_run run;
    esf_array uses;
    const char *title, *path;
    py_call call;
    if (!PyArg_ParseTuple(arguments, "O&O&O&zyO&", py_to_model, &model, to_run, &run, py_to_array,
                          &uses, &title, &path, py_to_call, &call) ||
        !py_require_vector(&uses, ESF_CELL_I32, esf_table_rows(run.table)) ||
        !PY_WITHOUT_GIL(&call, esf_run_report(&run, model, uses.cells, title, &call.context, path)))
        return NULL;
    Py_RETURN_NONE;
}

static double first_counted_cell(const esf_table *table, const char *name, const double *weights) {
    size_t column = 0;
    double cell = NAN;
    esf_status status = esf_table_find_column(table, name, &column);
    for (size_t row = 0; status == ESF_OK && isnan(cell) && row < esf_table_rows(table); row++)
        if (!weights || weights[row] > 0)
            status = esf_table_numbers(table, column, row, 1, &cell);
    return cell;
}

/* Each with its reason, and with its value if it is constant. */
PY_FUNCTION(list_left_out) {
    esf_dataset *dataset;
    esf_table *table;
    if (!PyArg_ParseTuple(arguments, "O&O&", py_to_dataset, &dataset, py_to_table, &table))
        return NULL;
    const esf_left_out *columns;
    const size_t count = esf_dataset_left_out(dataset, &columns);
    PyObject *list = PyList_New(0);
    for (const esf_left_out *column = columns; list && column < columns + count; column++) {
        const double value =
            strcmp(column->reason, "constant") == 0
                ? first_counted_cell(table, column->name, esf_dataset_weights(dataset))
                : NAN;
        py_append(&list, Py_BuildValue("Nsd", py_text(column->name), column->reason, value));
    }
    return list;
}

PY_FUNCTION(name_column) {
    esf_dataset *dataset;
    if (!PyArg_ParseTuple(arguments, "O&", py_to_dataset, &dataset))
        return NULL;
    return py_text(esf_dataset_name_column(dataset));
}

PY_FUNCTION(scaled_rows) {
    esf_dataset *dataset;
    if (!PyArg_ParseTuple(arguments, "O&", py_to_dataset, &dataset))
        return NULL;
    const size_t rows = esf_dataset_rows(dataset), columns = esf_dataset_columns(dataset);
    void *cells;
    PyObject *array = py_new_array("float32", rows, columns, &cells);
    if (!array)
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const float *block = esf_dataset_block(dataset, 0, rows, cells);
    if (block && block != cells)
        memcpy(cells, block, rows * columns * sizeof *block);
    PyEval_RestoreThread(thread);
    return array;
}

PyMethodDef py_run_functions[] = {
    PY_ENTRY(train),       PY_ENTRY(scale),       PY_ENTRY(fit_scale),
    PY_ENTRY(embed),       PY_ENTRY(report),      PY_ENTRY(list_left_out),
    PY_ENTRY(name_column), PY_ENTRY(scaled_rows), {0}};
