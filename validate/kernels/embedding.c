/* The neighbour embedding, whose layout is plain C that compilers vectorise each in their own way.
 */
#include "core/esfera/embedding.h"

#include "validate/kernel.h"

#include <math.h>

static void check_embedding(esf_case *c) {
    float *rows = esf_case_finite(c, c->n, c->d);
    /* A row without cells is no landmark, which brings in the placing of such rows. */
    for (size_t j = 0; c->variant && c->n > 1 && j < c->d; j++)
        rows[j] = NAN;
    float *plane = ESF_CASE_OUTPUT(c, float, 2 * c->n);
    esf_dataset *dataset = NULL;
    esf_status status =
        esf_dataset_from_floats(rows, c->n, c->d, ESF_SCALE_NONE, &c->context, &dataset);
    while (esf_case_running(c))
        status = status == ESF_OK ? esf_embed(dataset, 1, &c->context, plane) : status;
    esf_dataset_free(dataset);
    ESF_CASE_EXPECT(c, status == ESF_OK);
    ESF_CASE_COMPARE(c, plane, 2 * c->n);
}

ESF_KERNEL_CHECKS(embedding,
                  {"embedding", check_embedding, .largest = {150, 1, 20}, .cases = 13,
                   .skipped_values = 1U << ESF_VALUES_HUGE, .timed = {{600, 1, 32}}},
                  {"embedding.shared", check_embedding, 1, .smallest = {1030, 1, 2},
                   .largest = {1100, 1, 8}, .cases = 2, .skipped_values = 1U << ESF_VALUES_HUGE,
                   .threaded = true});
