/* Compensation. Each dye also shines into the other dyes' detectors. Row i of the spillover matrix
 * S says how much of dye i each detector sees, so an event's amounts of dye are its readings times
 * the inverse of S, which Gauss-Jordan elimination finds. */
#ifndef ESF_IO_FCS_COMPENSATION_H
#define ESF_IO_FCS_COMPENSATION_H

#include "core/io/fcs/channels.h"

enum {
    ESF_MOST_COMPENSATED = 512
};

typedef struct esf_compensation {
    size_t stated; /* the size of the file's matrix; 0 if it has none */
    size_t count;  /* of its channels that the file has */
    size_t *channels;
    double *inverse; /* count by count; NULL if it would change nothing */
} esf_compensation;

esf_status esf_find_compensation(const esf_fcs_keywords *keywords, const esf_fcs_channels *channels,
                                 esf_arena *arena, esf_compensation *found);

void esf_compensate(const esf_compensation *compensation, double *events, size_t count,
                    size_t channels);

#endif
