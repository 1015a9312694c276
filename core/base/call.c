#include "core/base/call.h"

#include "core/base/isa.h"
#include "core/base/workers.h"
#include "core/esfera/team.h"

const char *esf_version(void) {
    return ESF_VERSION_TEXT;
}

esf_status esf_context_resolve(const esf_context *context, esf_context *resolved) {
    if (!resolved)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "resolved must not be NULL");
    *resolved = context ? *context : (esf_context){0};
    if (resolved->threads > ESF_MAX_THREADS)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "%zu threads were asked for; the limit is %d",
                        resolved->threads, ESF_MAX_THREADS);
    const esf_team *team = resolved->team;
    if (team && (team->rank >= team->size || !team->combine || !team->copy))
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "a team needs a rank below its size, and both exchanges");
    if (resolved->threads == 0)
        resolved->threads = esf_default_threads();
    return esf_isa_resolve(resolved->isa, &resolved->isa);
}

esf_status esf_call_begin(esf_call *call, const esf_context *context) {
    ESF_TRY(esf_context_resolve(context, &call->context));
    call->host_mode = esf_float_mode_enter();
    return ESF_OK;
}
