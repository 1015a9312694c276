#include "validate/run_kernel.h"

#include "core/base/numbers.h"
#include "validate/shrink.h"

#include <math.h>
#include <stdio.h>
#include <xxhash.h>

enum {
    USUAL_CASES = 20 * ESF_VALUES_COUNT
};

typedef struct {
    esf_case_runner runner;
    const esf_kernel_plan *plan;
    esf_kernel_result *result;
    size_t failed_threads[ESF_ISA_COUNT];
} validation;

unsigned esf_vector_isas(void) {
    unsigned isas = 0;
    for (esf_isa isa = ESF_ISA_SCALAR + 1; isa < ESF_ISA_COUNT; isa++)
        isas |= (unsigned)esf_isa_supported(isa) << isa;
    return isas;
}

static size_t case_count(const esf_kernel_check *check, double effort) {
    const double usual = (double)(check->cases ? check->cases : USUAL_CASES);
    return esf_max((size_t)ceil(usual * effort), 1);
}

static uint64_t digest_with_pass(uint64_t digest, const esf_case_pass *pass) {
    return XXH64(&pass->digest, sizeof pass->digest, digest);
}

static bool passes(validation *run, esf_isa isa, size_t threads) {
    if (esf_case_runner_pass(&run->runner, isa, threads))
        return true;
    esf_isa_result *on = &run->result->on[isa];
    on->failed = true;
    on->failure = run->runner.id;
    snprintf(on->message, sizeof on->message, "%s", run->runner.pass.message);
    run->failed_threads[isa] = threads;
    return false;
}

static void run_on(validation *run, esf_isa isa, bool threaded) {
    esf_isa_result *on = &run->result->on[isa];
    const esf_case_pass *pass = &run->runner.pass;
    on->cases++;
    if (!passes(run, isa, 1))
        return;
    on->comparisons += pass->comparisons;
    on->digest = digest_with_pass(on->digest, pass);
    if (threaded)
        passes(run, isa, run->plan->threads);
}

/* Threads are tried on the fastest set alone: how work is shared does not depend on the set. */
static void run_case(validation *run, const esf_case_id *id) {
    const unsigned isas = run->plan->isas | 1U << ESF_ISA_SCALAR;
    const bool threaded = id->check->threaded && run->plan->threads > 1;
    const esf_isa_result *on = run->result->on;
    esf_case_runner_load(&run->runner, id);
    for (esf_isa isa = ESF_ISA_SCALAR; isa < ESF_ISA_COUNT; isa++)
        if (isas >> isa & 1 && !on[isa].failed && !on[ESF_ISA_SCALAR].failed)
            run_on(run, isa, threaded && isas >> isa == 1);
}

static void note_threads(const validation *run, esf_isa isa) {
    esf_isa_result *on = &run->result->on[isa];
    if (run->failed_threads[isa] > 1) {
        esf_set_error("on %zu threads, %s", run->failed_threads[isa], on->message);
        snprintf(on->message, sizeof on->message, "%s", esf_last_error());
    }
}

static void begin(validation *run, const esf_kernel_plan *plan, esf_kernel_result *result) {
    *result = (esf_kernel_result){0};
    *run = (validation){.plan = plan, .result = result};
    esf_case_runner_open(&run->runner, NULL);
}

static void end(validation *run, bool shrink) {
    for (esf_isa isa = ESF_ISA_SCALAR; isa < ESF_ISA_COUNT; isa++) {
        esf_isa_result *on = &run->result->on[isa];
        if (on->failed) {
            const esf_context context = {.isa = isa, .threads = run->failed_threads[isa]};
            if (shrink)
                esf_shrink_failure(&run->runner, &context, on);
            note_threads(run, isa);
        } else if (on->cases > 0 && on->comparisons == 0) {
            on->failed = true;
            on->failure = run->runner.id;
            snprintf(on->message, sizeof on->message, "the check compared nothing");
        }
    }
    esf_case_runner_close(&run->runner);
}

void esf_kernel_validate(const esf_kernel_check *check, const esf_kernel_plan *plan,
                         esf_kernel_result *result) {
    validation run;
    begin(&run, plan, result);
    const size_t cases = case_count(check, plan->effort);
    for (size_t index = 0; index < cases && !result->on[ESF_ISA_SCALAR].failed; index++) {
        const esf_case_id id = esf_case_id_draw(check, plan->seed, index);
        run_case(&run, &id);
    }
    end(&run, true);
}

void esf_kernel_repeat(const esf_case_id *id, const esf_kernel_plan *plan,
                       esf_kernel_result *result) {
    validation run;
    begin(&run, plan, result);
    run_case(&run, id);
    end(&run, false);
}

esf_status esf_kernel_digest(const esf_kernel_check *check, uint64_t seed, double effort,
                             const esf_context *context, uint64_t *digest) {
    esf_case_runner runner;
    esf_case_runner_open(&runner, NULL);
    bool passed = true;
    *digest = 0;
    for (size_t index = 0; passed && index < case_count(check, effort); index++) {
        const esf_case_id id = esf_case_id_draw(check, seed, index);
        esf_case_runner_load(&runner, &id);
        passed =
            esf_case_runner_pass(&runner, context->isa, check->threaded ? context->threads : 1);
        *digest = digest_with_pass(*digest, &runner.pass);
    }
    esf_case_runner_close(&runner);
    char text[ESF_CASE_ID_BYTES];
    esf_case_id_format(&runner.id, text);
    return passed ? ESF_OK : ESF_FAIL(ESF_ERROR_INPUT, "%s: %s", text, runner.pass.message);
}

esf_status esf_kernel_time(const esf_kernel_check *check, esf_dims shape,
                           const esf_context *context, esf_kernel_timer *timer) {
    esf_context resolved;
    ESF_TRY(esf_context_resolve(context, &resolved));
    esf_case_runner runner;
    esf_case_runner_open(&runner, timer);
    esf_case_runner_load(&runner, &(esf_case_id){check, shape, ESF_VALUES_CLUSTERED, 1});
    const bool passed =
        esf_case_runner_pass(&runner, resolved.isa, check->threaded ? resolved.threads : 1);
    esf_case_runner_close(&runner);
    timer->flops = runner.pass.flops;
    timer->bytes = runner.pass.bytes;
    return passed ? ESF_OK : ESF_FAIL(ESF_ERROR_INPUT, "%s: %s", check->name, runner.pass.message);
}
