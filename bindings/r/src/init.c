/* Registers each job, which R then knows as C_NAME. */
#include "job.h"

#include <R_ext/Rdynload.h>

/* clang-format off */
#define JOBS(X)                                                                                    \
    X(list_networks) X(list_options) X(read_table) X(train) X(label) X(probabilities)              \
    X(scaled_rows) X(embed) X(report) X(load_model) X(save_model) X(cut_classes) X(nearest)
/* clang-format on */
#define DECLARE(name) SEXP r_##name(SEXP request);
#define ENTRY(name) {#name, (DL_FUNC)(void (*)(void))r_##name, 1},

JOBS(DECLARE)

__attribute__((visibility("default"))) void R_init_esfera(DllInfo *library) {
    static const R_CallMethodDef entries[] = {JOBS(ENTRY){0}};
    R_registerRoutines(library, NULL, entries, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
}
