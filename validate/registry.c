#include "validate/registry.h"

#include <string.h>

#define ESF_ENTRY(file) extern const esf_kernel_check esf_##file##_checks[];
#include "registry/kernel_checks.h"
#undef ESF_ENTRY

#define ESF_ENTRY(file) extern const esf_workload esf_##file##_workloads[];
#include "registry/workloads.h"
#undef ESF_ENTRY

static const esf_kernel_check *const check_files[] = {
#define ESF_ENTRY(file) esf_##file##_checks,
#include "registry/kernel_checks.h"
#undef ESF_ENTRY
    NULL};

static const esf_workload *const workload_files[] = {
#define ESF_ENTRY(file) esf_##file##_workloads,
#include "registry/workloads.h"
#undef ESF_ENTRY
    NULL};

const esf_kernel_check *esf_kernel_check_at(size_t index) {
    for (const esf_kernel_check *const *file = check_files; *file; file++)
        for (const esf_kernel_check *check = *file; check->name; check++)
            if (index-- == 0)
                return check;
    return NULL;
}

const esf_workload *esf_workload_at(size_t index) {
    for (const esf_workload *const *file = workload_files; *file; file++)
        for (const esf_workload *workload = *file; workload->name; workload++)
            if (index-- == 0)
                return workload;
    return NULL;
}

const esf_kernel_check *esf_kernel_check_named(const char *name) {
    const esf_kernel_check *check = NULL;
    for (size_t i = 0; (check = esf_kernel_check_at(i)); i++)
        if (strcmp(check->name, name) == 0)
            break;
    return check;
}

const esf_workload *esf_workload_named(const char *name) {
    const esf_workload *workload = NULL;
    for (size_t i = 0; (workload = esf_workload_at(i)); i++)
        if (strcmp(workload->name, name) == 0)
            break;
    return workload;
}
