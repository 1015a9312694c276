/* A buffer between two pages that fault when touched. */
#ifndef ESF_VALIDATE_GUARDED_H
#define ESF_VALIDATE_GUARDED_H

#include "core/esfera/base.h"

/* Zeroed at first. Its pages are kept from one buffer to the next. */
typedef struct esf_guarded {
    unsigned char *pages; /* between the guards */
    size_t page_bytes;
    size_t start, bytes; /* the buffer within them */
} esf_guarded;

/* `draw` chooses the place: against the guard before, against the one after, or at an odd multiple
 * of `alignment`. NULL, with a message, if there is no memory. */
void *esf_guarded_place(esf_guarded *guarded, size_t bytes, size_t alignment, uint64_t draw);

/* Whether the bytes on either side of the buffer are as they were. */
bool esf_guarded_intact(const esf_guarded *guarded);

void esf_guarded_free(esf_guarded *guarded);

#endif
