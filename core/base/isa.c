#include "core/base/isa.h"

#include "core/base/error.h"
#include "core/base/letters.h"

#include <stdlib.h>

static const char *const names[ESF_ISA_COUNT] = {"auto", "scalar", "sse2", "avx",
                                                 "avx2", "avx512", "neon"};

const char *esf_isa_name(esf_isa isa) {
    return (unsigned)isa < ESF_ISA_COUNT ? names[isa] : "unknown";
}

esf_status esf_isa_from_name(const char *name, esf_isa *isa) {
    if (!name || !isa)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "name and isa must not be NULL");
    for (int candidate = 0; candidate < ESF_ISA_COUNT; candidate++) {
        if (esf_compare_caseless(name, names[candidate]) == 0) {
            *isa = (esf_isa)candidate;
            return ESF_OK;
        }
    }
    return ESF_FAIL(
        ESF_ERROR_ARGUMENT,
        "unknown instruction set '%s': use auto, scalar, sse2, avx, avx2, avx512 or neon", name);
}

/* __builtin_cpu_supports also checks that the system saves the wider registers (XCR0). */
bool esf_isa_supported(esf_isa isa) {
    switch (isa) {
    case ESF_ISA_AUTO:
    case ESF_ISA_SCALAR:
#if defined(__aarch64__)
    case ESF_ISA_NEON:
        return true;
#else
    case ESF_ISA_SSE2:
        return true;
    case ESF_ISA_AVX:
        return __builtin_cpu_supports("avx");
    case ESF_ISA_AVX512:
#ifndef ESF_EMULATED_AVX512
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#endif
    case ESF_ISA_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
    default:
        return false;
    }
}

static esf_isa fastest_isa(void) {
    esf_isa isa = ESF_ISA_COUNT - 1;
    while (!esf_isa_supported(isa))
        isa--;
    return isa;
}

esf_status esf_isa_resolve(esf_isa wanted, esf_isa *isa) {
    const char *override = wanted == ESF_ISA_AUTO ? getenv("ESFERA_ISA") : NULL;
    if (override && *override && esf_isa_from_name(override, &wanted) != ESF_OK)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "ESFERA_ISA: %s", esf_last_error());
    if (!esf_isa_supported(wanted))
        return ESF_FAIL(ESF_ERROR_UNSUPPORTED, "%sthis CPU cannot run %s; its fastest set is %s",
                        override ? "ESFERA_ISA: " : "", esf_isa_name(wanted),
                        esf_isa_name(fastest_isa()));
    *isa = wanted == ESF_ISA_AUTO ? fastest_isa() : wanted;
    return ESF_OK;
}
