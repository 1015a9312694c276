/* The top of an FCS file: a HEADER of offsets, and the TEXT segment of keywords and their values.
 */
#ifndef ESF_IO_FCS_KEYWORDS_H
#define ESF_IO_FCS_KEYWORDS_H

#include "core/base/arena.h"
#include "core/io/source.h"

/* From its first byte to its last; both are 0 if it is not stated. */
typedef struct esf_fcs_segment {
    size_t first, last;
} esf_fcs_segment;

typedef struct esf_fcs_keywords {
    const char *source;
    char version[sizeof "FCS3.1"];
    esf_fcs_segment data; /* as the HEADER has it */
    struct esf_fcs_keyword *sorted;
    size_t count;
} esf_fcs_keywords;

bool esf_is_fcs(const esf_source *source);

esf_status esf_fcs_read_keywords(esf_source *source, esf_arena *arena, esf_fcs_keywords *keywords);

/* In UTF-8 and trimmed; "" if the keyword is absent. Letter case does not count in a key. */
const char *esf_fcs_value(const esf_fcs_keywords *keywords, const char *key);

/* 0 unless the value is a whole number. */
size_t esf_fcs_count(const char *value);

/* Splits the next item off a list with commas, in place. "" after the last. */
char *esf_fcs_next_item(char **list);

#endif
