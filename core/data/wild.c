/* Finding wild cells by a spacing test on the upper order statistics.
 *
 * Take a column's distances from its median, largest first: X1, X2... In a tail that falls off as a
 * power, i * log(Xi / Xi+1) is exponentially distributed, and its mean is the tail index, which
 * Hill's estimator takes from the distances that follow. The i farthest cells are wild if they are
 * few, if Xi is several times Xi+1, and if that gap is too wide for the tail's own index. So the
 * heavier a tail, the wider the gap must be. Cells beyond a gap may still be a small class.
 *
 * A sample shows that most columns have no room for such a gap, and they cost no pass. */
#include "core/data/wild.h"

#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/data/bulk.h"
#include "core/data/far_classes.h"

#include <float.h>
#include <string.h>

enum {
    LEAST_GAP = 4,     /* as a ratio of distances */
    SHORT_COLUMN = 25, /* cells, among which a gap must be twice that */
    CERTAIN_GAP = 250, /* even where the cells are too few to show the tail's index well */
    FRESH_GAP = 10,    /* for fresh cells, which may have no others beside them to be judged by */
    /* Few cells are a fiftieth of a column, or five, but no more than an eighth. */
    FEW_SHARE = 50,
    FEW_CELLS = 5,
    MOST_SHARE = 8,
    LEAST_CELLS = 5, /* in a column that can have a wild one */
    HILL_SHARE = 5,
    LEAST_HILL_CELLS = 6,
    MOST_HILL_CELLS = 50,
    LEAST_SAMPLED_ROWS = 40,
    ROWS_PER_SAMPLED_ROW = 4096,
    IMAGE_COLUMNS = 16,
    BORDER_COLUMNS = 4,
    TAILS_AT_ONCE = 1024
};

typedef struct {
    size_t cells; /* that are not missing */
    double bulk;  /* the reach of all but more cells than could be wild; 0 if nearly constant */
    double
        beyond_gap; /* the outer side of the outermost gap that the sample leaves room for, or 0 */
    double tail_start; /* lies inside any such gap, by enough cells to show the tail's index */
    double reach;      /* of all the cells */
    double least;      /* the tame cells are taken to reach at least this far */
    double code;       /* the distance of a code such as 9999 at either end; else infinite */
    double limit;      /* beyond which a cell is wild */
} column_view;

typedef struct {
    const esf_matrix *matrix;
    const esf_context *context;
    column_view *views;
    esf_column_yardstick *yardsticks;
    double common_bulk; /* that of the wider columns */
} wild_search;

/* Writes the `count` largest distances from the centre, largest first. */
static void farthest_first(const esf_sorted_cells *sorted, double centre, size_t count,
                           double *distances) {
    for (size_t rank = 0, low = 0, high = sorted->count - 1; rank < count; rank++) {
        const double below = esf_half_distance(sorted->values[low], centre);
        const double above = esf_half_distance(sorted->values[high], centre);
        distances[rank] = below > above ? below : above;
        low += below > above;
        high -= below <= above;
    }
}

/* What surveys, loggers and rasters write for "no value", with either sign: nines from 99 up, with
 * up to two decimals; 777, 8888 and their like; or the end of an integer type. */
static bool is_code(double number) {
    const double size = fabs(number), hundredths = nearbyint(size * 100), rounding = 0.25;
    static const double ends[] = {INT16_MAX, INT16_MAX + 1.0, UINT16_MAX,
                                  INT32_MAX, INT32_MAX + 1.0, UINT32_MAX};
    for (size_t i = 0; i < ESF_COUNT_OF(ends); i++)
        if (size == ends[i])
            return true;
    if (size < 99 || size >= ESF_EXACT_WHOLE_NUMBERS || fabs(size * 100 - hundredths) > rounding)
        return false;
    uint64_t digits = size == floor(size) ? (uint64_t)size : (uint64_t)hundredths;
    if (size != floor(size) && digits % 10 == 0)
        digits /= 10;
    const uint64_t digit = digits % 10;
    while (digits > 0 && digits % 10 == digit)
        digits /= 10;
    return digits == 0 && digit >= 7;
}

