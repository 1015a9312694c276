/* Embedding by landmarks. A sample of the rows is laid out from its neighbour graph, starting from
 * its first two principal components, which keep the large-scale arrangement. Every other row then
 * goes where its nearest landmarks pull it. */
#include "core/base/call.h"
#include "core/base/gaps.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/embedding/layout.h"
#include "core/esfera/embedding.h"
#include "core/esfera/principal.h"
#include "core/esfera/search.h"

enum {
    MOST_LANDMARKS = 20000,
    MOST_LANDMARK_CELLS = 1 << 25,
    FEWEST_LANDMARKS = 2000,
    PRINCIPAL_ROWS = 1000,
    PRINCIPAL_ROUNDS = 8,
    ANCHORS = 8, /* the landmarks that place a row */
    PLACING_STEPS = 4,
    BLOCK_ROWS = 512
};

/* Parts equal rows, and gives a table of one column a second dimension. */
static const double START_JITTER = 0.01;
/* In standard deviations. A row that started farther out would not come back in time. */
static const double FARTHEST_START = 4;

typedef struct {
    size_t count, columns;
    size_t *row;
    float *cells, *plane;
} landmarks;

/* In random order, without the rows that have no cells. A missing cell takes its column's mean. */
static esf_status draw_landmarks(const esf_dataset *dataset, esf_random *random, esf_arena *arena,
                                 landmarks *marks) {
    const size_t n = esf_dataset_rows(dataset), d = esf_dataset_columns(dataset);
    const size_t drawn =
        esf_min(n, esf_clamp(MOST_LANDMARK_CELLS / d, FEWEST_LANDMARKS, MOST_LANDMARKS));
    *marks = (landmarks){0, d, ESF_NEW(arena, size_t, drawn, 1), ESF_NEW(arena, float, drawn, d),
                         ESF_NEW(arena, float, drawn, 2)};
    float *mean = ESF_NEW(arena, float, d, 1);
    ESF_TRY(esf_arena_status(arena));
    esf_random_sample(random, n, drawn, marks->row);
    esf_random_shuffle(random, marks->row, drawn);
    for (size_t i = 0; i < drawn; i++) {
        float *cells = marks->cells + marks->count * d;
        marks->row[marks->count] = marks->row[i];
        esf_dataset_gather(dataset, &marks->row[i], 1, cells);
        marks->count += !esf_row_is_blank(cells, d);
    }
    if (marks->count == 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "too few rows have any cells to embed them");
    ESF_TRY(esf_column_means(marks->cells, marks->count, d, mean));
    for (float *cells = marks->cells; cells < marks->cells + marks->count * d; cells += d)
        for (size_t j = 0; j < d; j++)
            cells[j] = isnan(cells[j]) ? mean[j] : cells[j];
    return ESF_OK;
}

static esf_status start_at_components(const landmarks *marks, esf_random *random,
                                      const esf_context *context, esf_arena *arena) {
    const size_t d = marks->columns;
    float variance[2] = {0};
    const esf_principal principal = {esf_min(d, 2), PRINCIPAL_ROUNDS, ESF_NEW(arena, float, d, 1),
                                     ESF_NEW(arena, float, 2, d), variance};
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(esf_principal_axes(marks->cells, esf_min(marks->count, PRINCIPAL_ROWS), d, context,
                               &principal));
    ESF_TRY(esf_scores(marks->cells, marks->count, principal.axes, 2, d, ESF_METRIC_DOT, context,
                       marks->plane));
    float centre[2];
    ESF_TRY(esf_column_means(marks->plane, marks->count, 2, centre));
    for (size_t i = 0; i < 2 * marks->count; i++) {
        const double spreads =
            variance[0] > 0 ? (marks->plane[i] - centre[i % 2]) / sqrtf(variance[0]) : 0;
        marks->plane[i] = (float)(fmax(-FARTHEST_START, fmin(spreads, FARTHEST_START)) +
                                  START_JITTER * esf_random_normal(random));
    }
    return ESF_OK;
}

/* A mean shift from the nearest landmark. A plain mean of landmarks from two groups would fall in
 * the gap between them. */
