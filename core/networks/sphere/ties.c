#include "core/networks/sphere/ties.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/networks/sphere/constants.h"

#include <math.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* A column's distinct values, rising. Level l has the rows order[first[l]] to order[first[l + 1]],
 * and missing cells are a level at infinity. */
typedef struct {
    float *cells;
    uint32_t *order, *first;
    size_t count;
} levels;

static levels allocate_levels(size_t n, esf_arena *arena) {
    levels column = {.cells = ESF_NEW(arena, float, n, 1)};
    column.order = ESF_NEW(arena, uint32_t, n, 1);
    column.first = ESF_NEW(arena, uint32_t, n + 1, 1);
    return column;
}

static esf_status find_levels(const esf_points *rows, size_t j, levels *column) {
    for (size_t row = 0; row < rows->n; row++)
        column->cells[row] = isnan(esf_point(rows, row)[j]) ? INFINITY : esf_point(rows, row)[j];
    ESF_TRY(esf_sort_order(column->cells, rows->n, column->order));
    column->count = 0;
    for (uint32_t i = 0; i < rows->n; i++)
        if (i == 0 || column->cells[column->order[i]] > column->cells[column->order[i - 1]])
            column->first[column->count++] = i;
    column->first[column->count] = (uint32_t)rows->n;
    return ESF_OK;
}

/* A level's step on each side reaches past levels that are rare beside it, as in a column of mostly
 * whole numbers. A step of over twice the other is a true gap, and is left open. */
static void spread_level(const levels *column, size_t level, esf_random *random, float *cells,
                         size_t d) {
    const size_t first = column->first[level], end = column->first[level + 1];
    const size_t last = column->first[column->count] - 1;
    const size_t reach = esf_divide_up(end - first, RARE_ONE_IN);
    const double value = column->cells[column->order[first]];
    double below = value - column->cells[column->order[first - esf_min(first, reach)]];
    double above = column->cells[column->order[esf_min(last, end - 1 + reach)]] - value;
    if (below == 0 || (below > 2 * above && above > 0))
        below = above;
    else if (above == 0 || above > 2 * below)
        above = below;
    for (size_t i = first; i < end; i++)
        cells[column->order[i] * d] =
            (float)(value + 0.5 * ((below + above) * esf_random_uniform(random) - below));
}

esf_status esf_undo_rounding(esf_points *points, esf_random *random, esf_arena *arena) {
    float *spread = esf_arena_copy(arena, points->values, points->n * points->d, sizeof(float));
    levels column = allocate_levels(points->n, arena);
    ESF_TRY(esf_arena_status(arena));
    for (size_t j = 0; j < points->d; j++) {
        ESF_TRY(find_levels(points, j, &column));
        for (size_t level = 0; 2 * column.count <= points->n && level < column.count; level++)
            if (column.first[level + 1] > column.first[level] + 1)
                spread_level(&column, level, random, spread + j, points->d);
    }
    points->values = spread;
    return ESF_OK;
}

/* The first of each set of equal rows gets their number, and the others 0. */
static esf_status count_copies(const esf_points *rows, esf_arena *arena, uint32_t *copies,
                               size_t *distinct) {
    const size_t size = 2 * rows->n, bytes = rows->d * sizeof(float);
    uint32_t *slots = ESF_NEW(arena, uint32_t, size, 1); /* a hash table of rows, plus 1 */
    ESF_TRY(esf_arena_status(arena));
    *distinct = 0;
    for (uint32_t row = 0; row < rows->n; row++) {
        const void *cells = esf_point(rows, row);
        size_t slot = XXH3_64bits(cells, bytes) % size;
        while (slots[slot] &&
               memcmp((const void *)esf_point(rows, slots[slot] - 1), cells, bytes) != 0)
            slot = (slot + 1) % size;
        *distinct += slots[slot] == 0;
        slots[slot] = slots[slot] ? slots[slot] : row + 1;
        copies[slots[slot] - 1]++;
    }
    return ESF_OK;
}

/* The grid that the columns' levels make. */
typedef struct {
    bool crowded; /* so that chance explains any repeats */
    bool coarse;  /* so that a pile will be spread until it meets the rows beside it */
} grid;

