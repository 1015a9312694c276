/* What the library asks of a reader, beyond the public calls. */
#ifndef ESF_IO_READ_H
#define ESF_IO_READ_H

#include "core/data/table.h"

/* With `labels`, blanks do not separate cells, and one column's header is left among its rows. */
esf_status esf_read_whole(const char *path, const esf_read_options *options, bool labels,
                          const esf_context *context, esf_table **table);

/* If a file just opened states its number of rows, ends it after the first, and returns how many
 * are thus passed over. */
size_t esf_reader_skim(esf_reader *reader);

#endif
