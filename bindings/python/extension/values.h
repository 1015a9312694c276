/* Values that cross between Python and the library: handles, arrays and text. A function that
 * fails returns NULL or false, with the exception set. */
#ifndef ESF_PYTHON_VALUES_H
#define ESF_PYTHON_VALUES_H

#include <Python.h>

#include "core/base/arena.h"

#include <esfera.h>

/* Raises the exception that suits a failure, with the library's message. */
bool py_succeeded(esf_status status);

/* For each kind of handle: a capsule that frees it and until then keeps `lender` (or NULL) alive,
 * and a converter for PyArg_ParseTuple, which takes None for NULL. */
#define PY_HANDLES(X) X(table) X(dataset) X(model) X(predictor) X(codebook)
#define PY_DECLARE_HANDLE(kind)                                                                    \
    PyObject *py_wrap_##kind(esf_##kind *handle, PyObject *lender);                                \
    int py_to_##kind(PyObject *capsule, void *handle);
PY_HANDLES(PY_DECLARE_HANDLE)

/* Converts a NumPy array of one or two dimensions to an esf_array, which lasts as long as it does.
 * None gives one without cells. */
int py_to_array(PyObject *object, void *array);

/* The same for an array that must be row-major float32. */
int py_to_floats(PyObject *object, void *array);

/* Whether the array is absent, or else has this many cells of this type, one after another. */
bool py_require_vector(const esf_array *array, esf_cell_type type, size_t rows);

/* Stands for the columns of an array that has one dimension. */
#define PY_VECTOR SIZE_MAX

/* A NumPy array that is yet to be filled in. */
PyObject *py_new_array(const char *dtype, size_t rows, size_t columns, void **cells);

/* Text from a file need not be UTF-8; its other bytes become lone surrogates. NULL gives None. */
PyObject *py_text(const char *text);
PyObject *py_texts(const char *const *texts, size_t count);

/* The items of a list of bytes, which must outlive them. */
const char *const *py_borrow_texts(PyObject *list, esf_arena *arena, size_t *count);

/* Takes over the item. If that is NULL or cannot be added, clears the list. */
void py_append(PyObject **list, PyObject *item);

#endif
