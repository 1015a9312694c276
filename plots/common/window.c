/* The part of a plane that the main picture shows. */
#include "core/base/numbers.h"
#include "core/base/sort.h"
#include "plots/charts.h"
#include "plots/common/plane.h"

#include <math.h>

enum {
    EDGE_PIXELS = 7,
    ROWS_FOR_A_FAR_ONE = 15,
    FEW_FAR_ROWS = 4
};

static const double FAR_SHARE = 0.02; /* of the rows, at each end, may be left out */
static const double NEAR = 0.6;       /* of the others' span: a row within that is never far */
static const double MARGIN = 0.05;
static const double LEAST_PARALLEL = 0.2; /* of the equator's length, so that the poles are drawn */

void plot_bulk_range(double *numbers, size_t count, double *low, double *high) {
    esf_sort_numbers(numbers, count);
    const size_t few = esf_max((size_t)(FAR_SHARE * (double)count),
                               esf_min(count / ROWS_FOR_A_FAR_ONE, FEW_FAR_ROWS));
    size_t first = few, last = count - 1 - few;
    const double reach =
        numbers[last] > numbers[first] ? NEAR * (numbers[last] - numbers[first]) : INFINITY;
    while (first > 0 && numbers[few] - numbers[first - 1] <= reach)
        first--;
    while (last + 1 < count && numbers[last + 1] - numbers[count - 1 - few] <= reach)
        last++;
    *low = numbers[first];
    *high = numbers[last];
}

/* How long a unit across is, in units up; 0 if they cannot be compared. */
static double unit_ratio(const plot_plane *plane, double middle_y) {
    if (plane->kind == PLOT_GEOGRAPHY)
        return fmax(esf_cos(middle_y * M_PI / 180), LEAST_PARALLEL);
    return plane->kind != PLOT_EMBEDDING && plane->stretch[0] == plane->stretch[1];
}

bool plot_window_fit(plot_report *report, const plot_plane *plane, size_t rows,
                     plot_window *window) {
    double *numbers = PLOT_NEW(report, double, rows, 1);
    double middle[2], span[2];
    for (size_t axis = 0; axis < 2; axis++) {
        size_t count = 0;
        for (size_t i = 0; numbers && i < rows; i++)
            if (isfinite(plane->places[i][0] + plane->places[i][1]))
                numbers[count++] = plane->places[i][axis];
        if (count == 0)
            return false;
        double low, high;
        plot_bulk_range(numbers, count, &low, &high);
        if (plane->kind == PLOT_PILES && axis == 1) {
            high = numbers[count - 1];
            low = -high / 8; /* room for the spheres */
        }
        middle[axis] = low / 2 + high / 2;
        span[axis] = (1 + 2 * MARGIN) * (high - low);
    }
    const double shape = unit_ratio(plane, middle[1]) * window->pixels[1] / window->pixels[0];
    if (shape > 0) {
        span[0] = fmax(span[0], span[1] / shape);
        span[1] = span[0] * shape;
    }
    for (size_t axis = 0; axis < 2; axis++) {
        const double reach = span[axis] > 0 ? span[axis] / 2 : fmax(fabs(middle[axis]) / 10, 1);
        window->low[axis] = middle[axis] - reach;
        window->high[axis] = middle[axis] + reach;
    }
    return true;
}

bool plot_window_confine(const plot_window *window, double place[2]) {
    bool moved = false;
    for (size_t axis = 0; axis < 2; axis++) {
        const double edge = EDGE_PIXELS / plot_pixels_a_unit(window, axis);
        const bool below = place[axis]<window->low[axis], above = place[axis]> window->high[axis];
        if (below || above)
            place[axis] = below ? window->low[axis] + edge : window->high[axis] - edge;
        moved |= below || above;
    }
    return moved;
}
