/* Library calls that run without the GIL, yet hear Ctrl-C and can show their progress. */
#ifndef ESF_PYTHON_CALL_H
#define ESF_PYTHON_CALL_H

#include "bindings/python/extension/values.h"

typedef struct py_call {
    esf_context context;
    PyObject *progress, *note; /* either may be None */
    PyThreadState *thread;
    double next_poll;
    bool raised;
} py_call;

/* Converts a tuple of the threads, progress(phase, done, total) and note(kind, text). */
int py_to_call(PyObject *tuple, void *address);

/* For an esf_listener whose user is the call. */
void py_hear_note(void *user, esf_note_kind kind, const char *text);

/* Whether the work, an expression of type esf_status, succeeded. If not, an exception is set. */
#define PY_WITHOUT_GIL(call, work) ((call)->thread = PyEval_SaveThread(), py_end_call(call, work))
bool py_end_call(py_call *call, esf_status status);

#endif
