/* From an FCS file's stored values to numbers on a linear scale. */
#ifndef ESF_IO_FCS_DECODE_H
#define ESF_IO_FCS_DECODE_H

#include "core/io/fcs/channels.h"

/* Works out each value of a logarithmic channel in advance, if there are fewer of them than events.
 */
esf_status esf_fcs_tabulate(esf_fcs_channels *channels, size_t events, esf_arena *arena);

void esf_fcs_decode(const esf_fcs_channels *channels, const char *stored, size_t events,
                    double *cells);

#endif
