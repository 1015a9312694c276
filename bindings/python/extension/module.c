/* esfera._core: the library's calls, thinly wrapped, on Python's stable ABI. */
#include "bindings/python/extension/functions.h"
#include "core/base/numbers.h"

PY_FUNCTION(defaults) {
    esf_context context;
    if (!PyArg_ParseTuple(arguments, "") || !py_succeeded(esf_context_resolve(NULL, &context)))
        return NULL;
    return Py_BuildValue("sn", esf_isa_name(context.isa), context.threads);
}

static PyMethodDef own_functions[] = {PY_ENTRY(defaults), {0}};

PyMODINIT_FUNC PyInit__core(void) { // NOLINT(bugprone-reserved-identifier): Python sets the name
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "esfera._core", .m_size = -1,
                                     .m_methods = own_functions};
    PyMethodDef *const tables[] = {py_option_functions, py_table_functions, py_run_functions,
                                   py_model_functions,  py_label_functions, py_search_functions};
    PyObject *module = PyModule_Create(&definition);
    for (size_t i = 0; module && i < ESF_COUNT_OF(tables); i++)
        if (PyModule_AddFunctions(module, tables[i]) != 0)
            Py_CLEAR(module);
    if (module && PyModule_AddStringConstant(module, "version", esf_version()) != 0)
        Py_CLEAR(module);
    return module;
}
