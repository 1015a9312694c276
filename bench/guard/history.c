#include "bench/guard/history.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "validate/suite/publish.h"
#include "validate/suite/records.h"

#include <math.h>

enum {
    PANELS_ACROSS = 4,
    PANEL_PIXELS = 170,
    TITLE_PIXELS = 60
};

static void add_chart(plot_report *report, const json_t *record) {
    const json_t *panels = json_object_get(record, "panels");
    const size_t count = json_array_size(panels), down = esf_divide_up(count, PANELS_ACROSS);
    const char **names = PLOT_NEW(report, const char *, count, 1);
    if (!names || count == 0)
        return;
    plot_chart *chart =
        plot_add_chart(report, &(plot_chart_spec){.script = "history",
                                                  .file = esf_record_text(record, "file"),
                                                  .title = esf_record_text(record, "title"),
                                                  .caption = esf_record_text(record, "caption"),
                                                  .width = PLOT_FULL_WIDTH,
                                                  .height = TITLE_PIXELS + PANEL_PIXELS * down});
    plot_number(chart, "down", (double)down);
    plot_number(chart, "across", PANELS_ACROSS);
    plot_data(chart, "figures");
    for (size_t panel = 0; panel < count; panel++) {
        names[panel] = esf_record_text(json_array_get(panels, panel), "name");
        const json_t *values = json_object_get(json_array_get(panels, panel), "values");
        for (size_t commit = 0; commit < json_array_size(values); commit++) {
            const json_t *value = json_array_get(values, commit);
            PLOT_ROW(chart, (double)commit + 1,
                     json_is_number(value) ? json_number_value(value) : NAN);
        }
        plot_gap(chart);
        plot_gap(chart);
    }
    plot_texts(chart, "names", names, count);
}

esf_status bench_draw_history(const char *path, const char *folder) {
    json_error_t error;
    json_t *history = json_load_file(path, 0, &error);
    if (!history)
        return ESF_FAIL(ESF_ERROR_INPUT, "cannot read the history %s: %s", path, error.text);
    plot_report *report = plot_report_create("The gate's figures over commits");
    const json_t *charts = json_object_get(history, "charts");
    for (size_t i = 0; i < json_array_size(charts); i++)
        add_chart(report, json_array_get(charts, i));
    plot_add_table(report, "Commits that changed the baseline", NULL, 2);
    PLOT_CELLS(report, "In the charts", "Commit");
    const json_t *commits = json_object_get(history, "commits");
    for (size_t i = 0; i < json_array_size(commits); i++)
        PLOT_CELLS(report, plot_count(report, i + 1),
                   esf_record_text(json_array_get(commits, i), "title"));
    const esf_status status = esf_publish_results(report, history, folder);
    plot_report_free(report);
    return status;
}
