/* Which of several files each of a table's rows comes from. */
#ifndef ESF_DATA_FILES_H
#define ESF_DATA_FILES_H

#include "core/data/table.h"

/* Checks the paths, and makes an entry without rows for each. */
esf_status esf_name_files(const char *const *paths, size_t count, esf_arena *arena,
                          esf_data_file **named);

esf_status esf_table_set_files(esf_table *table, const esf_data_file *files, size_t count);

#endif