static esf_status survey_grid(const esf_points *rows, size_t distinct, esf_arena *arena, grid *g) {
    levels column = allocate_levels(rows->n, arena);
    ESF_TRY(esf_arena_status(arena));
    *g = (grid){rows->d <= MOST_COLUMNS, rows->d <= MOST_COLUMNS};
    double places = 1;
    for (size_t j = 0; (g->crowded || g->coarse) && j < rows->d; j++) {
        ESF_TRY(find_levels(rows, j, &column));
        places *= (double)column.count;
        g->coarse = g->coarse && column.count < COARSE_LEVELS;
        g->crowded = rows->d > 1 ? places < COARSE_LEVELS * (double)distinct : g->coarse;
    }
    return ESF_OK;
}

/* Chance that repeats a row also makes rows that differ from it in one column. Says whether most of
 * the first few repeated rows have such a near miss. */
static bool have_near_misses(const esf_points *rows, const uint32_t *copies) {
    size_t repeated = 0, nearly = 0;
    for (size_t row = 0; row < rows->n && repeated < NEIGHBOURS; row++) {
        size_t unlike = 0;
        for (size_t other = 0; copies[row] > 1 && other < rows->n && unlike != 1; other++) {
            unlike = 0;
            for (size_t j = 0; j < rows->d; j++)
                unlike += fabsf(esf_point(rows, row)[j] - esf_point(rows, other)[j]) > 0;
        }
        repeated += copies[row] > 1;
        nearly += unlike == 1;
    }
    return 2 * nearly > repeated;
}

static float known_distance2(const esf_points *rows, size_t a, size_t b) {
    float sum = 0;
    for (size_t j = 0; j < rows->d; j++) {
        const float gap = esf_point(rows, a)[j] - esf_point(rows, b)[j];
        sum += isnan(gap) ? 0 : gap * gap;
    }
    return sum;
}

/* Whether the row nearest to a pile has a full list of neighbours without it. */
static bool stands_alone(const esf_points *rows, const uint32_t *copies, size_t pile) {
    float gap = INFINITY;
    size_t nearest = pile, nearer = 0;
    for (size_t row = 0; row < rows->n; row++) {
        if (!copies[row] || row == pile)
            continue;
        const float here = known_distance2(rows, row, pile);
        nearest = here < gap ? row : nearest;
        gap = fminf(gap, here);
    }
    for (size_t row = 0; row < rows->n; row++)
        nearer += copies[row] && known_distance2(rows, row, nearest) < gap;
    return nearer > NEIGHBOURS;
}

static esf_status drop_repeats(float *cells, size_t *count, size_t d, esf_arena *arena) {
    const esf_points rows = {cells, *count, d};
    uint32_t *copies = ESF_NEW(arena, uint32_t, rows.n, 1);
    size_t distinct = 0;
    ESF_TRY(count_copies(&rows, arena, copies, &distinct));
    if (distinct == rows.n || distinct <= NEIGHBOURS)
        return ESF_OK;
    grid g;
    ESF_TRY(survey_grid(&rows, distinct, arena, &g));
    if (g.crowded || (g.coarse && have_near_misses(&rows, copies)))
        return ESF_OK;
    size_t piles = 0;
    for (size_t row = 0; row < rows.n; row++)
        piles += copies[row] > NEIGHBOURS;
    for (size_t row = 0; row < rows.n; row++) {
        const bool kept = copies[row] > NEIGHBOURS && 2 * piles < distinct &&
                          (g.coarse || stands_alone(&rows, copies, row));
        copies[row] = kept ? copies[row] : copies[row] > 0;
    }
    const float *given = esf_arena_copy(arena, cells, rows.n * d, sizeof *cells);
    ESF_TRY(esf_arena_status(arena));
    *count = 0;
    for (size_t row = 0; row < rows.n; row++)
        for (size_t copy = 0; copy < copies[row]; copy++)
            memcpy(cells + (*count)++ * d, given + row * d, d * sizeof *cells);
    return ESF_OK;
}

esf_status esf_drop_repeats(float *rows, size_t *n, size_t d) {
    esf_arena arena = {0};
    const esf_status status = drop_repeats(rows, n, d, &arena);
    esf_arena_free(&arena);
    return status;
}
