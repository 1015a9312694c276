/* The functions of esfera._core, a table for each file. _core.pyi gives their signatures. */
#ifndef ESF_PYTHON_FUNCTIONS_H
#define ESF_PYTHON_FUNCTIONS_H

#include "bindings/python/extension/call.h"

#define PY_FUNCTION(name)                                                                          \
    static PyObject *name(PyObject *module __attribute__((unused)), PyObject *arguments)
#define PY_ENTRY(name)                                                                             \
    { #name, name, METH_VARARGS, NULL }

extern PyMethodDef py_option_functions[], py_table_functions[], py_run_functions[],
    py_model_functions[], py_label_functions[], py_search_functions[];

#endif
