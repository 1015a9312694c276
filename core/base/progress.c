#include "core/base/progress.h"

#include "core/base/error.h"

#include <omp.h>

static const double POLL_SECONDS = 0.05;

static _Thread_local struct {
    const char *phase;
    uint64_t done, total;
} latest = {"working", 0, 0};

static bool hear_relay(void *relay, const char *phase, uint64_t done, uint64_t total) {
    (void)phase, (void)done, (void)total;
    return !atomic_load(&((esf_relay *)relay)->cancelled);
}

static bool poll_relay(void *relay, const char *phase, uint64_t done, uint64_t total) {
    (void)phase, (void)done, (void)total;
    return esf_relay_poll(relay) == ESF_OK;
}

esf_status esf_progress(const esf_context *context, const char *phase, uint64_t done,
                        uint64_t total) {
    if (!context->progress)
        return ESF_OK;
    if (context->progress != hear_relay && context->progress != poll_relay) {
        latest.phase = phase;
        latest.done = done;
        latest.total = total;
    }
    return context->progress(context->progress_user, phase, done, total)
               ? ESF_OK
               : ESF_FAIL(ESF_ERROR_CANCELLED, "cancelled");
}

esf_status esf_poll_cancellation(const esf_context *context) {
    return esf_progress(context, latest.phase, latest.done, latest.total);
}

bool esf_report_block(void *block, const char *phase, uint64_t done, uint64_t total) {
    const esf_block_progress *rows = block;
    const uint64_t within = total ? rows->count * done / total : 0;
    return esf_progress(rows->context, phase, rows->first + within, rows->total) == ESF_OK;
}

esf_status esf_relay_poll(esf_relay *relay) {
    if (!relay->context->progress)
        return ESF_OK;
    const double now = omp_get_wtime();
    if (now >= relay->next_poll && !relay->cancelled) {
        if (relay->next_poll > 0)
            relay->cancelled = esf_poll_cancellation(relay->context) != ESF_OK;
        relay->next_poll = now + POLL_SECONDS;
    }
    return relay->cancelled ? ESF_FAIL(ESF_ERROR_CANCELLED, "cancelled") : ESF_OK;
}

esf_context esf_relay_context(esf_relay *relay, bool on_calling_thread) {
    esf_progress_fn *callback = on_calling_thread ? poll_relay : hear_relay;
    return (esf_context){.isa = relay->context->isa,
                         .threads = 1,
                         .progress = relay->context->progress ? callback : NULL,
                         .progress_user = relay};
}
