/* Every kernel check and workload, in the order of their files' names. */
#ifndef ESF_VALIDATE_REGISTRY_H
#define ESF_VALIDATE_REGISTRY_H

#include "validate/kernel.h"
#include "validate/workload.h"

/* NULL past the last. */
const esf_kernel_check *esf_kernel_check_at(size_t index);
const esf_workload *esf_workload_at(size_t index);

/* NULL if there is none of that name. */
const esf_kernel_check *esf_kernel_check_named(const char *name);
const esf_workload *esf_workload_named(const char *name);

#endif
