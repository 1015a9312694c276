#include "core/networks/sphere/ties.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"

#include <math.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    SURVEY_ROWS = 1024,
    FEWEST_ROUNDED_LEVELS = 5, /* a column with fewer values holds kinds, not amounts */
    MOST_COLUMNS_OF_KINDS = 4, /* more would make a class of every chance mixture of kinds */
    FEWEST_CONTINUOUS_LEVELS = 40,
    SPARSE_GRID = 1000, /* mixtures of the columns' levels, for each one that occurs */
    PILE = 8            /* times the usual number of copies */
};

typedef struct {
    size_t values, levels;
    float step; /* by which many of the levels rise; 0 if they lie unevenly */
} column_survey;

static esf_status survey_column(const float *rows, size_t n, size_t d, size_t column,
                                column_survey *survey) {
    float values[SURVEY_ROWS] = {0};
    uint32_t order[SURVEY_ROWS];
    const size_t looks = esf_min(n, SURVEY_ROWS);
    size_t count = 0;
    for (size_t i = 0; i < looks; i++) {
        values[count] = rows[i * n / looks * d + column];
        count += isnan(values[count]) ? 0 : 1;
    }
    ESF_TRY(esf_sort_order(values, count, order));
    float rises[SURVEY_ROWS] = {0};
    size_t steps = 0;
    for (size_t i = 1; i < count; i++) {
        rises[steps] = values[order[i]] - values[order[i - 1]];
        steps += rises[steps] > 0;
    }
    ESF_TRY(esf_sort_order(rises, steps, order));
    /* Rounded levels rise by one step or by several, and at least a third of them by one. */
    const bool even = steps > 0 && rises[order[steps / 3]] < 1.5F * rises[order[steps / 20]];
    *survey = (column_survey){count, steps + 1, even ? rises[order[steps / 3]] : 0};
    return ESF_OK;
}

esf_status esf_undo_rounding(esf_points *points, esf_random *random, esf_arena *arena) {
    float *blurred = NULL;
    column_survey *columns = ESF_NEW(arena, column_survey, points->d, 1);
    ESF_TRY(esf_arena_status(arena));
    size_t of_kinds = 0;
    for (size_t j = 0; j < points->d; j++) {
        ESF_TRY(survey_column(points->values, points->n, points->d, j, &columns[j]));
        of_kinds += columns[j].levels > 1 && columns[j].levels < FEWEST_ROUNDED_LEVELS;
    }
    const size_t fewest_levels = of_kinds > MOST_COLUMNS_OF_KINDS ? 0 : FEWEST_ROUNDED_LEVELS;
    for (size_t j = 0; j < points->d; j++) {
        const column_survey column = columns[j];
        if (column.step == 0 || column.levels < fewest_levels || 2 * column.levels > column.values)
            continue;
        if (!blurred)
            blurred = esf_arena_copy(arena, points->values, points->n * points->d, sizeof(float));
        if (!blurred)
            return ESF_ERROR_MEMORY;
        points->values = blurred;
        uint64_t bits = 0;
        for (size_t i = 0; i < points->n; i++, bits >>= 16) {
            bits = i % 4 ? bits : esf_random_bits(random);
            blurred[i * points->d + j] += column.step * ((float)(uint16_t)bits / UINT16_MAX - 0.5F);
        }
    }
    return ESF_OK;
}

/* The first of each set of equal rows gets their number, and the others 0. `slots` is a hash table
 * of rows plus 1, whose size is a power of two above n. Returns the number of sets. */
static size_t count_copies(const float *rows, size_t n, size_t d, uint32_t *slots, size_t size,
                           uint32_t *first, float *copies) {
    size_t distinct = 0;
    for (uint32_t row = 0; row < n; row++) {
        const float *cells = rows + row * d;
        size_t slot = XXH3_64bits(cells, d * sizeof *cells) & (size - 1);
        while (slots[slot] && memcmp((const void *)(rows + (slots[slot] - 1) * d),
                                     (const void *)cells, d * sizeof *cells) != 0)
            slot = (slot + 1) & (size - 1);
        distinct += slots[slot] == 0;
        slots[slot] = slots[slot] ? slots[slot] : row + 1;
        first[row] = slots[slot] - 1;
        copies[first[row]]++;
    }
    return distinct;
}

/* Chance seldom repeats a row that has a continuous column. Nor does it repeat most rows of a table
 * whose rounded columns leave nearly every mixture of their levels unused. */
static esf_status judge_repeats(const float *rows, size_t n, size_t d, size_t distinct, float usual,
                                bool *copied) {
    double mixtures = 1;
    size_t most_levels = 0;
    for (size_t j = 0; !*copied && j < d; j++) {
        column_survey column;
        ESF_TRY(survey_column(rows, n, d, j, &column));
        mixtures *= (double)column.levels;
        most_levels = esf_max(most_levels, column.levels);
        const bool sparse = usual > 1 && mixtures >= SPARSE_GRID * (double)distinct;
        *copied = most_levels >= FEWEST_CONTINUOUS_LEVELS &&
                  (sparse || (column.step == 0 && column.levels >= FEWEST_CONTINUOUS_LEVELS));
    }
    return ESF_OK;
}

static esf_status drop_repeats(float *rows, size_t *count, size_t d, esf_arena *arena) {
    const size_t n = *count;
    size_t size = 1;
    while (size < 4 * n)
        size *= 2;
    uint32_t *slots = ESF_NEW(arena, uint32_t, size, 1);
    uint32_t *first = ESF_NEW(arena, uint32_t, n, 1);
    float *copies = ESF_NEW(arena, float, n, 1);
    ESF_TRY(esf_arena_status(arena));
    const size_t distinct = count_copies(rows, n, d, slots, size, first, copies);
    if (distinct == n)
        return ESF_OK;
    uint32_t *order = slots;
    ESF_TRY(esf_sort_order(copies, n, order));
    const float usual = copies[order[n - 1 - distinct / 2]];
    bool copied = false;
    ESF_TRY(judge_repeats(rows, n, d, distinct, usual, &copied));
    if (!copied)
        return ESF_OK;
    for (size_t row = 0; row < n; row++)
        copies[row] = copies[row] > PILE * usual ? copies[row] / usual : fminf(copies[row], 1);
    *count = 0;
    for (size_t row = 0; row < n; row++)
        if (copies[first[row]]-- > 0)
            memmove(rows + (*count)++ * d, rows + row * d, d * sizeof *rows);
    return ESF_OK;
}

esf_status esf_drop_repeats(float *rows, size_t *n, size_t d) {
    esf_arena arena = {0};
    const esf_status status = drop_repeats(rows, n, d, &arena);
    esf_arena_free(&arena);
    return status;
}
