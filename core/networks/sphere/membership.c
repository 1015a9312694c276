/* Memberships as shares of nearest-neighbour densities. A class whose nearest sphere lies at the
 * distance r has a density of 1 / r^dimension there. The dimension keeps memberships from evening
 * out among many columns, where all distances are much alike. */
#include "core/networks/sphere/membership.h"

#include "core/base/gaps.h"
#include "core/base/numbers.h"

enum {
    TILE_ROWS = 16,
    TILE_SPHERES = 128
};

static void find_class_gaps(const esf_class_spheres *s, const float *rows, size_t count,
                            float *class_gaps) {
    float gaps[TILE_ROWS * TILE_SPHERES];
    for (size_t i = 0; i < count * s->classes; i++)
        class_gaps[i] = INFINITY;
    for (size_t first = 0; first < s->count; first += TILE_SPHERES) {
        const size_t width = esf_min(TILE_SPHERES, s->count - first);
        s->kernels->scores(
            &(esf_pairing){rows, s->codes + first * s->columns, count, width, s->columns, false},
            gaps);
        for (size_t unit = 0; unit < width; unit++)
            for (size_t i = 0; i < count; i++) {
                float *least = &class_gaps[i * s->classes + (size_t)s->unit_class[first + unit]];
                *least = gaps[i * width + unit] < *least ? gaps[i * width + unit] : *least;
            }
    }
}

/* Turns squared distances into memberships. */
static void share_out(float *values, size_t classes, double dimension) {
    float nearest = INFINITY;
    for (size_t c = 0; c < classes; c++)
        nearest = values[c] < nearest ? values[c] : nearest;
    double total = 0;
    for (size_t c = 0; c < classes; c++) {
        values[c] =
            values[c] == nearest ? 1 : (float)esf_pow((double)nearest / values[c], dimension / 2);
        total += values[c];
    }
    for (size_t c = 0; c < classes; c++)
        values[c] = (float)(values[c] / total);
}

void esf_memberships(const esf_class_spheres *spheres, const float *rows, size_t count,
                     float *memberships) {
    const size_t d = spheres->columns, classes = spheres->classes;
    for (size_t i = 0; i < count; i++) {
        float *own = memberships + i * classes;
        if (i % TILE_ROWS == 0)
            find_class_gaps(spheres, rows + i * d, esf_min(TILE_ROWS, count - i), own);
        if (!esf_row_is_blank(rows + i * d, d))
            share_out(own, classes, spheres->dimension);
        else
            for (size_t c = 0; c < classes; c++)
                own[c] = NAN;
    }
}
