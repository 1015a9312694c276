/* Columns of numbers that only tell the rows apart. */
#ifndef ESF_DATA_ROW_IDS_H
#define ESF_DATA_ROW_IDS_H

#include "core/data/statistics.h"
#include "core/data/table.h"

/* Counts up under a counter's name, or from 0 or 1 in the first column of any table but a bare
 * array. */
bool esf_counts_rows(const esf_table *table, size_t column, const esf_column_statistics *found);

/* Under an id's name, the first rows hold whole numbers that never repeat. */
bool esf_identifies_rows(const esf_table *table, size_t column);

#endif
