/* Reading a whole file. */
#ifndef ESF_IO_READ_H
#define ESF_IO_READ_H

#include "core/data/table.h"

/* With `labels`, blanks do not separate cells, and one column's header is left among its rows. */
esf_status esf_read_whole(const char *path, const esf_read_options *options, bool labels,
                          const esf_context *context, esf_table **table);

#endif
