/* What an FCS file says of each channel: how its values are stored, and what they measure. */
#ifndef ESF_IO_FCS_CHANNELS_H
#define ESF_IO_FCS_CHANNELS_H

#include "core/data/table.h"
#include "core/io/fcs/keywords.h"

typedef struct esf_fcs_channel {
    const char *name;   /* the detector's, as "FITC-A" */
    const char *marker; /* what it was set to measure, as "CD4"; or "" */
    esf_column_role role;
    size_t offset, bytes; /* within an event */
    bool is_integer;
    uint64_t mask;
    /* Under logarithmic amplification, a stored x stands for at_zero * 10^(decades * x / range). */
    double decades, at_zero, range;
    double step, gain; /* the value is then multiplied by the one and divided by the other */
    double *values;    /* what each stored integer stands for; or NULL */
} esf_fcs_channel;

typedef struct esf_fcs_channels {
    esf_fcs_channel *items;
    size_t count, event_bytes;
    bool big_endian;
    esf_cytometry cytometry;
} esf_fcs_channels;

esf_status esf_fcs_describe_channels(const esf_fcs_keywords *keywords, esf_arena *arena,
                                     esf_fcs_channels *channels);

#endif
