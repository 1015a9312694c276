/* What a model holds, and its file. */
#include "bindings/python/extension/functions.h"

#include <stdlib.h>
#include <string.h>

static PyObject *facts_of(const esf_model *model, esf_fact_group group) {
    const esf_fact *facts;
    const size_t count = esf_model_facts(model, &facts);
    PyObject *list = PyList_New(0);
    for (const esf_fact *fact = facts; list && fact < facts + count; fact++)
        if (fact->group == group)
            py_append(&list, Py_BuildValue("NN", py_text(fact->name),
                                           fact->text ? py_text(fact->text)
                                                      : PyFloat_FromDouble(fact->number)));
    return list;
}

static PyObject *sources_of(const esf_scaling *scaling) {
    PyObject *list = PyList_New(0);
    for (size_t j = 0; list && j < scaling->columns; j++)
        py_append(&list,
                  py_text(scaling->features ? scaling->features[j].column : scaling->names[j]));
    return list;
}

/* Each with the name of its output. */
static PyObject *label_columns_of(const esf_model *model) {
    esf_label_column columns[ESF_MAX_LABEL_COLUMNS];
    const size_t count = esf_label_columns(model, columns);
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < count; i++)
        py_append(&list, Py_BuildValue("ss", columns[i].name, columns[i].output->name));
    return list;
}

PY_FUNCTION(describe_model) {
    esf_model *model;
    if (!PyArg_ParseTuple(arguments, "O&", py_to_model, &model))
        return NULL;
    const esf_scaling *scaling = esf_model_scaling(model);
    const char *const *class_names;
    const size_t named = esf_model_class_names(model, &class_names);
    /* clang-format off */
    return Py_BuildValue("{ss sN sN sn sd sN sn sn sN sN sN}",
        "network", esf_model_network(model),
        "columns", py_texts(scaling->names, scaling->columns),
        "sources", sources_of(scaling),
        "unnamed_columns", scaling->fewest_unnamed_columns,
        "distance_unit", scaling->distance_unit,
        "class_names", py_texts(class_names, named),
        "classes", esf_model_classes(model),
        "units", esf_model_units(model),
        "label_columns", label_columns_of(model),
        "settings", facts_of(model, ESF_SETTING),
        "figures", facts_of(model, ESF_FIGURE));
    /* clang-format on */
}

static PyObject *copy_tensor(const esf_tensor *tensor) {
    static const char *const dtypes[] = {[ESF_FLOAT32] = "float32",
                                         [ESF_FLOAT64] = "float64",
                                         [ESF_INT32] = "int32",
                                         [ESF_INT64] = "int64"};
    void *cells;
    PyObject *array = py_new_array(dtypes[tensor->dtype], tensor->rows, tensor->columns, &cells);
    if (array)
        memcpy(cells, tensor->values,
               tensor->rows * tensor->columns * esf_dtype_bytes(tensor->dtype));
    return array;
}

PY_FUNCTION(copy_tensors) {
    esf_model *model;
    if (!PyArg_ParseTuple(arguments, "O&", py_to_model, &model))
        return NULL;
    const esf_tensor *tensors;
    const size_t count = esf_model_tensors(model, &tensors);
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < count; i++)
        py_append(&list, Py_BuildValue("NN", py_text(tensors[i].name), copy_tensor(&tensors[i])));
    return list;
}

PY_FUNCTION(copy_centres) {
    esf_model *model;
    if (!PyArg_ParseTuple(arguments, "O&", py_to_model, &model))
        return NULL;
    void *cells;
    PyObject *centres =
        py_new_array("float64", esf_model_units(model), esf_model_scaling(model)->columns, &cells);
    if (centres && !py_succeeded(esf_model_centres(model, cells)))
        Py_CLEAR(centres);
    return centres;
}

PY_FUNCTION(cut_classes) {
    esf_model *model, *cut = NULL;
    size_t classes;
    py_call call;
    if (PyArg_ParseTuple(arguments, "O&nO&", py_to_model, &model, &classes, py_to_call, &call) &&
        PY_WITHOUT_GIL(&call, esf_cut_classes(model, classes, &call.context, &cut)))
        return py_wrap_model(cut, NULL);
    esf_model_free(cut);
    return NULL;
}

PY_FUNCTION(model_to_bytes) {
    esf_model *model;
    void *bytes;
    size_t size;
    if (!PyArg_ParseTuple(arguments, "O&", py_to_model, &model) ||
        !py_succeeded(esf_model_to_bytes(model, &bytes, &size)))
        return NULL;
    PyObject *copy = PyBytes_FromStringAndSize(bytes, (Py_ssize_t)size);
    free(bytes);
    return copy;
}

PY_FUNCTION(model_from_bytes) {
    const char *bytes;
    size_t size;
    esf_model *model;
    if (!PyArg_ParseTuple(arguments, "y#", &bytes, &size) ||
        !py_succeeded(esf_model_from_bytes(bytes, size, &model)))
        return NULL;
    return py_wrap_model(model, NULL);
}

PY_FUNCTION(save_model) {
    esf_model *model;
    const char *path;
    if (!PyArg_ParseTuple(arguments, "O&y", py_to_model, &model, &path) ||
        !py_succeeded(esf_model_save(model, path)))
        return NULL;
    Py_RETURN_NONE;
}

PY_FUNCTION(load_model) {
    const char *path;
    esf_model *model;
    if (!PyArg_ParseTuple(arguments, "y", &path) || !py_succeeded(esf_model_load(path, &model)))
        return NULL;
    return py_wrap_model(model, NULL);
}

PyMethodDef py_model_functions[] = {
    PY_ENTRY(describe_model), PY_ENTRY(copy_tensors),     PY_ENTRY(copy_centres),
    PY_ENTRY(cut_classes),    PY_ENTRY(model_to_bytes),   PY_ENTRY(save_model),
    PY_ENTRY(load_model),     PY_ENTRY(model_from_bytes), {0}};
