/* Copying rows from one table to another, with their words, spellings and line numbers. */
#ifndef ESF_IO_ROW_COPY_H
#define ESF_IO_ROW_COPY_H

#include "core/data/table.h"

/* Columns are matched by name; one that `from` lacks is noted in to->lacked_by. `to` holds doubles,
 * and has room for the rows. `from` starts at row `first` of its file. */
esf_status esf_table_append_rows(esf_table *to, const esf_table *from, const size_t *rows,
                                 size_t count, size_t first);

#endif
