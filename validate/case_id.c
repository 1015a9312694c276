#include "validate/case_id.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "validate/registry.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_TERMS = 48 << 20, /* in a drawn case: about 50 ms on the reference */
    TERMS_PER_PAIR = 8,    /* what a pair of row and code costs besides its columns */
    SEED_BOUND = 1000000,  /* short enough to type */
    MOST_SIDE = 1 << 20    /* so that a shape's product cannot overflow */
};

/* Sizes at which loops change their ways get half of the draws; the rest favour small sizes. */
static size_t draw_side(esf_random *random, size_t smallest, size_t largest) {
    size_t octaves = 1;
    while (smallest << octaves <= largest)
        octaves++;
    const size_t floor = smallest << esf_random_below(random, octaves);
    const size_t style = esf_random_below(random, 8);
    const size_t side = style == 0   ? largest
                        : style <= 3 ? floor + style - 2
                                     : floor + esf_random_below(random, floor);
    return esf_clamp(side, smallest, largest);
}

static size_t terms_of(esf_dims shape) {
    return shape.n * shape.k * (shape.d + TERMS_PER_PAIR);
}

static esf_dims draw_shape(const esf_kernel_check *check, esf_random *random) {
    const esf_dims least = {esf_max(check->smallest.n, 1), esf_max(check->smallest.k, 1),
                            esf_max(check->smallest.d, 1)};
    esf_dims shape;
    shape.n = draw_side(random, least.n, esf_max(check->largest.n, least.n));
    shape.k = draw_side(random, least.k, esf_max(check->largest.k, least.k));
    shape.d = draw_side(random, least.d, esf_max(check->largest.d, least.d));
    while (terms_of(shape) > MOST_TERMS && shape.n > least.n)
        shape.n = esf_max(shape.n / 2, least.n);
    while (terms_of(shape) > MOST_TERMS && shape.k > least.k)
        shape.k = esf_max(shape.k / 2, least.k);
    return shape;
}

static esf_values values_in_turn(const esf_kernel_check *check, size_t turn) {
    esf_values allowed[ESF_VALUES_COUNT];
    size_t count = 0;
    for (esf_values values = 0; values < ESF_VALUES_COUNT; values++)
        if (!(check->skipped_values >> values & 1))
            allowed[count++] = values;
    return count ? allowed[turn % count] : ESF_VALUES_RANDOM;
}

esf_case_id esf_case_id_draw(const esf_kernel_check *check, uint64_t seed, size_t index) {
    /* Checks start at different kinds, so that a short run of several covers them all. */
    esf_random start = esf_random_stream(seed, check->name, 0);
    esf_random random = esf_random_stream(seed, check->name, index + 1);
    esf_case_id id = {.check = check, .shape = draw_shape(check, &random)};
    id.values = values_in_turn(check, esf_random_below(&start, ESF_VALUES_COUNT) + index);
    id.seed = esf_random_below(&random, SEED_BOUND);
    return id;
}

void esf_case_id_format(const esf_case_id *id, char text[ESF_CASE_ID_BYTES]) {
    snprintf(text, ESF_CASE_ID_BYTES, "%s:%zux%zux%zu:%s:%" PRIu64, id->check->name, id->shape.n,
             id->shape.k, id->shape.d, esf_values_name(id->values), id->seed);
}

static bool is_side(size_t side) {
    return side >= 1 && side <= MOST_SIDE;
}

esf_status esf_case_id_parse(const char *text, esf_case_id *id) {
    char name[100];
    char values[20];
    int end = 0;
    *id = (esf_case_id){0};
    if (sscanf(text, "%99[^:]:%9zux%9zux%9zu:%19[^:]:%19" SCNu64 "%n", name, &id->shape.n,
               &id->shape.k, &id->shape.d, values, &id->seed, &end) != 6 ||
        text[end] != '\0')
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "'%s' is not a case: write CHECK:ROWSxCODESxCOLUMNS:VALUES:SEED, such as "
                        "exact.rank:3x2x17:ties:42",
                        text);
    id->check = esf_kernel_check_named(name);
    if (!id->check)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "there is no kernel check called '%s'", name);
    if (!is_side(id->shape.n) || !is_side(id->shape.k) || !is_side(id->shape.d))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the sizes of a case lie from 1 to %d", MOST_SIDE);
    while (id->values < ESF_VALUES_COUNT && strcmp(values, esf_values_name(id->values)) != 0)
        id->values++;
    if (id->values == ESF_VALUES_COUNT || id->check->skipped_values >> id->values & 1)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "%s takes no values called '%s'", name, values);
    return ESF_OK;
}
