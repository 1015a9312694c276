/* How each of several files is shared among the classes. */
#include "plots/charts.h"

enum {
    FRAME_PIXELS = 110,
    BAR_PIXELS = 24,
    MOST_BAR_ROOM = 1000,
    KEY_LINE = 19,
    PERCENT_BETWEEN_SPOTS = 2,
    MOST_KEYED_CLASSES = 20
};

/* From end to end, so that the nearest spot is always that of the bar beneath the pointer. */
static void add_spots(plot_chart *chart, size_t file, size_t class_index, double start,
                      double share) {
    const size_t steps = (size_t)(share / PERCENT_BETWEEN_SPOTS) + 1;
    for (size_t step = 0; step <= steps; step++) {
        const double along = ((double)step + 0.01) / ((double)steps + 0.02);
        plot_add_spot(chart, &(plot_spot){PLOT_A_CLASS, class_index,
                                          .x = plot_rounded(start + along * share, 100),
                                          .y = (double)file});
    }
}

void plot_add_sample_shares(plot_report *report, const plot_run *run) {
    if (!run->file_counts)
        return;
    const size_t files = esf_min(run->files, PLOT_MOST_FILES);
    const size_t classes = esf_min(run->classes, PLOT_MOST_CLASSES);
    const size_t keyed = classes <= MOST_KEYED_CLASSES ? classes : 0;
    const plot_chart_spec spec = {
        .script = "sample_shares",
        .title = "Class shares by sample",
        .caption = plot_format(report, "Each file's rows, by class; counts.csv has the numbers.%s",
                               files < run->files ? " Only the first files are shown." : ""),
        .width = PLOT_FULL_WIDTH,
        .height =
            FRAME_PIXELS + esf_max(esf_min(BAR_PIXELS * files, MOST_BAR_ROOM), KEY_LINE * keyed)};
    plot_chart *chart = plot_add_chart(report, &spec);
    const char *names[PLOT_MOST_FILES];
    plot_data(chart, "shares");
    for (size_t file = 0; file < files; file++) {
        const uint64_t *rows = NULL;
        const size_t counted = esf_file_counts_of(run->file_counts, file, &names[file], &rows);
        double total = 0, start = 0;
        for (size_t c = 0; c <= counted; c++)
            total += (double)rows[c];
        for (size_t c = 0; c < classes; c++) {
            if (rows[c] == 0)
                continue;
            const double share = 100 * (double)rows[c] / total;
            PLOT_ROW(chart, (double)file, start, start + share, (double)c);
            add_spots(chart, file, c, start, share);
            start += share;
        }
    }
    plot_texts(chart, "sample_names", names, files);
    plot_texts(chart, "class_names", run->class_names, keyed);
    plot_number(chart, "keyed", (double)keyed);
    plot_add_class_cards(report, run);
}
