/* Listing and setting the library's options. */
#include "bindings/python/extension/options.h"

#include "bindings/python/extension/functions.h"

#include <string.h>

static bool apply(esf_options *options, PyObject *setting) {
    const char *name, *text;
    if (!PyArg_ParseTuple(setting, "sy", &name, &text))
        return false;
    const esf_option *option = esf_options_find(options, name);
    return py_succeeded(option && option->kind == ESF_OPTION_NAMES
                            ? esf_options_append(options, name, text)
                            : esf_options_set_text(options, name, text));
}

esf_options *py_new_options(const char *subject, PyObject *settings) {
    const bool reading = strcmp(subject, "reading") == 0;
    const char *network = reading || strcmp(subject, "dataset") == 0 ? NULL : subject;
    esf_options *options = NULL;
    bool fine = py_succeeded(esf_options_create(network, &options)) &&
                (reading || py_succeeded(esf_options_add(options, esf_dataset_option_table()))) &&
                py_succeeded(esf_options_add(options, esf_read_option_table()));
    for (Py_ssize_t i = 0; fine && settings && i < PyList_Size(settings); i++)
        fine = apply(options, PyList_GetItem(settings, i));
    if (fine)
        return options;
    esf_options_free(options);
    return NULL;
}

PY_FUNCTION(list_options) {
    const char *subject;
    if (!PyArg_ParseTuple(arguments, "s", &subject))
        return NULL;
    esf_options *options = py_new_options(subject, NULL);
    PyObject *list = options ? PyList_New(0) : NULL;
    const esf_option *option;
    for (size_t i = 0; list && (option = esf_options_at(options, i)); i++)
        py_append(&list, Py_BuildValue("ssszz", option->name, esf_option_kind_name(option->kind),
                                       esf_option_range(option), option->help,
                                       esf_options_text(options, option->name)));
    esf_options_free(options);
    return list;
}

PY_FUNCTION(list_networks) {
    PyObject *list = PyArg_ParseTuple(arguments, "") ? PyList_New(0) : NULL;
    for (size_t i = 0; list && esf_network_name(i); i++)
        py_append(&list, py_text(esf_network_name(i)));
    return list;
}

PyMethodDef py_option_functions[] = {PY_ENTRY(list_options), PY_ENTRY(list_networks), {0}};
