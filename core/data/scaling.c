#include "core/data/scaling.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "core/data/weights.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const char *const scale_names[] = {"auto", "none", "standard", "minmax", "unit"};

const char *esf_scale_name(esf_scale scale) {
    return (size_t)scale < ESF_COUNT_OF(scale_names) ? scale_names[scale] : "unknown";
}

esf_status esf_scale_from_name(const char *name, esf_scale *scale) {
    ESF_REQUIRE(name, scale);
    for (size_t i = 0; i < ESF_COUNT_OF(scale_names); i++) {
        if (strcmp(name, scale_names[i]) == 0) {
            *scale = (esf_scale)i;
            return ESF_OK;
        }
    }
    return ESF_FAIL(ESF_ERROR_ARGUMENT,
                    "unknown scaling '%s': choose auto, none, standard, minmax or unit", name);
}

/* Clusters strung along one axis make that axis several times longer than the others, while a
 * change of unit usually brings a factor of ten or more. */
enum {
    SIMILAR_RANGE = 8,
    SIMILAR_BULK = 5,
    MANY_COLUMNS = 32,
    NEAR_WIDEST = 4,
    CENTRE_SAMPLE_ROWS = 40,
    FAR_FROM_BULK = 1024, /* half ranges; centred there, the bulk would lose ten bits */
    TAIL_SHARE = 20       /* the bulk of a column is all but a twentieth at each end */
};

typedef struct {
    double least, most;
} span;

static const span no_span = {INFINITY, 0};

static void widen(span *sizes, double size) {
    if (size > 0)
        *sizes = (span){fmin(sizes->least, size), fmax(sizes->most, size)};
}

static bool within(span sizes, double ratio) {
    return sizes.most / ratio <= sizes.least;
}

/* Outliers move neither figure. The range is 0 if the column is nearly constant. */
typedef struct {
    double median, half_range;
} column_bulk;

static column_bulk measure_bulk(const esf_matrix *matrix, size_t column,
                                const esf_row_sample *sample) {
    double values[ESF_MOST_SAMPLED_ROWS];
    size_t present = 0;
    for (size_t i = 0; i < sample->count; i++) {
        values[present] = esf_matrix_cell(matrix, sample->rows[i], column);
        if (!isnan(values[present]))
            present++;
    }
    if (present == 0)
        return (column_bulk){0};
    esf_sort_numbers(values, present);
    const size_t tail = present / TAIL_SHARE;
    return (column_bulk){values[present / 2], values[present - 1 - tail] / 2 - values[tail] / 2};
}

/* Whether the columns agree once outliers, or narrow and nearly constant columns, are set aside. */
static bool bulks_agree(const esf_matrix *matrix, const esf_column_statistics *columns,
                        double widest) {
    esf_row_sample sample;
    esf_sample_matrix(matrix, ESF_MOST_SAMPLED_ROWS, &sample);
    span bulks = no_span, ranges = {widest, widest};
    double widest_without_bulk = 0;
    for (size_t j = 0; j < matrix->columns; j++) {
        const double bulk = measure_bulk(matrix, j, &sample).half_range;
        const double range = esf_half_range(&columns[j]);
        widen(&bulks, bulk);
        if (bulk > 0)
            widen(&ranges, range);
        else
            widest_without_bulk = fmax(widest_without_bulk, range);
        if (!within(bulks, SIMILAR_BULK) && !within(ranges, SIMILAR_RANGE))
            return false;
    }
    return within(ranges, SIMILAR_RANGE) || widest_without_bulk / SIMILAR_RANGE <= bulks.most;
}

static bool many_reach_widest(const esf_column_statistics *columns, size_t count, double widest) {
    size_t reaching = 0;
    for (size_t j = 0; j < count; j++)
        reaching += esf_half_range(&columns[j]) >= widest / NEAR_WIDEST;
    return reaching >= MANY_COLUMNS && reaching >= count / 3;
}

