/* The kernels of simd/search/screen.h, each made to run whatever it costs. They have no reference
 * of their own, so the rows that one leaves are searched exhaustively, and the results compared. */
#include "core/search/screen.h"
#include "core/search/ranker.h"
#include "core/search/strategies.h"
#include "validate/kernel.h"

enum {
    BYTES = 1,
    TOP_KEYS = 2,
    SINGLY = 4,
    MOST_PLACES = 20
};

static esf_search_shape draw_shape(esf_case *c) {
    esf_search_shape shape = {esf_search_machine_for(c->context.isa), c->k + 1, c->d, 1,
                              ESF_SCREEN_DISTANCE};
    if (c->values != ESF_VALUES_CLUSTERED) {
        const size_t most =
            c->variant & TOP_KEYS || esf_random_below(&c->random, 2) ? 2 : MOST_PLACES;
        shape.count += esf_random_below(&c->random, esf_min(most, c->k));
        shape.form = (esf_screen_form)esf_random_below(&c->random, ESF_SCREEN_DOT + 1);
    }
    return shape;
}

static void check_screen(esf_case *c) {
    const esf_search_shape shape = draw_shape(c);
    const esf_screen_kernels *kernels = shape.machine->screen;
    const size_t stride = esf_batch_stride(c->n);
    const float *codes = esf_case_finite(c, shape.k, c->d);
    esf_batch batch = {esf_case_rows(c, c->n, c->d), c->n, .stride = stride};
    batch.index = ESF_CASE_OUTPUT(c, uint32_t, shape.count * stride);
    batch.score = ESF_CASE_OUTPUT(c, float, shape.count *stride);
    esf_scratch memory = {0};
    esf_scratch scratch = {0};
    esf_screen screen = {0};
    esf_status status = ESF_OK;
    if (kernels)
        status = esf_screen_create(&shape, codes, c->variant & BYTES && kernels->byte_sum_bits > 0,
                                   &c->context, &memory, &screen);
    while (esf_case_running(c)) {
        if (!screen.cells)
            esf_leave_rows(&batch);
        else if (c->variant & SINGLY)
            esf_rank_singly(&shape, &screen, &batch, &scratch);
        else
            esf_rank_tiles(&shape, &screen, c->variant & TOP_KEYS, &batch, &scratch, &(float){0});
        for (size_t row = 0; row < c->n && status == ESF_OK; row++) {
            const esf_batch one = esf_batch_part(&batch, c->d, row, 1);
            if (batch.index[row] == ESF_NO_UNIT)
                status = esf_rank_directly(&shape, codes, &one, &scratch);
        }
    }
    esf_scratch_free(&memory);
    esf_scratch_free(&scratch);
    ESF_CASE_EXPECT(c, status == ESF_OK);
    for (size_t place = 0; place < shape.count; place++) {
        ESF_CASE_COMPARE(c, &batch.index[place * stride], c->n);
        ESF_CASE_COMPARE(c, &batch.score[place * stride], c->n);
    }
}

#define SHAPES .largest = {100, 1100, 140}, .cases = 65

ESF_KERNEL_CHECKS(screen,
                  {"screen.bytes", check_screen, BYTES, SHAPES, .timed = {{1024, 1023, 96}}},
                  {"screen.shorts", check_screen, 0, SHAPES, .timed = {{1024, 1023, 6}}},
                  {"screen.top_keys", check_screen, TOP_KEYS, SHAPES, .timed = {{4096, 63, 8}}},
                  {"screen.single_bytes", check_screen, BYTES | SINGLY, SHAPES},
                  {"screen.single_shorts", check_screen, SINGLY, SHAPES});
