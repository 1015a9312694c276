/* The cofactors of the asinh transform for a cytometer's channels. */
#ifndef ESF_DATA_COFACTORS_H
#define ESF_DATA_COFACTORS_H

#include "core/data/table.h"

/* 0 for a column that stays linear: time, scatter and the like, and all of other tables. */
esf_status esf_choose_cofactor(const esf_table *table, size_t column, double *cofactor);

#endif
