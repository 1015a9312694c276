#ifndef ESF_VALIDATE_SHRINK_H
#define ESF_VALIDATE_SHRINK_H

#include "validate/case.h"

/* Replaces result->failure, and its message, with the smallest case found that fails in this
 * context too. */
void esf_shrink_failure(esf_case_runner *runner, const esf_context *context,
                        esf_isa_result *result);

#endif