static void place_row(const landmarks *marks, const uint32_t *anchors, const float *dist2,
                      size_t count, float place[2]) {
    float weights[ANCHORS];
    esf_weigh_neighbours(dist2, count, weights);
    const float *nearest = marks->plane + 2 * (size_t)anchors[0];
    float x = nearest[0], y = nearest[1];
    for (int step = 0; step < PLACING_STEPS; step++) {
        float total = 0, shift_x = 0, shift_y = 0;
        for (size_t i = 0; i < count; i++) {
            const float *anchor = marks->plane + 2 * (size_t)anchors[i];
            const float dx = anchor[0] - x, dy = anchor[1] - y;
            const float pull = weights[i] / (1 + dx * dx + dy * dy);
            total += pull;
            shift_x += pull * dx;
            shift_y += pull * dy;
        }
        x += shift_x / total;
        y += shift_y / total;
    }
    place[0] = x;
    place[1] = y;
}

typedef struct {
    const esf_dataset *dataset;
    const landmarks *marks;
    esf_codebook *codebook;
    float *scratch, *plane;
} placing;

static esf_status place_block(void *argument, const esf_task *task) {
    const placing *job = argument;
    const size_t d = job->marks->columns, first = task->index * BLOCK_ROWS;
    const size_t count = esf_min(BLOCK_ROWS, esf_dataset_rows(job->dataset) - first);
    const size_t k = esf_min(ANCHORS, job->marks->count);
    const float *rows =
        esf_dataset_block(job->dataset, first, count, job->scratch + task->worker * BLOCK_ROWS * d);
    uint32_t anchors[BLOCK_ROWS * ANCHORS];
    float dist2[BLOCK_ROWS * ANCHORS];
    ESF_TRY(esf_codebook_search_k(job->codebook, rows, count, task->context,
                                  &(esf_neighbours){k, anchors, dist2}));
    for (size_t i = 0; i < count; i++) {
        float *place = job->plane + 2 * (first + i);
        if (esf_row_is_blank(rows + i * d, d))
            place[0] = place[1] = NAN;
        else
            place_row(job->marks, anchors + i * k, dist2 + i * k, k, place);
    }
    return ESF_OK;
}

static esf_status place_all(placing *job, const esf_context *context, esf_arena *arena) {
    const landmarks *marks = job->marks;
    const size_t n = esf_dataset_rows(job->dataset), blocks = esf_divide_up(n, BLOCK_ROWS);
    job->scratch =
        ESF_NEW(arena, float, esf_worker_count(context, blocks) * BLOCK_ROWS, marks->columns);
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(esf_codebook_prepare(marks->cells, marks->count, marks->columns, ESF_METRIC_EUCLIDEAN,
                                 n, context, &job->codebook));
    const esf_status status = esf_parallel_for(context, "placing rows", blocks, place_block, job);
    esf_codebook_free(job->codebook);
    return status;
}

static esf_status embed(const esf_dataset *dataset, uint64_t seed, const esf_context *context,
                        esf_arena *arena, float *plane) {
    esf_random random = esf_random_stream(seed, "embedding", 0);
    landmarks marks;
    ESF_TRY(draw_landmarks(dataset, &random, arena, &marks));
    if (marks.count > 1) {
        esf_affinities graph;
        ESF_TRY(
            esf_affinities_find(marks.cells, marks.count, marks.columns, context, arena, &graph));
        ESF_TRY(start_at_components(&marks, &random, context, arena));
        ESF_TRY(esf_lay_out(&graph, &random, context, arena, marks.plane));
    }
    if (marks.count < esf_dataset_rows(dataset))
        ESF_TRY(place_all(&(placing){dataset, &marks, .plane = plane}, context, arena));
    for (size_t i = 0; i < 2 * marks.count; i++)
        plane[2 * marks.row[i / 2] + i % 2] = marks.plane[i];
    return ESF_OK;
}

esf_status esf_embed(const esf_dataset *dataset, uint64_t seed, const esf_context *context,
                     float *plane) {
    ESF_REQUIRE(dataset, plane);
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    esf_arena arena = {0};
    const esf_status status = embed(dataset, seed, &call.context, &arena, plane);
    esf_arena_free(&arena);
    return esf_call_end(&call, status);
}
