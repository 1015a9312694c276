/* The silhouette within a sample, which is sorted by class so that each class is one stretch. */
#include "core/base/arena.h"
#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/esfera/metrics.h"
#include "core/esfera/search.h"

#include <math.h>
#include <stdlib.h>

enum {
    DEFAULT_SAMPLE_ROWS = 2000,
    TASK_ROWS = 64
};

typedef struct {
    int32_t class_index;
    size_t row;
} member;

typedef struct {
    size_t count, columns;
    member *members;
    float *rows;
    float *worker_distances; /* squared: TASK_ROWS rows of `count` for each worker */
    double *widths;
} sample;

static int compare_members(const void *left, const void *right) {
    const member *a = left;
    const member *b = right;
    if (a->class_index != b->class_index)
        return a->class_index < b->class_index ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

static bool is_complete(const float *row, size_t columns) {
    for (size_t j = 0; j < columns; j++)
        if (isnan(row[j]))
            return false;
    return true;
}

/* Keeps the usable rows among those drawn. */
static void fill_sample(sample *kept, const esf_dataset *dataset, const int32_t *class_of_row,
                        size_t *drawn, size_t drawn_count) {
    for (size_t i = 0; i < drawn_count; i++) {
        esf_dataset_gather(dataset, &drawn[i], 1, kept->rows);
        if (class_of_row[drawn[i]] >= 0 && is_complete(kept->rows, kept->columns))
            kept->members[kept->count++] = (member){class_of_row[drawn[i]], drawn[i]};
    }
    qsort(kept->members, kept->count, sizeof *kept->members, compare_members);
    for (size_t i = 0; i < kept->count; i++)
        drawn[i] = kept->members[i].row;
    esf_dataset_gather(dataset, drawn, kept->count, kept->rows);
}

static double width_of(const sample *kept, size_t row, const float *distance2) {
    double within = 0;
    double nearest_other = INFINITY;
    for (size_t start = 0, end = 0; start < kept->count; start = end) {
        const int32_t class_index = kept->members[start].class_index;
        double sum = 0;
        for (; end < kept->count && kept->members[end].class_index == class_index; end++)
            sum += sqrtf(distance2[end]);
        const double size = (double)(end - start);
        if (class_index != kept->members[row].class_index)
            nearest_other = fmin(nearest_other, sum / size);
        else if (size == 1)
            return 0;
        else
            within = sum / (size - 1);
    }
    return within == nearest_other ? 0 : (nearest_other - within) / fmax(within, nearest_other);
}

static esf_status measure_rows(void *argument, const esf_task *task) {
    const sample *kept = argument;
    const size_t first = task->index * TASK_ROWS;
    const size_t count = esf_min(kept->count - first, TASK_ROWS);
    float *distance2 = kept->worker_distances + task->worker * TASK_ROWS * kept->count;
    ESF_TRY(esf_scores(kept->rows + first * kept->columns, count, kept->rows, kept->count,
                       kept->columns, ESF_METRIC_EUCLIDEAN, task->context, distance2));
    for (size_t i = 0; i < count; i++)
        kept->widths[first + i] = width_of(kept, first + i, distance2 + i * kept->count);
    return ESF_OK;
}

static esf_status mean_width(const esf_dataset *dataset, const int32_t *class_of_row, size_t count,
                             uint64_t seed, const esf_context *context, esf_arena *arena,
                             double *mean) {
    const size_t workers = esf_worker_count(context, esf_divide_up(count, TASK_ROWS));
    sample kept = {.columns = esf_dataset_columns(dataset)};
    size_t *drawn = ESF_NEW(arena, size_t, count, 1);
    kept.members = ESF_NEW(arena, member, count, 1);
    kept.rows = ESF_NEW(arena, float, count, kept.columns);
    kept.worker_distances = ESF_NEW(arena, float, (workers * TASK_ROWS), count);
    kept.widths = ESF_NEW(arena, double, count, 1);
    ESF_TRY(esf_arena_status(arena));

    esf_random random = esf_random_stream(seed, "silhouette", 0);
    esf_random_sample(&random, esf_dataset_rows(dataset), count, drawn);
    fill_sample(&kept, dataset, class_of_row, drawn, count);
    *mean = NAN;
    if (kept.count == 0 || kept.members[0].class_index == kept.members[kept.count - 1].class_index)
        return ESF_OK;
    ESF_TRY(esf_parallel_for(context, "silhouette", esf_divide_up(kept.count, TASK_ROWS),
                             measure_rows, &kept));
    double sum = 0;
    for (size_t i = 0; i < kept.count; i++)
        sum += kept.widths[i];
    *mean = sum / (double)kept.count;
    return ESF_OK;
}

esf_status esf_silhouette(const esf_dataset *dataset, const int32_t *class_of_row,
                          size_t sample_rows, uint64_t seed, const esf_context *context,
                          double *silhouette) {
    if (!dataset || !class_of_row || !silhouette)
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "the dataset, the labels or the silhouette's place is NULL");
    const size_t count =
        esf_min(sample_rows ? sample_rows : DEFAULT_SAMPLE_ROWS, esf_dataset_rows(dataset));
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    esf_arena arena = {0};
    const esf_status status =
        mean_width(dataset, class_of_row, count, seed, &call.context, &arena, silhouette);
    esf_arena_free(&arena);
    return esf_call_end(&call, status);
}
