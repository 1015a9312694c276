/* Without names, only the number of columns shows that they are the ones that a scaling had. */
#ifndef ESF_DATA_WIDTH_H
#define ESF_DATA_WIDTH_H

#include "core/data/table.h"
#include "core/esfera/dataset.h"

/* How many columns there are, less the ignored ones at the end. */
size_t esf_columns_before_ignored(const esf_table *table, const esf_dataset_options *options);

/* Refuses a table without names that is not as wide as the options' scaling expects. */
esf_status esf_check_width(const esf_table *table, const esf_dataset_options *options);

#endif