/* Such a code marks missing cells, which may be more than a few: up to a third. */
static void drop_codes(esf_sorted_cells *sorted, double code) {
    size_t first = 0, end = sorted->count;
    while (first < end && sorted->values[first] == code)
        first++;
    while (end > first && sorted->values[end - 1] == code)
        end--;
    if (3 * (end - first) >= 2 * sorted->count) {
        sorted->count = end - first;
        memmove(sorted->values, sorted->values + first, sorted->count * sizeof(double));
    }
}

static void view_column(const wild_search *search, size_t j, const esf_column_statistics *extents,
                        const esf_row_sample *sample) {
    esf_sorted_cells sorted;
    esf_sort_sampled_cells(search->matrix, j, sample, &sorted);
    const double low_code = is_code(extents->low) ? extents->low : -INFINITY;
    const double high_code = is_code(extents->high) ? extents->high : INFINITY;
    const bool enough = sorted.count >= LEAST_CELLS;
    drop_codes(&sorted, low_code);
    drop_codes(&sorted, high_code);
    const size_t n = sorted.count, cells = search->matrix->rows - extents->missing;
    search->yardsticks[j].far = INFINITY;
    if (!enough || cells < LEAST_CELLS)
        return;
    const double centre = sorted.values[n / 2];
    /* Well above the number of wild cells that chance may bring into the sample. */
    const size_t spare = esf_clamp(n / MOST_SHARE, 1, 3 + n / 20);
    /* The column's farthest cell, then the sample's. A gap in the column is one among these too. */
    double distances[ESF_MOST_SAMPLED_ROWS / 2 + 2];
    distances[0] =
        fmax(esf_half_distance(extents->low, centre), esf_half_distance(extents->high, centre));
    farthest_first(&sorted, centre, n / 2 + 1, distances + 1);
    column_view *view = &search->views[j];
    *view = (column_view){
        .cells = cells,
        .bulk = distances[spare + 1],
        .reach = distances[0],
        .code = fmin(esf_half_distance(low_code, centre), esf_half_distance(high_code, centre))};
    size_t innermost = 0;
    for (size_t rank = 0; rank <= spare; rank++) {
        if (distances[rank] > 0 && distances[rank] / LEAST_GAP >= distances[rank + 1]) {
            view->beyond_gap = fmax(view->beyond_gap, distances[rank]);
            innermost = rank;
        }
    }
    view->tail_start =
        distances[1 + esf_min(innermost + 2 + n * 3 * MOST_HILL_CELLS / cells, n / 2)];
    search->yardsticks[j] =
        (esf_column_yardstick){centre, view->bulk > 0 ? LEAST_GAP * view->bulk : INFINITY};
}

/* In an image, a pixel that is seldom bright is judged by the range of the others. */
static void find_common_bulk(wild_search *search, double *bulks) {
    const size_t d = search->matrix->columns;
    for (size_t j = 0; j < d; j++)
        bulks[j] = search->views[j].bulk;
    esf_sort_numbers(bulks, d);
    const double common = search->common_bulk = bulks[d - 1 - d / 4];
    size_t border = 0;
    for (const column_view *view = search->views; view < search->views + d; view++)
        border += view->reach / LEAST_GAP > view->bulk && view->reach / LEAST_GAP <= common;
    const bool image =
        d >= IMAGE_COLUMNS && border >= BORDER_COLUMNS && bulks[d - 1] / LEAST_GAP <= common;
    for (size_t j = 0; image && j < d; j++)
        search->views[j].least = common;
}

/* The highest bin below this one that has cells, or SIZE_MAX. */
static size_t bin_below(const esf_tail *tail, size_t bin) {
    while (bin-- > 0 && tail->count[bin] == 0)
        ;
    return bin;
}

/* The logarithm of the widest gap that chance explains between `beyond` cells and the bins below
 * this one. Hill's estimate stops at another gap, which parts classes. */
