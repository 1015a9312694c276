#include "validate/shrink.h"

#include <string.h>

enum {
    EVERY_SIDE_UP_TO = 72, /* a fault may show at one width alone, so halving would miss it */
    SEEDS_FOR_SMALL_CASES = 8,
    SMALL_CASE_TERMS = 1 << 16,
    TERMS_PER_CASE = 1 << 15, /* what a case costs however small it is */
    MOST_TERMS = 1 << 30      /* in all: a second or two */
};

typedef struct {
    esf_case_runner *runner;
    const esf_context *context;
    esf_isa_result *result;
    size_t spent_terms;
} shrinker;

static bool fails(shrinker *search, const esf_case_id *id) {
    esf_case_runner *runner = search->runner;
    const esf_context *context = search->context;
    const bool reference_itself = context->isa == ESF_ISA_SCALAR && context->threads == 1;
    esf_case_runner_load(runner, id);
    const bool reference_passed = esf_case_runner_pass(runner, ESF_ISA_SCALAR, 1);
    if (reference_itself)
        return !reference_passed;
    return reference_passed && !esf_case_runner_pass(runner, context->isa, context->threads);
}

static bool adopt_if_failing(shrinker *search, esf_case_id id) {
    const size_t terms = id.shape.n * id.shape.k * id.shape.d;
    const size_t seeds = terms <= SMALL_CASE_TERMS ? SEEDS_FOR_SMALL_CASES : 1;
    for (size_t tried = 0; tried < seeds && search->spent_terms < MOST_TERMS; tried++, id.seed++) {
        search->spent_terms += terms + TERMS_PER_CASE;
        if (fails(search, &id)) {
            search->result->failure = id;
            memcpy(search->result->message, search->runner->pass.message, ESF_MESSAGE_BYTES);
            return true;
        }
    }
    return false;
}

/* Tries every small size, then closes in on the present one by halves. */
static bool shrink_side(shrinker *search, size_t which) {
    esf_case_id id = search->result->failure;
    size_t *const sides[] = {&id.shape.n, &id.shape.k, &id.shape.d};
    size_t *side = sides[which];
    const size_t present = *side;
    for (*side = 1; *side < present;
         *side += *side < EVERY_SIDE_UP_TO ? 1 : (present - *side + 1) / 2)
        if (adopt_if_failing(search, id))
            return true;
    return false;
}

static bool simplify_values(shrinker *search) {
    esf_case_id id = search->result->failure;
    const esf_values present = id.values;
    for (id.values = 0; id.values < present && id.values <= ESF_VALUES_RANDOM; id.values++)
        if (!(id.check->skipped_values >> id.values & 1) && adopt_if_failing(search, id))
            return true;
    return false;
}

void esf_shrink_failure(esf_case_runner *runner, const esf_context *context,
                        esf_isa_result *result) {
    shrinker search = {runner, context, result, 0};
    for (bool shrunk = true; shrunk;) {
        shrunk = false;
        for (size_t side = 0; side < 3; side++)
            shrunk |= shrink_side(&search, side);
        shrunk |= simplify_values(&search);
    }
}
