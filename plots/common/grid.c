#include "plots/grid.h"

#include "core/base/numbers.h"

#include <math.h>

plot_chart *plot_add_grid(plot_report *report, const plot_chart_spec *spec, const plot_grid *grid) {
    plot_chart_spec with_script = *spec;
    with_script.script = "grid";
    plot_chart *chart = plot_add_chart(report, &with_script);
    plot_texts(chart, "row_names", grid->row_names, grid->rows);
    plot_texts(chart, "column_names", grid->column_names, grid->columns);
    plot_text(chart, "row_label", grid->row_label);
    plot_text(chart, "column_label", grid->column_label);
    plot_text(chart, "shade_label", grid->shade_label);
    plot_number(chart, "low", grid->low);
    plot_number(chart, "high", grid->high);
    plot_number(chart, "decimals", (double)grid->decimals);
    double largest = 0;
    plot_data(chart, "shades");
    for (size_t row = 0; row < grid->rows; row++)
        plot_row(chart, grid->shades + row * grid->columns, grid->columns);
    plot_data(chart, "numbers");
    for (size_t row = 0; grid->numbers && row < grid->rows; row++)
        for (size_t column = 0; column < grid->columns; column++) {
            const size_t cell = row * grid->columns + column;
            if (isnan(grid->numbers[cell]))
                continue;
            largest = fmax(largest, fabs(grid->numbers[cell]));
            PLOT_ROW(chart, (double)column, (double)row, grid->shades[cell], grid->numbers[cell]);
        }
    plot_number(chart, "largest_number", largest);
    return chart;
}

plot_chart *plot_add_confusion_grid(plot_report *report, plot_chart_spec spec, plot_grid grid,
                                    const plot_confusion *confusion) {
    double *shares = PLOT_NEW(report, double, grid.rows, grid.columns);
    double *numbers = PLOT_NEW(report, double, grid.rows, grid.columns);
    if (!shares || !numbers)
        return NULL;
    const bool across = confusion->known_across;
    for (size_t known = 0; known < (across ? grid.columns : grid.rows); known++) {
        const uint64_t *counts =
            confusion->counts +
            confusion->classes * (confusion->order ? confusion->order[known] : known);
        uint64_t total = 0;
        for (size_t found = 0; found < confusion->classes; found++)
            total += counts[found];
        for (size_t found = 0; found < (across ? grid.rows : grid.columns); found++) {
            const size_t cell =
                across ? found * grid.columns + known : known * grid.columns + found;
            shares[cell] = 100 * (double)counts[found] / (double)total;
            numbers[cell] = counts[found] > 0 ? (double)counts[found] : NAN;
        }
    }
    if (esf_max(grid.rows, grid.columns) > confusion->most_at_half_width) {
        spec.width = PLOT_FULL_WIDTH;
        spec.height = PLOT_HEIGHT * 3 / 2;
    }
    grid.shades = shares;
    grid.high = 100;
    grid.numbers = numbers;
    return plot_add_grid(report, &spec, &grid);
}