esf_scale esf_choose_scale(const esf_matrix *matrix, const esf_column_statistics *columns,
                           const char **reason) {
    span ranges = no_span;
    for (size_t j = 0; j < matrix->columns; j++)
        widen(&ranges, esf_half_range(&columns[j]));
    if (within(ranges, SIMILAR_RANGE)) {
        *reason = "the columns have similar ranges";
    } else if (many_reach_widest(columns, matrix->columns, ranges.most)) {
        *reason = "many columns share one range, as in images and spectra";
    } else if (bulks_agree(matrix, columns, ranges.most)) {
        *reason = "the columns have similar ranges, but for a few rare values";
    } else {
        *reason = "the columns' ranges differ widely, as with mixed units";
        return ESF_SCALE_STANDARD;
    }
    return ESF_SCALE_NONE;
}

/* Such codes are 1e20, 9.97e36 or the largest float, and tower over all else in their column. */
double esf_find_fill_value(const esf_matrix *matrix, size_t column,
                           const esf_column_statistics *extents) {
    const double least_fill = 1e20, least_ratio = 1e15;
    const double extreme = -extents->low > extents->high ? extents->low : extents->high;
    if (extents->low >= extents->high || fabs(extreme) < least_fill)
        return 0;
    esf_row_sample sample;
    esf_sample_matrix(matrix, ESF_MOST_SAMPLED_ROWS, &sample);
    span others = no_span;
    for (size_t i = 0; i < sample.count; i++) {
        const double cell = esf_matrix_cell(matrix, sample.rows[i], column);
        if (cell != extreme)
            widen(&others, fabs(cell));
    }
    return others.least < others.most && others.most < fabs(extreme) / least_ratio ? extreme : 0;
}

bool esf_scale_needs_moments(esf_scale scale) {
    return scale == ESF_SCALE_NONE || scale == ESF_SCALE_STANDARD;
}

/* The mean, rounded to a power of two well below the deviation. Subtracting so round a number is
 * exact for whole numbers and for floats far from zero, so their distances stay exact. */
static double round_centre(const esf_column_statistics *column) {
    const double steps_per_deviation = 16;
    const double per_step = esf_normalising_factor(column->deviation / steps_per_deviation);
    return column->deviation > 0 ? round(column->mean * per_step) / per_step + 0.0 : column->mean;
}

/* A wild value, such as a code for "unknown", can drag the mean so far that the others would all
 * round to a few floats. */
static double choose_centre(const esf_column_statistics *column, column_bulk bulk) {
    const bool dragged =
        bulk.half_range > 0 && fabs(column->mean - bulk.median) / FAR_FROM_BULK > bulk.half_range;
    return dragged ? bulk.median + 0.0 : round_centre(column);
}

static double reciprocal(double size) {
    return size > 0 ? 1 / fmax(size, DBL_MIN) : 1;
}

double esf_fit_scale(esf_scale scale, const esf_matrix *matrix,
                     const esf_column_statistics *columns, double *offset, double *factor) {
    const size_t count = matrix->columns;
    esf_row_sample sample;
    esf_sample_matrix(matrix, CENTRE_SAMPLE_ROWS, &sample);
    double widest = 0;
    for (size_t j = 0; scale == ESF_SCALE_NONE && j < count; j++)
        widest = fmax(widest, columns[j].deviation);
    const double common_factor = esf_normalising_factor(widest);
    for (size_t j = 0; j < count; j++) {
        const esf_column_statistics *column = &columns[j];
        offset[j] = 0;
        factor[j] = common_factor;
        if (scale == ESF_SCALE_NONE) {
            offset[j] = choose_centre(column, measure_bulk(matrix, j, &sample));
        } else if (scale == ESF_SCALE_STANDARD) {
            offset[j] = column->mean;
            factor[j] = reciprocal(column->deviation);
        } else if (scale == ESF_SCALE_MINMAX && column->low <= column->high) {
            offset[j] = column->low;
            factor[j] = reciprocal(column->high - column->low);
        }
    }
    return 1 / common_factor;
}
