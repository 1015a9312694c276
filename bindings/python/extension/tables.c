/* Tables over NumPy's memory and from files, and their columns. */
#include "bindings/python/extension/functions.h"
#include "bindings/python/extension/options.h"

#include <string.h>

static bool name_columns(PyObject *names, esf_arena *arena, esf_array *array) {
    size_t count = 0;
    if (names == Py_None)
        return true;
    array->names = py_borrow_texts(names, arena, &count);
    if (array->names && count != array->columns)
        PyErr_SetString(PyExc_ValueError, "expected a name for each column");
    return !PyErr_Occurred();
}

PY_FUNCTION(table_from_array) {
    esf_array array;
    PyObject *names;
    esf_arena arena = {0};
    esf_table *table = NULL;
    const bool made = PyArg_ParseTuple(arguments, "O&O", py_to_array, &array, &names) &&
                      name_columns(names, &arena, &array) &&
                      py_succeeded(esf_table_from_array(&array, &table));
    esf_arena_free(&arena);
    return made ? py_wrap_table(table, arguments) : NULL;
}

/* From (name, cells, mask, levels). The levels are None for numbers, and True for booleans. */
static bool to_column(PyObject *tuple, size_t rows, esf_arena *arena, esf_column *column) {
    esf_array cells, mask;
    PyObject *levels;
    if (!PyArg_ParseTuple(tuple, "yO&O&O", &column->name, py_to_array, &cells, py_to_array, &mask,
                          &levels) ||
        !py_require_vector(&mask, ESF_CELL_U8, rows))
        return false;
    if (cells.rows != rows || cells.columns != 1) {
        PyErr_Format(PyExc_ValueError,
                     "the column '%s' does not have one cell for each of %zu rows", column->name,
                     rows);
        return false;
    }
    column->cells = cells.cells;
    column->stride = cells.row_stride;
    column->type = cells.type;
    column->big_endian = cells.big_endian;
    column->mask = mask.cells;
    column->kind = levels == Py_None   ? ESF_COLUMN_NUMBERS
                   : levels == Py_True ? ESF_COLUMN_BOOLEAN
                                       : ESF_COLUMN_CODES;
    if (column->kind != ESF_COLUMN_CODES)
        return true;
    column->levels = py_borrow_texts(levels, arena, &column->level_count);
    return column->levels;
}

PY_FUNCTION(table_from_columns) {
    PyObject *list;
    size_t rows;
    if (!PyArg_ParseTuple(arguments, "O!n", &PyList_Type, &list, &rows))
        return NULL;
    const size_t count = (size_t)PyList_Size(list);
    esf_arena arena = {0};
    esf_column *columns = ESF_NEW(&arena, esf_column, count, 1);
    bool made = py_succeeded(esf_arena_status(&arena));
    for (size_t j = 0; made && j < count; j++)
        made = to_column(PyList_GetItem(list, (Py_ssize_t)j), rows, &arena, &columns[j]);
    esf_table *table = NULL;
    made = made && py_succeeded(esf_table_from_columns(columns, count, rows, &table));
    esf_arena_free(&arena);
    return made ? py_wrap_table(table, arguments) : NULL;
}

/* From (subject, settings, model). With a model, the data is taken as its own was. */
static esf_options *plan_reading(PyObject *tuple, esf_run_plan *plan) {
    const char *subject;
    PyObject *settings;
    esf_model *model;
    if (!PyArg_ParseTuple(tuple, "sO!O&", &subject, &PyList_Type, &settings, py_to_model, &model))
        return NULL;
    esf_options *options = py_new_options(subject, settings);
    if (!options || !py_succeeded(esf_options_plan(options, plan))) {
        esf_options_free(options);
        return NULL;
    }
    plan->scaling = model ? esf_model_scaling(model) : plan->scaling;
    return options;
}

PY_FUNCTION(read_table) {
    PyObject *list, *reading;
    const char *label_column;
    py_call call;
    if (!PyArg_ParseTuple(arguments, "OOzO&", &list, &reading, &label_column, py_to_call, &call))
        return NULL;
    esf_arena arena = {0};
    size_t count = 0;
    const char *const *paths = py_borrow_texts(list, &arena, &count);
    esf_run_plan plan;
    esf_options *options = paths ? plan_reading(reading, &plan) : NULL;
    esf_table *table = NULL;
    const bool made =
        options && PY_WITHOUT_GIL(&call, esf_run_read(paths, count, &plan, label_column,
                                                      &call.context, &table));
    esf_options_free(options);
    esf_arena_free(&arena);
    if (!made)
        esf_table_free(table);
    return made ? py_wrap_table(table, NULL) : NULL;
}

PY_FUNCTION(set_missing) {
    esf_table *table;
    PyObject *reading;
    if (!PyArg_ParseTuple(arguments, "O&O", py_to_table, &table, &reading))
        return NULL;
    esf_run_plan plan;
    esf_options *options = plan_reading(reading, &plan);
    const bool done = options && py_succeeded(esf_run_set_missing(table, &plan));
    esf_options_free(options);
    return done ? Py_NewRef(Py_None) : NULL;
}

static PyObject *files_of(const esf_table *table) {
    const esf_data_file *files;
    const size_t count = esf_table_files(table, &files);
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < count; i++)
        py_append(&list, Py_BuildValue("Nn", py_text(files[i].name), files[i].rows));
    return list;
}

PY_FUNCTION(describe_table) {
    esf_table *table;
    PyObject *names = PyArg_ParseTuple(arguments, "O&", py_to_table, &table) ? PyList_New(0) : NULL;
    for (size_t j = 0; names && j < esf_table_columns(table); j++)
        py_append(&names, py_text(esf_table_column_name(table, j)));
    return names ? Py_BuildValue("nNN", esf_table_rows(table), names, files_of(table)) : NULL;
}

PY_FUNCTION(find_column) {
    esf_table *table;
    const char *name;
    size_t column = 0;
    if (!PyArg_ParseTuple(arguments, "O&y", py_to_table, &table, &name) ||
        !py_succeeded(esf_table_find_column(table, name, &column)))
        return NULL;
    return PyLong_FromSize_t(column);
}

static PyObject *text_column(const esf_table *table, size_t column) {
    esf_categories found;
    if (!py_succeeded(esf_table_categories(table, column, &found)))
        return NULL;
    void *cells;
    PyObject *codes = py_new_array("int32", found.rows, PY_VECTOR, &cells), *both = NULL;
    if (codes) {
        memcpy(cells, found.class_of_row, found.rows * sizeof *found.class_of_row);
        both =
            Py_BuildValue("NN", codes, py_texts((const char *const *)found.names, found.classes));
    }
    esf_categories_free(&found);
    return both;
}

PY_FUNCTION(copy_column) {
    esf_table *table;
    size_t column;
    if (!PyArg_ParseTuple(arguments, "O&n", py_to_table, &table, &column))
        return NULL;
    if (esf_table_column_is_text(table, column))
        return text_column(table, column);
    void *cells;
    PyObject *numbers = py_new_array("float64", esf_table_rows(table), PY_VECTOR, &cells);
    if (numbers && !py_succeeded(esf_table_numbers(table, column, 0, esf_table_rows(table), cells)))
        Py_CLEAR(numbers);
    return Py_BuildValue("NO", numbers, Py_None);
}

PyMethodDef py_table_functions[] = {PY_ENTRY(table_from_array), PY_ENTRY(table_from_columns),
                                    PY_ENTRY(read_table),       PY_ENTRY(set_missing),
                                    PY_ENTRY(describe_table),   PY_ENTRY(find_column),
                                    PY_ENTRY(copy_column),      {0}};