static double widest_chance_gap(const esf_tail *tail, size_t bin, size_t beyond,
                                const column_view *view) {
    /* Once in exp(6.5), or 700, times; with a margin for the error of an index from few cells, and
     * more for heavy tails, in which a wild cell does less harm than a false alarm. */
    const double significance = 6.5, margin = 25, caution = 6, light_index = 0.3,
                 unknown_index = 0.6;
    const size_t wanted = esf_clamp(view->cells / HILL_SHARE, LEAST_HILL_CELLS, MOST_HILL_CELLS);
    size_t taken = 0;
    double logs = 0, base = 0;
    for (bin = bin_below(tail, bin); bin != SIZE_MAX && taken < wanted;
         bin = bin_below(tail, bin)) {
        if (taken >= LEAST_HILL_CELLS && base / LEAST_GAP >= tail->farthest[bin])
            break;
        base = tail->nearest[bin];
        logs += (double)tail->count[bin] * esf_log(base / 2 + tail->farthest[bin] / 2);
        taken += tail->count[bin];
    }
    double index = taken > 1 ? (logs - (double)taken * esf_log(base)) / (double)(taken - 1) : 0;
    if (taken < LEAST_HILL_CELLS && view->bulk == 0)
        index = fmax(index, unknown_index);
    const double widest = index *
                          (significance + caution * fmin(fmax(index - light_index, 0), 1) +
                           margin / (double)esf_max(taken, LEAST_HILL_CELLS)) /
                          (double)esf_clamp(beyond, 1, 1 + taken / HILL_SHARE);
    return wanted < MOST_HILL_CELLS ? fmin(widest, esf_log(CERTAIN_GAP)) : widest;
}

typedef struct {
    double inner, outer; /* the distances on its two sides; `outer` is 0 if there is no gap */
} gap;

/* The innermost gap beyond `past` that sets a few cells apart, or one in `share`. */
static gap find_gap(const wild_search *search, const esf_tail *tail, double past, size_t share) {
    const column_view *view = &search->views[tail->column];
    const size_t few =
        esf_max(view->cells / share, esf_clamp(view->cells / MOST_SHARE, 1, FEW_CELLS));
    const double least_gap = view->cells < MOST_SHARE
                                 ? CERTAIN_GAP
                                 : LEAST_GAP * (1 + SHORT_COLUMN / (double)view->cells);
    gap found = {0};
    size_t beyond = 0, codes = 0;
    for (size_t bin = bin_below(tail, ESF_TAIL_BINS); bin != SIZE_MAX; bin = bin_below(tail, bin)) {
        beyond += tail->count[bin];
        const double outer = tail->nearest[bin];
        codes += outer >= view->code && outer == tail->farthest[bin] ? tail->count[bin] : 0;
        if (beyond - codes > few || outer <= past)
            break;
        const size_t next = bin_below(tail, bin);
        const double inner =
            fmax(next == SIZE_MAX ? fmax(view->bulk, view->tail_start) : tail->farthest[next],
                 view->least);
        /* Beside a constant, rare values are the column's whole message, unless they are too few
         * for a class and tower over the other columns. */
        const double yardstick = inner > 0                      ? inner
                                 : beyond < ESF_LEAST_FAR_CLASS ? search->common_bulk
                                                                : 0;
        if (yardstick > 0 && outer / least_gap >= yardstick &&
            (beyond == codes ||
             esf_log(outer) - esf_log(yardstick) > widest_chance_gap(tail, bin, beyond, view)))
            found = (gap){yardstick, outer};
    }
    return found;
}

static void set_limit(column_view *view, gap found) {
    if (found.outer > 0)
        view->limit = fmin(FRESH_GAP * found.inner, found.inner / 2 + found.outer / 2);
}

/* The first half of `tails` names the columns. Those with a gap are measured again from there on,
 * for a sample of the rows beyond it. */
static esf_status judge_tails(const wild_search *search, esf_tail *tails, size_t count) {
    ESF_TRY(esf_measure_tails(search->matrix, search->context, tails, count));
    esf_tail *beyond = tails + count;
    size_t gaps = 0;
    for (const esf_tail *tail = tails; tail < tails + count; tail++) {
        gap found = find_gap(search, tail, 0, FEW_SHARE);
        if (found.outer == 0 &&
            esf_range_shows_unit(tail->centre, search->views[tail->column].bulk))
            found = find_gap(search, tail, 0, MOST_SHARE);
        if (found.outer > 0)
            beyond[gaps++] = (esf_tail){tail->column, tail->centre, .start = found.inner};
    }
    ESF_TRY(esf_measure_tails(search->matrix, search->context, beyond, gaps));
    for (const esf_tail *far = beyond, *tail = tails; far < beyond + gaps; far++) {
        while (tail->column != far->column)
            tail++;
        const bool slipped = esf_tail_is_in_another_unit(search->matrix, far, far->start);
        const double classes =
            slipped ? 0
                    : esf_reach_of_far_classes(search->matrix, search->yardsticks, far, far->start);
        set_limit(&search->views[far->column], slipped
                                                   ? find_gap(search, tail, far->start, MOST_SHARE)
                                                   : find_gap(search, tail, classes, FEW_SHARE));
    }
    return ESF_OK;
}

