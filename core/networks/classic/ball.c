#include "core/networks/classic/ball.h"

#include "core/base/call.h"
#include "core/base/isa.h"
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/base/sort.h"
#include "core/esfera/classic.h"

#include <math.h>
#include <string.h>

enum {
    SURVEY_ROWS = 1024,
    GATHER_ROWS = 64
};

/* A radius can shrink only so far, so a stray row must not blow the ball up: it reaches no more
 * than a few times as far as the bulk of the rows. */
static const double BULK = 0.98, BULKS_OF_REACH = 4;
/* Rows that huddle closer than this are magnified even if they lie in the unit ball. */
static const double LEAST_OWN_REACH = 0.02;

typedef struct {
    size_t count;
    float *rows;
    float *keys; /* one for each row */
    uint32_t *order;
} survey;

static void measure(const esf_ball *ball, const float *rows, size_t count, const float *from,
                    float *distance2) {
    const esf_pairing pairing = {rows, from, count, 1, ball->columns, false};
    ball->kernels->scores(&pairing, distance2);
}

static esf_status centre_on_medians(const survey *seen, const esf_ball *ball) {
    for (size_t j = 0; j < ball->columns; j++) {
        size_t present = 0;
        for (size_t i = 0; i < seen->count; i++)
            if (!isnan(seen->rows[i * ball->columns + j]))
                seen->keys[present++] = seen->rows[i * ball->columns + j];
        if (present == 0)
            continue;
        ESF_TRY(esf_sort_order(seen->keys, present, seen->order));
        ball->centre[j] = seen->keys[seen->order[present / 2]];
    }
    return ESF_OK;
}

static esf_status fit_radius(const survey *seen, esf_ball *ball) {
    measure(ball, seen->rows, seen->count, ball->centre, seen->keys);
    ESF_TRY(esf_sort_order(seen->keys, seen->count, seen->order));
    const double farthest = sqrtf(seen->keys[seen->order[seen->count - 1]]);
    const double bulk = sqrtf(seen->keys[seen->order[(size_t)(BULK * (double)(seen->count - 1))]]);
    ball->radius = bulk > 0 ? fmin(farthest, BULKS_OF_REACH * bulk) : farthest > 0 ? farthest : 1;
    return ESF_OK;
}

/* Unscaled rows that lie in the unit ball already, as a scene's do, stay where they are. */
static void prefer_own_ball(const survey *seen, float *origin, esf_ball *ball) {
    const esf_scaling *scaling = esf_dataset_scaling(ball->dataset);
    const double unit = scaling->factor[0];
    if (scaling->scale != ESF_SCALE_NONE || ball->radius < LEAST_OWN_REACH * unit)
        return;
    for (size_t j = 0; j < ball->columns; j++) {
        if (fabs(scaling->offset[j]) > 1)
            return;
        origin[j] = (float)(-scaling->offset[j] * unit);
    }
    measure(ball, seen->rows, seen->count, origin, seen->keys);
    for (size_t i = 0; i < seen->count; i++)
        if (seen->keys[i] > unit * unit)
            return;
    ball->centre = origin;
    ball->radius = unit;
}

static esf_status fit(esf_arena *scratch, float *origin, esf_ball *ball) {
    const size_t rows = esf_dataset_rows(ball->dataset);
    const size_t count = esf_min(rows, SURVEY_ROWS);
    size_t *indices = ESF_NEW(scratch, size_t, count, 1);
    const survey seen = {count, ESF_NEW(scratch, float, count, ball->columns),
                         ESF_NEW(scratch, float, count, 1), ESF_NEW(scratch, uint32_t, count, 1)};
    ESF_TRY(esf_arena_status(scratch));
    /* The ball belongs to the data, so no seed has a say in it. */
    esf_random random = esf_random_stream(0, "classic ball", 0);
    esf_random_sample(&random, rows, count, indices);
    esf_dataset_gather(ball->dataset, indices, count, seen.rows);
    ESF_TRY(centre_on_medians(&seen, ball));
    ESF_TRY(fit_radius(&seen, ball));
    prefer_own_ball(&seen, origin, ball);
    return ESF_OK;
}

esf_status esf_ball_fit(const esf_dataset *dataset, const esf_context *context, esf_arena *arena,
                        esf_ball *ball) {
    if (esf_dataset_rows(dataset) == 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "there are no rows to learn from");
    const size_t columns = esf_dataset_columns(dataset);
    *ball = (esf_ball){dataset, ESF_KERNELS(esf_exact_kernels, context->isa), columns,
                       ESF_NEW(arena, float, columns, 1), 1};
    float *origin = ESF_NEW(arena, float, columns, 1);
    ESF_TRY(esf_arena_status(arena));
    esf_arena scratch = {0};
    const esf_status status = fit(&scratch, origin, ball);
    esf_arena_free(&scratch);
    return status;
}

esf_status esf_classic_ball(const esf_dataset *dataset, const esf_context *context, float *centre,
                            double *radius) {
    ESF_REQUIRE(dataset, centre, radius);
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    esf_arena arena = {0};
    esf_ball ball;
    const esf_status status = esf_ball_fit(dataset, &call.context, &arena, &ball);
    if (status == ESF_OK) {
        memcpy(centre, ball.centre, ball.columns * sizeof *centre);
        *radius = ball.radius;
    }
    esf_arena_free(&arena);
    return esf_call_end(&call, status);
}

void esf_ball_gather(const esf_ball *ball, const size_t *indices, size_t count, float *rows) {
    const size_t columns = ball->columns;
    for (size_t first = 0; first < count; first += GATHER_ROWS) {
        const size_t taken = esf_min(count - first, GATHER_ROWS);
        float *block = rows + first * columns;
        float distance2[GATHER_ROWS];
        esf_dataset_gather(ball->dataset, indices + first, taken, block);
        measure(ball, block, taken, ball->centre, distance2);
        for (size_t i = 0; i < taken; i++) {
            const float factor = (float)(1 / fmax(ball->radius, sqrtf(distance2[i])));
            for (size_t j = 0; j < columns; j++)
                block[i * columns + j] = (block[i * columns + j] - ball->centre[j]) * factor;
        }
    }
}

void esf_ball_restore(const esf_ball *ball, const float *points, size_t count, float *restored) {
    const size_t columns = ball->columns;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < columns; j++)
            restored[i * columns + j] =
                (float)(points[i * columns + j] * ball->radius + ball->centre[j]);
}
