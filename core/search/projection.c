/* The projection strategy, for many columns that move together. A vector's image is its coordinates
 * on the codes' leading axes, and the length of what those leave out. Images are never further
 * apart than their originals, so a code whose image is beyond a known distance cannot win. */
#include "core/base/numbers.h"
#include "core/esfera/search.h"
#include "core/search/axes.h"
#include "core/search/sieve.h"

enum {
    HOPED_SURVIVORS = 3
};

typedef struct {
    const esf_screen *screen, *images;
    esf_quantised codes; /* the screen's, kept: a survivor is first estimated in all the columns */
    esf_axes axes;
    float image_error; /* no code's image is further from the true one */
} projection_index;

typedef struct {
    esf_quantised rows, image_rows;
    esf_sheet coordinates, sheet;
    float *images;
    esf_pair *pairs;
    float *estimates;               /* of each pair, in all the columns */
    float least[2][ESF_BATCH_ROWS]; /* the lowest two of those */
} projection_work;

/* Completes an image whose coordinates are within `error` of the true ones, and returns a bound on
 * the error of the whole. */
static float add_residual(const esf_bounds *bounds, float length, float error, size_t axes,
                          float *image) {
    float sums[4] = {0};
    for (size_t a = 0; a < axes; a += 4)
        for (size_t part = 0; part < 4; part++)
            sums[part] += image[a + part] * image[a + part];
    const float squared = length * length - ((sums[0] + sums[1]) + (sums[2] + sums[3]));
    const float residual = image[axes] = squared > 0 ? sqrtf(squared) : 0;
    const float squared_error = 2.1F * (error + 2 * bounds->rounding * length) * (length + error);
    const float root = sqrtf(squared_error);
    return error + (residual > root ? squared_error / residual : root);
}

static float search_cost(const esf_screen *screen, size_t axes, float pairs) {
    const esf_screen_kernels *kernels = screen->kernels;
    return esf_quantise_cost(kernels, screen->columns) +
           esf_estimate_cost(kernels, screen->columns, (float)axes) + 2 * (float)axes +
           esf_flat_cost(kernels, axes + 4, screen->k) +
           esf_decide_cost(kernels, screen->d / 2, pairs) + esf_decide_cost(kernels, screen->d, 1);
}

static void lay_out(const projection_index *index, size_t n, esf_workspace *workspace,
                    projection_work *work) {
    work->rows = esf_take_quantised(workspace, index->screen, n);
    work->coordinates = esf_take_sheet(workspace, index->screen, index->axes.packed.blocks, n);
    work->images = ESF_TAKE(workspace, float, n * index->images->d);
    work->image_rows = esf_take_quantised(workspace, index->images, n);
    work->sheet = esf_take_sheet(workspace, index->images, index->images->packed.blocks, n);
    work->pairs = ESF_TAKE(workspace, esf_pair, esf_pair_room(index->screen, n));
    work->estimates = ESF_TAKE(workspace, float, esf_pair_room(index->screen, n));
}

static size_t workspace_bytes(const void *index, size_t rows) {
    esf_workspace measure = {0};
    projection_work work;
    lay_out(index, rows, &measure, &work);
    return measure.used;
}

static void project_rows(const projection_index *index, const projection_work *work,
                         esf_upcoming upcoming, float *error) {
    const esf_bounds *bounds = &index->screen->bounds;
    const size_t axes = index->axes.count;
    index->screen->kernels->estimate_all(&work->rows, &index->axes.packed, &work->coordinates,
                                         upcoming);
    for (size_t i = 0; i < work->rows.n; i++) {
        float *image = work->images + i * (axes + 1);
        for (size_t a = 0; a < axes; a++)
            image[a] = -work->coordinates.estimates[i * work->coordinates.stride + a];
        const float length = work->rows.length[i];
        const float row_error = esf_row_error(bounds, length, work->rows.step[i]);
        const float coordinate_error = row_error + index->axes.packed_error * (length + row_error);
        error[i] = add_residual(bounds, length, coordinate_error, axes, image);
    }
}

/* Adds the pairs whose images' estimates are below the limits to the `known` ones, and estimates
 * them in all the columns. Returns how many there are now, which may be too many. */
static size_t examine(const projection_index *index, const float *limit, size_t known,
                      projection_work *work) {
    const esf_screen *screen = index->screen;
    esf_pair *pairs = work->pairs + known;
    float *estimates = work->estimates + known;
    const size_t most = esf_most_pairs(screen, work->rows.n);
    if (known > most)
        return known;
    const size_t count =
        screen->kernels->select(&work->sheet, work->rows.n, limit, NULL, most - known, pairs);
    if (known + count > most)
        return known + count;
    screen->kernels->products(&work->rows, &index->codes, pairs, count, estimates);
    for (size_t i = 0; i < count; i++) {
        const size_t row = pairs[i].row;
        const size_t code = pairs[i].code;
        const float estimate = estimates[i] =
            screen->packed.bias[code] - estimates[i] * (work->rows.step[row] * screen->packed.step);
        const float displaced = estimate > work->least[0][row] ? estimate : work->least[0][row];
        work->least[0][row] = estimate < work->least[0][row] ? estimate : work->least[0][row];
        work->least[1][row] = displaced < work->least[1][row] ? displaced : work->least[1][row];
        work->sheet.estimates[row * work->sheet.stride + code] =
            INFINITY; /* not to be added twice */
    }
    return known + count;
}

