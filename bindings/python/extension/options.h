#ifndef ESF_PYTHON_OPTIONS_H
#define ESF_PYTHON_OPTIONS_H

#include "bindings/python/extension/values.h"

/* The options of "reading", or with them those of a "dataset", or with both a network's, set from a
 * list of (name, text). To a list of texts or names, each adds one item. */
esf_options *py_new_options(const char *subject, PyObject *settings);

#endif
