#include "bindings/python/extension/values.h"

#include <string.h>

bool py_succeeded(esf_status status) {
    if (status == ESF_OK)
        return true;
    PyObject *kind = status == ESF_ERROR_IO            ? PyExc_OSError
                     : status == ESF_ERROR_MEMORY      ? PyExc_MemoryError
                     : status == ESF_ERROR_UNSUPPORTED ? PyExc_RuntimeError
                     : status == ESF_ERROR_DIVERGED    ? PyExc_FloatingPointError
                                                       : PyExc_ValueError;
    PyErr_Format(kind, "%s", esf_last_error());
    return false;
}

#define DEFINE_HANDLE(kind)                                                                        \
    static void free_##kind(PyObject *capsule) {                                                   \
        esf_##kind##_free(PyCapsule_GetPointer(capsule, "esf_" #kind));                            \
        Py_XDECREF(PyCapsule_GetContext(capsule));                                                 \
    }                                                                                              \
    PyObject *py_wrap_##kind(esf_##kind *handle, PyObject *lender) {                               \
        PyObject *capsule = PyCapsule_New(handle, "esf_" #kind, free_##kind);                      \
        if (capsule)                                                                               \
            PyCapsule_SetContext(capsule, Py_XNewRef(lender));                                     \
        else                                                                                       \
            esf_##kind##_free(handle);                                                             \
        return capsule;                                                                            \
    }                                                                                              \
    int py_to_##kind(PyObject *capsule, void *handle) {                                            \
        esf_##kind *found =                                                                        \
            capsule == Py_None ? NULL : PyCapsule_GetPointer(capsule, "esf_" #kind);               \
        *(esf_##kind **)handle = found;                                                            \
        return found || capsule == Py_None;                                                        \
    }
PY_HANDLES(DEFINE_HANDLE)

static bool find_cell_type(const Py_buffer *view, esf_cell_type *type) {
    const char *code = view->format + strspn(view->format, "@=<>!^");
    const int doublings = view->itemsize > 0 ? __builtin_ctzl((size_t)view->itemsize) : 0;
    if (strlen(code) != 1)
        return false;
    if (strchr("?BHILQ", *code))
        *type = (esf_cell_type)(ESF_CELL_U8 + doublings);
    else if (strchr("bhilq", *code))
        *type = (esf_cell_type)(ESF_CELL_I8 + doublings);
    else if (strchr("efdg", *code))
        *type = *code == 'e'   ? ESF_CELL_F16
                : *code == 'f' ? ESF_CELL_F32
                : *code == 'd' ? ESF_CELL_F64
                               : ESF_CELL_LONG_DOUBLE;
    else
        return false;
    return true;
}

int py_to_array(PyObject *object, void *array) {
    esf_array *found = array;
    *found = (esf_array){0};
    if (object == Py_None)
        return true;
    Py_buffer view;
    if (PyObject_GetBuffer(object, &view, PyBUF_RECORDS_RO) != 0)
        return false;
    const bool usable = (view.ndim == 1 || view.ndim == 2) && find_cell_type(&view, &found->type);
    if (usable) {
        found->cells = view.buf;
        found->rows = (size_t)view.shape[0];
        found->row_stride = view.strides[0];
        found->columns = view.ndim == 2 ? (size_t)view.shape[1] : 1;
        found->column_stride = view.ndim == 2 ? view.strides[1] : view.itemsize;
        found->big_endian = view.format[0] == '>' || view.format[0] == '!';
    } else {
        PyErr_SetString(PyExc_ValueError, "expected real numbers, in one or two dimensions");
    }
    PyBuffer_Release(&view);
    return usable;
}

static bool is_packed(const esf_array *array, ptrdiff_t cell_bytes) {
    return !array->big_endian && (array->columns <= 1 || array->column_stride == cell_bytes) &&
           (array->rows <= 1 || array->row_stride == cell_bytes * (ptrdiff_t)array->columns);
}

int py_to_floats(PyObject *object, void *array) {
    const esf_array *found = array;
    if (!py_to_array(object, array))
        return false;
    if (!found->cells || (found->type == ESF_CELL_F32 && is_packed(found, sizeof(float))))
        return true;
    PyErr_SetString(PyExc_ValueError, "expected a row-major array of float32");
    return false;
}

bool py_require_vector(const esf_array *array, esf_cell_type type, size_t rows) {
    const ptrdiff_t cell_bytes = type == ESF_CELL_U8 ? 1 : type == ESF_CELL_I32 ? 4 : 8;
    if (!array->cells || (array->type == type && array->rows == rows && array->columns == 1 &&
                          is_packed(array, cell_bytes)))
        return true;
    PyErr_Format(PyExc_ValueError, "expected one value for each of %zu rows", rows);
    return false;
}

PyObject *py_new_array(const char *dtype, size_t rows, size_t columns, void **cells) {
    static PyObject *empty;
    if (!empty) {
        PyObject *numpy = PyImport_ImportModule("numpy");
        empty = numpy ? PyObject_GetAttrString(numpy, "empty") : NULL;
        Py_XDECREF(numpy);
    }
    PyObject *array = !empty ? NULL
                      : columns == PY_VECTOR
                          ? PyObject_CallFunction(empty, "ns", rows, dtype)
                          : PyObject_CallFunction(empty, "(nn)s", rows, columns, dtype);
    Py_buffer view;
    if (!array || PyObject_GetBuffer(array, &view, PyBUF_WRITABLE) != 0) {
        Py_XDECREF(array);
        return NULL;
    }
    *cells = view.buf;
    PyBuffer_Release(&view);
    return array;
}

PyObject *py_text(const char *text) {
    return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "surrogateescape")
                : Py_NewRef(Py_None);
}

PyObject *py_texts(const char *const *texts, size_t count) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < count; i++)
        py_append(&list, py_text(texts[i]));
    return list;
}

const char *const *py_borrow_texts(PyObject *list, esf_arena *arena, size_t *count) {
    const Py_ssize_t length = PyList_Size(list);
    if (length < 0)
        return NULL;
    *count = (size_t)length;
    char **texts = ESF_NEW(arena, char *, *count, 1);
    if (!py_succeeded(esf_arena_status(arena)))
        return NULL;
    for (Py_ssize_t i = 0; i < length; i++)
        if (PyBytes_AsStringAndSize(PyList_GetItem(list, i), &texts[i], NULL) != 0)
            return NULL;
    return (const char *const *)texts;
}

void py_append(PyObject **list, PyObject *item) {
    if (!item || (*list && PyList_Append(*list, item) != 0))
        Py_CLEAR(*list);
    Py_XDECREF(item);
}
