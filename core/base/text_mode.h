/* Makes printf and strtod, on this thread, behave as in a fresh C program. A host's locale would
 * change their decimal point, and its x87 mode their rounding, which float_mode.h leaves alone. */
#ifndef ESF_BASE_TEXT_MODE_H
#define ESF_BASE_TEXT_MODE_H

#include <fenv.h>
#include <locale.h>

typedef struct esf_text_mode {
    fenv_t environment;
    locale_t locale;
} esf_text_mode;

/* Returns the host's mode. The C locale needs no memory, so this cannot fail. */
static inline esf_text_mode esf_text_mode_enter(void) {
    esf_text_mode host = {.locale = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0))};
    fegetenv(&host.environment);
    fesetenv(FE_DFL_ENV);
    return host;
}

static inline void esf_text_mode_leave(const esf_text_mode *host) {
    fesetenv(&host->environment);
    freelocale(uselocale(host->locale));
}

#endif
