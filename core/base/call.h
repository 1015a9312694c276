/* The frame of every public call that computes:
 *
 *     esf_call call;
 *     ESF_TRY(esf_call_begin(&call, context));
 *     return esf_call_end(&call, train(dataset, options, &call.context, model));
 *
 * Inside it the floating-point mode is the standard one, and call.context is resolved. Frames nest
 * at almost no cost, so the library uses its own public calls. */
#ifndef ESF_BASE_CALL_H
#define ESF_BASE_CALL_H

#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/progress.h"

typedef struct esf_call {
    esf_context context;
    esf_float_mode host_mode;
} esf_call;

esf_status esf_call_begin(esf_call *call, const esf_context *context);

static inline esf_status esf_call_end(const esf_call *call, esf_status status) {
    esf_float_mode_leave(call->host_mode);
    return status;
}

#endif
