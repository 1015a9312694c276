#include "core/search/arguments.h"

#include "core/base/error.h"

#include <math.h>
#include <string.h>

static bool fits_in_memory(size_t rows, size_t d) {
    size_t cells;
    return !__builtin_mul_overflow(rows, d, &cells) && cells <= PTRDIFF_MAX / sizeof(float);
}

/* Free of branches, so that it vectorises: only a full exponent carries into the sign bit. */
bool esf_all_finite(const float *values, size_t count) {
    uint32_t carries = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, values + i, sizeof bits);
        carries |= (bits & 0x7f800000U) + 0x00800000U;
    }
    return carries >> 31 == 0;
}

static esf_status check_vectors(const char *noun, const float *codes, size_t k, size_t d,
                                esf_metric metric) {
    if (metric != ESF_METRIC_EUCLIDEAN && metric != ESF_METRIC_DOT)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "unknown metric %d", (int)metric);
    if (!codes || k == 0 || d == 0)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "a search needs at least one %s and one column", noun);
    if (k > ESF_MAX_CODES)
        return ESF_FAIL(ESF_ERROR_LIMIT, "%zu %ss are past the limit of %zu", k, noun,
                        ESF_MAX_CODES);
    if (!fits_in_memory(k, d))
        return ESF_FAIL(ESF_ERROR_LIMIT, "%zu %ss of %zu columns cannot fit in memory", k, noun, d);
    if (esf_all_finite(codes, k * d))
        return ESF_OK;
    size_t cell = 0;
    while (isfinite(codes[cell]))
        cell++;
    return ESF_FAIL(ESF_ERROR_INPUT, "%s %zu is not finite in column %zu (counting from 0)", noun,
                    cell / d, cell % d);
}

esf_status esf_check_codes(const float *codes, size_t k, size_t d, esf_metric metric) {
    return check_vectors("code", codes, k, d, metric);
}

esf_status esf_check_table(const float *rows, size_t n, size_t d, esf_metric metric) {
    return check_vectors("row", rows, n, d, metric);
}

esf_status esf_check_rows(const float *rows, size_t n, size_t d, const void *result) {
    if (n > 0 && (!rows || !result))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the rows or the array for the result is NULL");
    if (!fits_in_memory(n, d))
        return ESF_FAIL(ESF_ERROR_LIMIT, "%zu rows of %zu columns cannot fit in memory", n, d);
    return ESF_OK;
}
