#include "bindings/python/extension/call.h"

#include <time.h>

/* Taking the GIL may mean waiting for another thread, so it is done seldom. */
static const double POLL_SECONDS = 0.1;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Takes over what a Python function returned, and lets go of the GIL again. */
static void resume(py_call *call, PyObject *result) {
    call->raised = !result;
    Py_XDECREF(result);
    call->thread = PyEval_SaveThread();
}

static bool hear_progress(void *user, const char *phase, uint64_t done, uint64_t total) {
    py_call *call = user;
    const double time = now();
    if (call->raised || time < call->next_poll)
        return !call->raised;
    call->next_poll = time + POLL_SECONDS;
    PyEval_RestoreThread(call->thread);
    resume(call, PyErr_CheckSignals() != 0 ? NULL
                 : call->progress == Py_None
                     ? Py_NewRef(Py_None)
                     : PyObject_CallFunction(call->progress, "sKK", phase, done, total));
    return !call->raised;
}

void py_hear_note(void *user, esf_note_kind kind, const char *text) {
    py_call *call = user;
    if (call->raised || call->note == Py_None)
        return;
    PyEval_RestoreThread(call->thread);
    resume(call, PyObject_CallFunction(call->note, "sN", esf_note_kind_name(kind), py_text(text)));
}

int py_to_call(PyObject *tuple, void *address) {
    py_call *call = address;
    *call = (py_call){{.progress = hear_progress, .progress_user = call},
                      .next_poll = now() + POLL_SECONDS};
    return PyArg_ParseTuple(tuple, "nOO", &call->context.threads, &call->progress, &call->note);
}

bool py_end_call(py_call *call, esf_status status) {
    PyEval_RestoreThread(call->thread);
    return !call->raised && py_succeeded(status);
}
