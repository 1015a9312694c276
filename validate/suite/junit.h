/* JUnit XML, which CI services show as a list of tests. */
#ifndef ESF_VALIDATE_JUNIT_H
#define ESF_VALIDATE_JUNIT_H

#include "core/esfera/base.h"

#include <stdio.h>

/* An esf_writer_fn for a JSON object. Each array of records in it becomes a test suite. */
esf_status esf_write_junit(const void *results, FILE *stream);

#endif
