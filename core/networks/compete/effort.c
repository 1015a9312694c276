#include "core/networks/compete/effort.h"

#include "core/esfera/maps.h"

enum {
    FEWEST_SPARES = 4
};

static const esf_effort EFFORTS[ESF_MOST_EFFORT] = {{0.3, 1, 2, 256, 4.5, 0.4, 0.25, 0},
                                                    {0.4, 1, 2, 512, 18, 1.5, 0.1, 0},
                                                    {0.7, 3, 3, 2048, 20, 1.5, 0.02, 1e-4},
                                                    {1, 6, 5, 4096, 48, 2.5, 0.01, 2e-5},
                                                    {1, 16, 8, 8192, 96, 4, 0.005, 1e-6}};

const esf_effort *esf_effort_of(size_t level) {
    return &EFFORTS[level - 1];
}

size_t esf_units_with_spares(size_t units, const esf_effort *effort) {
    return units + (size_t)(effort->spares * (double)units) + FEWEST_SPARES;
}
