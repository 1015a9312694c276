/* Columns that give the target away. */
#ifndef ESF_SUPERVISED_LEAK_H
#define ESF_SUPERVISED_LEAK_H

#include "core/networks/supervised/examples.h"

/* Lists the names of the columns that each tell the target on their own. If most do, the table is
 * merely easy, and none is listed. */
esf_status esf_find_leaks(const esf_examples *examples, esf_arena *arena, const char ***names,
                          size_t *count);

#endif
