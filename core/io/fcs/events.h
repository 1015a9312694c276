/* An FCS file (Flow Cytometry Standard, 2.0 to 3.2) as a table: a row for each event, and a column
 * for each channel, on a linear scale and compensated. */
#ifndef ESF_IO_FCS_EVENTS_H
#define ESF_IO_FCS_EVENTS_H

#include "core/io/fcs/compensation.h"

typedef struct esf_fcs_reader {
    esf_arena arena;
    esf_source *source;
    esf_fcs_keywords keywords;
    esf_fcs_channels channels;
    esf_compensation compensation;
    const char **column_names;
    const char *description;
    size_t first_byte, events, events_read;
} esf_fcs_reader;

/* The arena is the caller's to free even if this fails. */
esf_status esf_fcs_start(esf_fcs_reader *reader, esf_source *source,
                         const esf_read_options *options);

/* Reads the rest of the events, or a few megabytes of them. *table is the caller's to free even if
 * this fails. */
esf_status esf_fcs_read(esf_fcs_reader *reader, bool whole, const esf_context *context,
                        esf_table **table);

#endif
