/* Words that are numbers to a person: "3 kg", "3kg", "12%", "$3", or "1.5" among decimal commas. */
#ifndef ESF_DATA_QUANTITY_H
#define ESF_DATA_QUANTITY_H

#include <stdbool.h>

typedef struct esf_quantity {
    const char *currency; /* before the number, or "" */
    const char *unit;     /* the rest of the word, or "" */
    bool is_bound;        /* as "<0.5" is, below a limit of detection */
} esf_quantity;

/* Codes such as "1A", dates and times are not quantities. */
bool esf_read_quantity(const char *word, esf_quantity *quantity);

#endif