static esf_contenders contenders_of(const projection_index *index, const projection_work *work,
                                    size_t places, size_t row) {
    return esf_contenders_of(&index->screen->bounds, work->rows.length[row], work->rows.step[row],
                             work->least[places - 1][row]);
}

static float rank(const void *argument, const esf_pairing *batch, const esf_ranking *ranking,
                  esf_workspace workspace) {
    const projection_index *index = argument;
    const esf_screen *images = index->images;
    const size_t n = batch->n;
    const size_t places = esf_places(ranking);
    projection_work work;
    lay_out(index, n, &workspace, &work);
    float error[ESF_BATCH_ROWS] = {0};
    float limit[ESF_BATCH_ROWS];
    float reach[ESF_BATCH_ROWS];

    if (!esf_sieve_quantise(index->screen, batch->rows, &work.rows))
        return esf_give_up(batch, ranking, esf_quantise_cost(images->kernels, batch->d));
    project_rows(index, &work, esf_rows_after(batch), error);
    esf_sieve_quantise(images, work.images, &work.image_rows);
    images->kernels->estimate_all(&work.image_rows, &images->packed, &work.sheet,
                                  (esf_upcoming){0});

    /* The codes with the nearest images set the distance to beat. */
    for (size_t i = 0; i < n; i++)
        work.least[0][i] = work.least[1][i] = INFINITY;
    esf_sieve_contenders(images, &work.image_rows, &work.sheet, places, limit, reach);
    size_t examined = examine(index, limit, 0, &work);
    for (size_t i = 0; i < n; i++) {
        const float apart =
            contenders_of(index, &work, places, i).furthest + error[i] + index->image_error;
        limit[i] = esf_limit_of_reach(&images->bounds, work.image_rows.length[i],
                                      work.image_rows.step[i], apart);
    }
    examined = examine(index, limit, examined, &work);
    if (examined > esf_most_pairs(index->screen, n))
        return esf_give_up(batch, ranking, search_cost(index->screen, index->axes.count, 0));

    for (size_t i = 0; i < n; i++)
        limit[i] = contenders_of(index, &work, places, i).limit;
    size_t survivors = 0;
    for (size_t i = 0; i < examined; i++) {
        work.pairs[survivors] = work.pairs[i];
        survivors += work.estimates[i] < limit[work.pairs[i].row];
    }
    esf_sieve_decide(index->screen, batch, work.pairs, survivors, ranking);
    return (float)n * search_cost(index->screen, index->axes.count, (float)examined / (float)n) +
           esf_decide_cost(images->kernels, batch->d, (float)survivors - (float)n);
}

static const esf_screen *screen_of_images(const esf_plan *plan, projection_index *index) {
    const esf_screen *screen = index->screen;
    const size_t columns = index->axes.count + 1;
    float *images = ESF_NEW(plan->temporary, float, screen->k, columns);
    if (!images)
        return NULL;
    /* The axes end with a row of zeros, which leaves room for the residual. */
    if (esf_scores(screen->points, screen->k, index->axes.vectors, columns, screen->columns,
                   ESF_METRIC_DOT, plan->context, images) != ESF_OK)
        return NULL;
    for (size_t i = 0; i < screen->k; i++) {
        const float length = screen->quantised.length[i];
        const float coordinate_error = index->axes.error * (length + ESF_SHORTEST_LENGTH / 64);
        const float error = add_residual(&screen->bounds, length, coordinate_error, columns - 1,
                                         images + i * columns);
        index->image_error = error > index->image_error ? error : index->image_error;
    }
    return esf_screen_create(plan, &(esf_pairing){NULL, images, 0, screen->k, columns, false});
}

esf_strategy esf_projection_strategy(const esf_plan *plan, const esf_screen *screen,
                                     float cost_to_beat) {
    const esf_strategy none = {0};
    size_t most = 0;
    while (most < ESF_MOST_AXES &&
           search_cost(screen, most + ESF_AXES_STEP, HOPED_SURVIVORS) < cost_to_beat)
        most += ESF_AXES_STEP;
    projection_index found = {.screen = screen, .axes = esf_find_axes(plan, screen, most)};
    if (found.axes.count > 0)
        found.images = screen_of_images(plan, &found);
    if (!found.images)
        return none;
    found.codes = (esf_quantised){screen->k, screen->quantised.stride,
                                  .cells = esf_arena_copy(plan->kept, screen->quantised.cells,
                                                          screen->k * screen->quantised.stride,
                                                          sizeof(int16_t))};
    return (esf_strategy){esf_arena_copy(plan->kept, &found, 1, sizeof found),
                          1,
                          esf_sieve_batch_rows(screen->k),
                          search_cost(screen, found.axes.count, HOPED_SURVIVORS),
                          workspace_bytes,
                          rank};
}
