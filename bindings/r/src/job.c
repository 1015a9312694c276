#include "job.h"

#include "values.h"

#include <R_ext/Utils.h>
#include <setjmp.h>
#include <stdlib.h>
#include <time.h>

static const double POLL_SECONDS = 0.1;

SEXP r_item(const r_job *job, const char *name) {
    return r_find(job->request, name);
}

void r_check(const r_job *job, esf_status status) {
    if (job->jumping)
        R_ContinueUnwind(job->jump);
    if (status != ESF_OK)
        Rf_errorcall(R_NilValue, "%s", Rf_translateChar(r_char(esf_last_error())));
}

typedef struct {
    r_job *job;
    const char *kind, *text;
    double share;
} news;

static SEXP tell_r(void *address) {
    const news *latest = address;
    R_CheckUserInterrupt();
    SEXP hear = r_item(latest->job, "hear");
    if (Rf_isNull(hear))
        return R_NilValue;
    SEXP call = PROTECT(Rf_lang4(hear, R_NilValue, R_NilValue, R_NilValue));
    SETCADR(call, Rf_mkString(latest->kind));
    SETCADDR(call, r_text(latest->text));
    SETCADDDR(call, Rf_ScalarReal(latest->share));
    Rf_eval(call, R_BaseEnv);
    UNPROTECT(1);
    return R_NilValue;
}

static void hold_jump(void *landing, Rboolean jumping) {
    if (jumping)
        longjmp(*(jmp_buf *)landing, 1);
}

static void tell(news *latest) {
    jmp_buf landing;
    if (latest->job->jumping)
        return;
    if (setjmp(landing) == 0)
        R_UnwindProtect(tell_r, latest, hold_jump, &landing, latest->job->jump);
    else
        latest->job->jumping = true;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool hear_progress(void *user, const char *phase, uint64_t done, uint64_t total) {
    r_job *job = user;
    if (now() >= job->next_poll) {
        job->next_poll = now() + POLL_SECONDS;
        tell(&(news){job, "progress", phase, total ? (double)done / (double)total : 0});
    }
    return !job->jumping;
}

static void hear_note(void *job, esf_note_kind kind, const char *text) {
    tell(&(news){job, esf_note_kind_name(kind), text, 0});
}

typedef struct {
    r_job job;
    SEXP (*work)(r_job *job);
} task;

static SEXP start(void *address) {
    task *given = address;
    return given->work(&given->job);
}

static void release(void *address) {
    r_job *job = address;
    free(job->memory);
    esf_categories_free(&job->categories);
    esf_predictor_free(job->predictor);
    esf_model_free(job->model);
    esf_dataset_free(job->dataset);
    esf_table_free(job->known);
    esf_table_free(job->table);
    esf_options_free(job->options);
    esf_model_free(job->given_model);
}

SEXP r_run_job(SEXP request, SEXP (*work)(r_job *job)) {
    task given = {{.request = request, .next_poll = now() + POLL_SECONDS}, work};
    r_job *job = &given.job;
    SEXP threads = r_item(job, "threads");
    job->jump = PROTECT(R_MakeUnwindCont());
    job->context = (esf_context){.threads = Rf_isNull(threads) ? 0 : (size_t)Rf_asInteger(threads),
                                 .progress = hear_progress,
                                 .progress_user = job};
    job->run = (esf_run){.listener = {hear_note, job}};
    SEXP result = R_ExecWithCleanup(start, &given, release, job);
    UNPROTECT(1);
    return result;
}
