/* Failing with a message. */
#ifndef ESF_BASE_ERROR_H
#define ESF_BASE_ERROR_H

#include "core/esfera/base.h"

enum {
    ESF_MESSAGE_BYTES = 1024
};

/* Sets this thread's esf_last_error(), which may itself be among the arguments. */
void esf_set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Sets the message for an allocation of so many bytes that failed. */
void esf_set_memory_error(double bytes);

/* A macro, so that compilers and analysers see which status comes back. */
#define ESF_FAIL(status, ...) (esf_set_error(__VA_ARGS__), (status))

#define ESF_ALL_OF(a, b, c, d, e, f, ...) ((a) && (b) && (c) && (d) && (e) && (f))

/* Opens a public call, with up to six pointers that it needs: ESF_REQUIRE(model, path). */
#define ESF_REQUIRE(...)                                                                           \
    do {                                                                                           \
        if (!ESF_ALL_OF(__VA_ARGS__, 1, 1, 1, 1, 1, 1))                                            \
            return ESF_FAIL(ESF_ERROR_ARGUMENT, "%s was given NULL: it needs %s", __func__,        \
                            #__VA_ARGS__);                                                         \
    } while (0)

/* Returns from the calling function unless the call succeeds. */
#define ESF_TRY(call)                                                                              \
    do {                                                                                           \
        const esf_status tried = (call);                                                           \
        if (tried != ESF_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

#endif
