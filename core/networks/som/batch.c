#include "core/networks/som/batch.h"

#include <string.h>

enum {
    /* A grid row of smoothed entries, and two of sums down the columns: plain and shifted. */
    WORKER_LINES = 3,
    /* Fewer of the tally's entries are smoothed sooner than other threads would wake. */
    FEWEST_SHARED_ENTRIES = 1 << 13
};

typedef struct {
    const esf_smoother *smoother;
    float *codes;
} update_job;

esf_smoother esf_smoother_create(const esf_tally *tally, const esf_grid *grid,
                                 esf_neighbourhood neighbourhood, esf_arena *arena) {
    const size_t workers = esf_worker_count(tally->context, grid->height);
    esf_smoother smoother = {.tally = tally,
                             .stencil = esf_stencil_create(grid, neighbourhood, arena)};
    smoother.lines = ESF_NEW(arena, double, grid->width *workers *WORKER_LINES, tally->stride);
    if (neighbourhood == ESF_NEIGHBOURHOOD_BUBBLE) {
        smoother.running = ESF_NEW(arena, int64_t, esf_grid_units(grid) + 1, tally->stride);
        smoother.entries = ESF_NEW(arena, int64_t, workers, tally->stride);
        smoother.spans = ESF_NEW(arena, esf_span, workers, 2 * grid->height);
    } else {
        smoother.totals = ESF_NEW(arena, double, esf_grid_units(grid), tally->stride);
    }
    return smoother;
}

static void add_weighted(double *restrict to, const double *restrict from, double weight,
                         size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] += weight * from[i];
}

/* Adds each unit of `from` to the one `offset` columns to its left in `to`, if there is one. */
static void add_moved(const esf_smoother *smoother, double *to, const double *from, int32_t offset,
                      double weight) {
    const size_t stride = smoother->tally->stride;
    const size_t width = smoother->stencil.grid.width;
    const size_t apart = (size_t)(offset < 0 ? -offset : offset);
    if (apart < width)
        add_weighted(to + (offset < 0 ? apart * stride : 0),
                     from + (offset < 0 ? 0 : apart * stride), weight, (width - apart) * stride);
}

/* A Gaussian is the product of a factor down and a factor across, so it takes width + height steps
 * for a unit instead of their product. On hexagons the factor across depends on whether two rows
 * are shifted against each other, so those two kinds of rows are summed apart. */
static void smooth_by_gaussian(const esf_smoother *smoother, int32_t y, double *smoothed) {
    const esf_stencil *stencil = &smoother->stencil;
    const esf_grid *grid = &stencil->grid;
    const int32_t width = (int32_t)grid->width;
    const int32_t height = (int32_t)grid->height;
    const size_t line = grid->width * smoother->tally->stride;
    const int32_t kinds = grid->topology == ESF_TOPOLOGY_HEX ? 2 : 1;
    double *down[2] = {smoothed + line, smoothed + 2 * line};
    memset(smoothed, 0, (size_t)(1 + kinds) * line * sizeof *smoothed);
    for (int32_t i = 0; i < stencil->rows.count; i++) {
        const int32_t rows = stencil->rows.first + i;
        const int32_t row = grid->torus ? (y + rows + height) % height : y + rows;
        if (row >= 0 && row < height)
            add_weighted(down[esf_grid_shifts(grid, rows)], smoother->totals + (size_t)row * line,
                         stencil->lines[i].gaussian, line);
    }
    for (int32_t kind = 0; kind < kinds; kind++) {
        for (int32_t i = 0; i < stencil->columns[kind].count; i++) {
            const int32_t offset =
                stencil->columns[kind].first + i + esf_stencil_lean(grid, y, kind);
            const double weight = stencil->gaussian[kind][i];
            add_moved(smoother, smoothed, down[kind], offset, weight);
            if (grid->torus)
                add_moved(smoother, smoothed, down[kind], offset + (offset < 0 ? width : -width),
                          weight);
        }
    }
}

/* A span's total is the difference of two running totals, which integers keep exact. */
static void smooth_by_bubble(const esf_smoother *smoother, const esf_task *task, double *smoothed) {
    const esf_grid *grid = &smoother->stencil.grid;
    const size_t stride = smoother->tally->stride;
    esf_span *spans = smoother->spans + task->worker * 2 * grid->height;
    int64_t *restrict entries = smoother->entries + task->worker * stride;
    for (size_t x = 0; x < grid->width; x++) {
        const uint32_t unit = (uint32_t)(task->index * grid->width + x);
        const size_t count = esf_stencil_spans(&smoother->stencil, unit, spans);
        memset(entries, 0, stride * sizeof *entries);
        for (const esf_span *span = spans; span < spans + count; span++) {
            const int64_t *before = smoother->running + span->first * stride;
            const int64_t *after = before + span->count * stride;
            for (size_t i = 0; i < stride; i++)
                entries[i] += after[i] - before[i];
        }
        for (size_t i = 0; i < stride; i++)
            smoothed[x * stride + i] = (double)entries[i];
    }
}

static esf_status update_grid_row(void *argument, const esf_task *task) {
    const update_job *job = argument;
    const esf_smoother *smoother = job->smoother;
    const esf_tally *tally = smoother->tally;
    const size_t width = smoother->stencil.grid.width;
    double *smoothed = smoother->lines + task->worker * WORKER_LINES * width * tally->stride;
    if (smoother->running)
        smooth_by_bubble(smoother, task, smoothed);
    else
        smooth_by_gaussian(smoother, (int32_t)task->index, smoothed);
    for (size_t x = 0; x < width; x++)
        esf_tally_move_code(tally, smoothed + x * tally->stride, 0,
                            job->codes + (task->index * width + x) * tally->d);
    return ESF_OK;
}

esf_status esf_smoother_update(esf_smoother *smoother, double radius, float *codes) {
    const esf_tally *tally = smoother->tally;
    const size_t stride = tally->stride;
    const size_t count = tally->units * stride;
    esf_stencil_set(&smoother->stencil, radius, 1);
    for (size_t i = 0; smoother->running && i < count; i++)
        smoother->running[i + stride] = smoother->running[i] + tally->totals[i];
    for (size_t i = 0; smoother->totals && i < count; i++)
        smoother->totals[i] = (double)tally->totals[i];
    update_job job = {.smoother = smoother};
    job.codes = codes;
    esf_context context = *tally->context;
    context.threads = count < FEWEST_SHARED_ENTRIES ? 1 : context.threads;
    return esf_parallel_for(&context, NULL, smoother->stencil.grid.height, update_grid_row, &job);
}
