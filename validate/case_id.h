/* Naming and drawing the cases of a kernel check. */
#ifndef ESF_VALIDATE_CASE_ID_H
#define ESF_VALIDATE_CASE_ID_H

#include "validate/kernel.h"

/* All that it takes to repeat a case. As text: "exact.rank:3x2x17:ties:42". */
typedef struct esf_case_id {
    const esf_kernel_check *check;
    esf_dims shape;
    esf_values values;
    uint64_t seed;
} esf_case_id;

enum {
    ESF_CASE_ID_BYTES = 192
};

void esf_case_id_format(const esf_case_id *id, char text[ESF_CASE_ID_BYTES]);
esf_status esf_case_id_parse(const char *text, esf_case_id *id);

/* Case number `index` of a check. The kinds of values take turns. */
esf_case_id esf_case_id_draw(const esf_kernel_check *check, uint64_t seed, size_t index);

#endif
