/* A job is one call from R. R leaves a function by a long jump when it fails or is interrupted, so
 * the job owns the library's handles and frees them on any way out, and a jump that starts inside
 * one of the library's callbacks waits until the library has returned. */
#ifndef ESF_R_JOB_H
#define ESF_R_JOB_H

#define R_NO_REMAP
#include <Rinternals.h>
#include <esfera.h>

typedef struct r_job {
    SEXP request; /* a named list */
    esf_context context;
    esf_run run;
    esf_run_plan plan;

    esf_options *options;
    esf_table *table, *known;
    esf_dataset *dataset;
    esf_model *model, *given_model;
    esf_predictor *predictor;
    esf_categories categories;
    void *memory; /* from malloc */

    SEXP jump;
    bool jumping;
    double next_poll;
} r_job;

SEXP r_run_job(SEXP request, SEXP (*work)(r_job *job));

/* Defines r_NAME(request), for .Call. */
#define R_JOB(name)                                                                                \
    static SEXP name(r_job *job);                                                                  \
    SEXP r_##name(SEXP request) {                                                                  \
        return r_run_job(request, name);                                                           \
    }                                                                                              \
    static SEXP name(r_job *job)

/* Returns only if the library's call succeeded. */
void r_check(const r_job *job, esf_status status);

/* An item of the request, or NULL. */
SEXP r_item(const r_job *job, const char *name);

#endif
