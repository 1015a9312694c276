/* Numbers that name columns lie along an axis, so they are in order, and they are unlike the
 * numbers below them. A row of data may be either by chance, but is seldom both. */
#include "core/io/text/numeric_names.h"

#include <math.h>

enum {
    FIRST_YEAR = 1800,
    LAST_YEAR = 2200,
    /* A row of data is seldom in order over so many columns, and by chance never over that many. */
    SUSPECT_STEPS = 5,
    CONVINCING_STEPS = 8,
    TELLING_ROWS = 8 /* show the range of a column */
};

/* A row's numbers. */
typedef struct {
    size_t count;
    double start, step;
    bool ordered; /* strictly, up or down */
    bool even;    /* whole, and rising in equal steps */
    bool smooth;  /* in order, and no step is far from the first */
    bool years;
} series;

static series series_of(const esf_sample_row *row) {
    series found = {.ordered = true, .even = true, .smooth = true, .years = true};
    double last = 0;
    for (const esf_sample_cell *cell = row->cells; cell < row->cells + row->record.count; cell++) {
        if (cell->kind != ESF_NUMBER)
            continue;
        const double step = cell->number - last;
        if (found.count == 0)
            found.start = cell->number;
        if (found.count == 1)
            found.step = step;
        if (found.count++ > 0) {
            found.ordered &= step * found.step > 0;
            found.even &= step == found.step && step > 0;
            found.smooth &= step / found.step > 0.5 && step / found.step < 2;
            found.years &= step != 0;
        }
        found.even &= cell->whole;
        found.years &= cell->whole && cell->number >= FIRST_YEAR && cell->number <= LAST_YEAR;
        last = cell->number;
    }
    return found;
}

/* How a row stands to the rows below it. */
typedef struct {
    bool alone_whole;  /* most of its numbers are whole, above columns that have no whole number */
    bool far;          /* most lie further from their column than that is wide */
    bool names_others; /* it has a word above numbers */
    size_t rows, ordered_rows, rows_of_years;
} contrast;

static contrast contrast_with_rows_below(const esf_survey *s, size_t index) {
    const esf_sample_row *row = &s->rows[index], *end = s->rows + s->sample->count;
    contrast found = {.rows = (size_t)(end - row) - 1};
    size_t alone_whole = 0, far = 0;
    for (size_t j = 0; j < s->columns; j++) {
        double low = INFINITY, high = -INFINITY;
        bool whole_below = false, words_below = false;
        for (const esf_sample_row *below = row + 1; below < end; below++) {
            if (!esf_row_fits(below, s->columns))
                continue;
            whole_below |= below->cells[j].whole;
            words_below |= below->cells[j].kind == ESF_WORD;
            low = fmin(low, below->cells[j].number);
            high = fmax(high, below->cells[j].number);
        }
        const esf_sample_cell *cell = &row->cells[j];
        alone_whole += cell->whole && !whole_below;
        far += low <= high && (cell->number < 2 * low - high || cell->number > 2 * high - low);
        found.names_others |= cell->kind == ESF_WORD && low <= high && !words_below;
    }
    found.alone_whole = 2 * alone_whole > row->numbers;
    found.far = 2 * far > row->numbers;
    for (const esf_sample_row *below = row + 1; below < end; below++) {
        const series other = series_of(below);
        found.ordered_rows += other.ordered && other.count > 1;
        found.rows_of_years += other.years && other.count > 0;
    }
    return found;
}

static esf_naming judge_even(series found, series next, contrast below) {
    const bool from_zero = found.start == 0 && found.step == 1,
               is_long = found.count >= SUSPECT_STEPS;
    if (!from_zero && !is_long)
        return ESF_NOT_NAMES;
    if (below.alone_whole)
        return ESF_NAMES;
    if (found.count == 2 || (next.even && next.count == found.count))
        return ESF_NOT_NAMES;
    return (from_zero && is_long) || found.count >= CONVINCING_STEPS ? ESF_NAMES : ESF_MAYBE_NAMES;
}

static esf_naming judge_years(series found, contrast below) {
    if (below.alone_whole || below.names_others)
        return ESF_NAMES;
    if (below.rows_of_years > 0 && !found.even)
        return ESF_NOT_NAMES;
    if (found.count == 2)
        return below.far && below.rows >= TELLING_ROWS ? ESF_NAMES : ESF_NOT_NAMES;
    if (2 * below.rows_of_years > below.rows)
        return ESF_NOT_NAMES;
    return below.far || fabs(found.step) == 1 || found.even ? ESF_NAMES
           : found.ordered                                  ? ESF_MAYBE_NAMES
                                                            : ESF_NOT_NAMES;
}

static esf_naming judge_axis(series found, contrast below) {
    if (!found.ordered || found.count < 3)
        return ESF_NOT_NAMES;
    const bool is_long = found.count >= SUSPECT_STEPS, convincing = found.count >= CONVINCING_STEPS;
    /* Columns of ever larger units put every row in order. */
    const bool alone_ordered = 2 * below.ordered_rows < below.rows;
    if (below.names_others && is_long && (alone_ordered || below.far))
        return ESF_NAMES;
    if (below.rows < TELLING_ROWS)
        return ESF_NOT_NAMES;
    if (below.far || below.alone_whole)
        return (is_long && alone_ordered) || (convincing && found.smooth) ? ESF_NAMES
               : below.far || is_long                                     ? ESF_MAYBE_NAMES
                                                                          : ESF_NOT_NAMES;
    if (!convincing || below.ordered_rows > 0)
        return ESF_NOT_NAMES;
    return found.smooth ? ESF_NAMES : ESF_MAYBE_NAMES;
}

esf_naming esf_judge_numbers_as_names(const esf_survey *s, size_t index) {
    const esf_sample_row *row = &s->rows[index], *next = row + 1;
    if (index + 1 >= s->sample->count || !esf_row_fits(row, s->columns) ||
        !esf_row_fits(next, s->columns))
        return ESF_NOT_NAMES;
    const series found = series_of(row);
    const bool from_zero = found.count > 0 && found.even && found.start == 0 && found.step <= 1;
    if (from_zero && !row->cells[0].first && next->cells[0].whole)
        return ESF_NAMES;
    if (found.count < 2 || !(found.ordered || found.years) ||
        (found.count == 2 && s->sample->separator == ESF_BLANKS))
        return ESF_NOT_NAMES;
    const contrast below = contrast_with_rows_below(s, index);
    if (found.years)
        return judge_years(found, below);
    const esf_naming as_even =
        found.even ? judge_even(found, series_of(next), below) : ESF_NOT_NAMES;
    const esf_naming as_axis = judge_axis(found, below);
    return as_even > as_axis ? as_even : as_axis;
}
