/* The one geometry that training, the errors and the charts share. */
#ifndef ESF_SOM_GRID_H
#define ESF_SOM_GRID_H

#include "core/esfera/maps.h"

/* Indexed by their enums, and ended by NULL. */
extern const char *const esf_topology_names[];
extern const char *const esf_neighbourhood_names[];

esf_status esf_grid_check(const esf_grid *grid);

/* The square of the distance between rows. Like all squared distances here, it is exact. */
static inline double esf_grid_row_pitch2(const esf_grid *grid) {
    return grid->topology == ESF_TOPOLOGY_HEX ? 0.75 : 1;
}

/* Whether this row, or a row so many away, is shifted by half a step. */
static inline bool esf_grid_shifts(const esf_grid *grid, int64_t row) {
    return grid->topology == ESF_TOPOLOGY_HEX && row % 2 != 0;
}

/* The shorter way round, on a torus. */
double esf_grid_distance2(const esf_grid *grid, uint32_t unit, uint32_t other);

/* Whether two cells share an edge or a corner. Fits an esf_adjacency. */
bool esf_grid_touch(const void *grid, uint32_t unit, uint32_t other);

/* The U-matrix: each code's mean distance from those of its neighbours, times `unit_length`. */
void esf_neighbour_distances(const esf_grid *grid, const float *codes, size_t d, double unit_length,
                             double *distances);

#endif