static esf_tail tail_of(const wild_search *search, size_t j) {
    const column_view *view = &search->views[j];
    /* Where half the cells or more are equal, the bins must still start near the others. */
    const double below_bulk = 0x1p-8, below_reach = 0x1p-28;
    double start = (view->bulk > 0 ? view->bulk : search->common_bulk) * below_bulk;
    if (view->bulk == 0 && (start == 0 || start > view->reach * below_reach))
        start = view->reach * below_reach;
    return (esf_tail){j, search->yardsticks[j].centre,
                      .start = fmax(view->tail_start, fmax(start, DBL_TRUE_MIN))};
}

static esf_status find_limits(wild_search *search, const esf_column_statistics *columns,
                              esf_arena *arena) {
    const size_t d = search->matrix->columns;
    search->views = ESF_NEW(arena, column_view, d, 1);
    search->yardsticks = ESF_NEW(arena, esf_column_yardstick, d, 1);
    double *bulks = ESF_NEW(arena, double, d, 1);
    esf_tail *tails = NULL;
    ESF_TRY(esf_arena_status(arena));
    esf_row_sample sample;
    esf_sample_matrix(search->matrix,
                      esf_clamp(search->matrix->rows / ROWS_PER_SAMPLED_ROW, LEAST_SAMPLED_ROWS,
                                ESF_MOST_SAMPLED_ROWS),
                      &sample);
    for (size_t j = 0; j < d; j++)
        view_column(search, j, &columns[j], &sample);
    find_common_bulk(search, bulks);
    for (size_t j = 0, count = 0; j < d; j++) {
        column_view *view = &search->views[j];
        const double reach = fmax(view->reach, view->bulk > 0 ? view->least : search->common_bulk);
        view->limit = view->cells > 0 && reach > 0 ? FRESH_GAP * reach : INFINITY;
        if (view->beyond_gap / LEAST_GAP > view->least) {
            tails = tails ? tails : ESF_NEW(arena, esf_tail, esf_min(d, TAILS_AT_ONCE), 2);
            ESF_TRY(esf_arena_status(arena));
            tails[count++] = tail_of(search, j);
        }
        if (count == TAILS_AT_ONCE || (count > 0 && j + 1 == d)) {
            ESF_TRY(judge_tails(search, tails, count));
            count = 0;
        }
    }
    return ESF_OK;
}

esf_status esf_find_tame_ranges(const esf_matrix *matrix, const esf_column_statistics *columns,
                                const esf_context *context, double *low, double *high) {
    esf_arena arena = {0};
    wild_search search = {.matrix = matrix, .context = context};
    const esf_status status = find_limits(&search, columns, &arena);
    for (size_t j = 0; status == ESF_OK && j < matrix->columns; j++) {
        low[j] = fmax(search.yardsticks[j].centre - 2 * search.views[j].limit, -DBL_MAX);
        high[j] = fmin(search.yardsticks[j].centre + 2 * search.views[j].limit, DBL_MAX);
    }
    esf_arena_free(&arena);
    return status;
}

static esf_status blank_wild_numbers(double *values, size_t count, const esf_context *context,
                                     size_t *blanked) {
    const esf_matrix matrix = {.base = (const char *)values,
                               .rows = count,
                               .columns = 1,
                               .row_bytes = sizeof *values,
                               .column_at = (size_t[]){0},
                               .packed = true};
    esf_column_statistics extents;
    double low = 0, high = 0;
    ESF_TRY(esf_measure_extents(&matrix, context, &extents));
    ESF_TRY(esf_find_tame_ranges(&matrix, &extents, context, &low, &high));
    for (size_t i = 0; i < count; i++) {
        if (values[i] < low || values[i] > high) {
            values[i] = NAN;
            ++*blanked;
        }
    }
    return ESF_OK;
}

esf_status esf_blank_wild_numbers(double *values, size_t count, size_t *blanked) {
    *blanked = 0;
    esf_call call;
    ESF_TRY(esf_call_begin(&call, &(esf_context){.threads = 1}));
    return esf_call_end(&call, blank_wild_numbers(values, count, &call.context, blanked));
}
