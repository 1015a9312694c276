/* Round-to-nearest with denormals kept and no traps, whatever the host program has set. fesetenv
 * would do, but takes longer than searching one row. */
#ifndef ESF_BASE_FLOAT_MODE_H
#define ESF_BASE_FLOAT_MODE_H

#include <float.h>
#include <stdint.h>

_Static_assert(FLT_EVAL_METHOD == 0 || FLT_EVAL_METHOD == 16, "floats must not be kept wider");
#ifdef __FAST_MATH__
#error "fast-math would change Esfera's results"
#endif

#if defined(__x86_64__)

typedef uint32_t esf_float_mode; /* MXCSR without its six exception flags */
enum {
    ESF_FLOAT_MODE_STANDARD = 0x1f80
};

static inline esf_float_mode esf_float_mode_get(void) {
    esf_float_mode mode;
    __asm__ volatile("stmxcsr %0" : "=m"(mode));
    return mode & ~0x3fU;
}

static inline void esf_float_mode_set(esf_float_mode mode) {
    __asm__ volatile("ldmxcsr %0" : : "m"(mode) : "memory");
}

#elif defined(__aarch64__)

typedef uint64_t esf_float_mode; /* FPCR */
enum {
    ESF_FLOAT_MODE_STANDARD = 0
};

static inline esf_float_mode esf_float_mode_get(void) {
    esf_float_mode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static inline void esf_float_mode_set(esf_float_mode mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#else
#error "Esfera runs on x86-64 and aarch64"
#endif

/* Returns the mode to hand to esf_float_mode_leave. */
static inline esf_float_mode esf_float_mode_enter(void) {
    const esf_float_mode host = esf_float_mode_get();
    if (host != ESF_FLOAT_MODE_STANDARD)
        esf_float_mode_set(ESF_FLOAT_MODE_STANDARD);
    return host;
}

static inline void esf_float_mode_leave(esf_float_mode host) {
    if (host != ESF_FLOAT_MODE_STANDARD)
        esf_float_mode_set(host);
}

#endif
