/* Far cells are a class if several of them lie close together without being one repeated number,
 * which would be a code such as 9999. Cells in the wrong unit lie together too, but are spread as
 * much more widely as they are farther. So a class is either not much wider than the rest of its
 * column, or its rows are far in a second column as well. Groups are found by single linkage on the
 * line. Neither is a class if a power of ten lays the far cells over the tame ones.
 */
#include "core/data/far_classes.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_DISTINCT = 3,
    CLEAR_OF_ZERO = 3, /* the centre's size, in the half distances that the tame cells reach */
    WIDEST = 4,        /* a class's width, in half widths of the tame cells */
    APART = 4 /* a class is this many times as far from other cells as the tame ones are wide */
};

typedef struct {
    double value;
    size_t second_column; /* in which the row is far too, or SIZE_MAX */
    double second_value;
} far_cell;

static far_cell describe(const esf_matrix *matrix, const esf_column_yardstick *yardsticks,
                         size_t row, size_t column) {
    const double value = esf_matrix_cell(matrix, row, column);
    for (size_t j = 0; j < matrix->columns; j++) {
        const double other = esf_matrix_cell(matrix, row, j);
        if (j != column && esf_half_distance(other, yardsticks[j].centre) > yardsticks[j].far)
            return (far_cell){value, j, other};
    }
    return (far_cell){value, SIZE_MAX, 0};
}

static int compare_values(const void *a, const void *b) {
    const far_cell *left = a, *right = b;
    if (left->value != right->value)
        return left->value > right->value ? 1 : -1;
    return (left->second_value > right->second_value) - (left->second_value < right->second_value);
}

static int compare_second_columns(const void *a, const void *b) {
    const far_cell *left = a, *right = b;
    if (left->second_column != right->second_column)
        return left->second_column > right->second_column ? 1 : -1;
    return compare_values(a, b);
}

typedef bool link_test(const far_cell *a, const far_cell *b, double centre, double tame);

static bool lie_near(const far_cell *a, const far_cell *b, double centre, double tame) {
    (void)centre;
    return esf_half_distance(a->value, b->value) / APART <= 2 * tame;
}

static bool are_far_alike(const far_cell *a, const far_cell *b, double centre, double tame) {
    (void)tame;
    return a->second_column != SIZE_MAX && a->second_column == b->second_column &&
           esf_half_distance(a->value, b->value) <= esf_half_distance(a->value, centre) / APART &&
           esf_half_distance(a->second_value, b->second_value) <= fabs(a->second_value) / APART;
}

static double reach_of_groups(const far_cell *cells, size_t count, link_test *linked, double centre,
                              double tame, double widest, size_t least_rows) {
    double reach = 0;
    for (size_t first = 0, end; first < count; first = end) {
        size_t distinct = 1;
        for (end = first + 1; end < count && linked(&cells[end - 1], &cells[end], centre, tame);
             end++)
            distinct += compare_values(&cells[end - 1], &cells[end]) != 0;
        const double low = cells[first].value, high = cells[end - 1].value;
        if (end - first >= least_rows && distinct >= LEAST_DISTINCT &&
            esf_half_distance(low, high) <= widest)
            reach =
                fmax(reach, fmax(esf_half_distance(low, centre), esf_half_distance(high, centre)));
    }
    return reach;
}

bool esf_range_shows_unit(double centre, double tame) {
    return tame > 0 && fabs(centre) / CLEAR_OF_ZERO > tame;
}

bool esf_tail_is_in_another_unit(const esf_matrix *matrix, const esf_tail *tail, double tame) {
    if (tail->sampled < LEAST_DISTINCT || !esf_range_shows_unit(tail->centre, tame))
        return false;
    /* In multiples of the centre. A short column's next cell may lie a little beyond the others. */
    const double reach = 2 * tame / fabs(tail->centre), slack = 1.25, least_spread = 0.25;
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < tail->sampled; i++) {
        const double cell = esf_matrix_cell(matrix, tail->rows[i], tail->column) / tail->centre;
        low = fmin(low, cell);
        high = fmax(high, cell);
    }
    double power = 10;
    while (high / power > 1 + slack * reach)
        power *= 10;
    /* A class as narrow as the tame cells would shrink to a point among them. */
    return low / power >= 1 - slack * reach && (high - low) / power >= least_spread * reach;
}

double esf_reach_of_far_classes(const esf_matrix *matrix, const esf_column_yardstick *yardsticks,
                                const esf_tail *tail, double tame) {
    const size_t count = tail->sampled;
    if (count < LEAST_DISTINCT)
        return 0;
    far_cell cells[ESF_TAIL_SLOTS];
    for (size_t i = 0; i < count; i++)
        cells[i] = describe(matrix, yardsticks, tail->rows[i], tail->column);
    qsort(cells, count, sizeof *cells, compare_second_columns);
    const double broad =
        reach_of_groups(cells, count, are_far_alike, tail->centre, tame, INFINITY, LEAST_DISTINCT);
    for (size_t i = 0; i < count; i++)
        cells[i].second_value = 0;
    qsort(cells, count, sizeof *cells, compare_values);
    return fmax(broad, reach_of_groups(cells, count, lie_near, tail->centre, tame, WIDEST * tame,
                                       ESF_LEAST_FAR_CLASS));
}
