/* A start in two levels, as in hierarchical k-means: a few codes cut the rows into regions, and
 * each region grows its share of the units from its own rows. A row then meets about twice the root
 * of the units, instead of all. */
#ifndef ESF_COMPETE_REGIONS_H
#define ESF_COMPETE_REGIONS_H

#include "core/networks/compete/growth.h"

/* Replaces the layer, whose codes are the regions', with at most `units` that have settled on
 * `rows` rows in all. */
esf_status esf_grow_regions(esf_growth *growth, size_t units, double rows);

#endif
