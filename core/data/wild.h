/* Wild cells: the few that lie far beyond all the others of their column, as typos and codes such
 * as 9999 do. */
#ifndef ESF_DATA_WILD_H
#define ESF_DATA_WILD_H

#include "core/data/statistics.h"

/* Writes a range for each column, given its extents. The cells outside it are wild, and so are
 * fresh ones. The ends are finite. */
esf_status esf_find_tame_ranges(const esf_matrix *matrix, const esf_column_statistics *columns,
                                const esf_context *context, double *low, double *high);

/* Makes the wild ones among these numbers NaN, and counts them. None is infinite. */
esf_status esf_blank_wild_numbers(double *values, size_t count, size_t *blanked);

#endif
