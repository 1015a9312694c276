/* Telling the host how far a call is, and hearing that it should stop. */
#ifndef ESF_BASE_PROGRESS_H
#define ESF_BASE_PROGRESS_H

#include "core/esfera/base.h"

#include <stdatomic.h>

/* Tells the context's callback, if any. Fails with ESF_ERROR_CANCELLED if it asks to stop. The
 * phase must be a literal. */
esf_status esf_progress(const esf_context *context, const char *phase, uint64_t done,
                        uint64_t total);

/* Repeats this thread's latest report, for a step that has none of its own. */
esf_status esf_poll_cancellation(const esf_context *context);

/* A block of rows that is labelled by a call of its own. */
typedef struct esf_block_progress {
    const esf_context *context;
    size_t first, count, total;
} esf_block_progress;

/* That call's callback, which turns the progress within the block into that of all the rows. */
bool esf_report_block(void *block, const char *phase, uint64_t done, uint64_t total);

/* Carries a cancellation to tasks on other threads, where the host's callback must not run. */
typedef struct esf_relay {
    const esf_context *context;
    atomic_bool cancelled;
    double next_poll;
} esf_relay;

/* On the calling thread: polls its context every so often. */
esf_status esf_relay_poll(esf_relay *relay);

/* A context of one thread, under which esf_progress shows nothing but hears a cancellation. */
esf_context esf_relay_context(esf_relay *relay, bool on_calling_thread);

#endif
