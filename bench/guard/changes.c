#include "bench/guard/changes.h"

#include <math.h>
#include <string.h>

enum {
    FRAME_PIXELS = 150,
    ROW_PIXELS = 17
};

/* Without the parts that most names share. */
static const char *short_name(plot_report *report, const char *name) {
    static const char *const dull[] = {"kernel/", "/real_time", "/threads:1/", "/medium/seed:1"};
    char *text = (char *)plot_format(report, "%s/", name);
    for (size_t i = 0; i < sizeof dull / sizeof *dull; i++) {
        char *found = strstr(text, dull[i]);
        if (found)
            memmove(found, found + strlen(dull[i]), strlen(found + strlen(dull[i])) + 1);
    }
    const size_t length = strlen(text);
    if (length > 0 && text[length - 1] == '/')
        text[length - 1] = '\0';
    return text;
}

void bench_add_change_chart(plot_report *report, const bench_change *changes, size_t count,
                            const char *measure, const char *caption) {
    const char **names = PLOT_NEW(report, const char *, count, 1);
    if (!names || count == 0)
        return;
    const plot_chart_spec spec = {.script = "before_after",
                                  .title = "Before against after",
                                  .caption = caption,
                                  .width = PLOT_FULL_WIDTH,
                                  .height = FRAME_PIXELS + ROW_PIXELS * count};
    plot_chart *chart = plot_add_chart(report, &spec);
    plot_text(chart, "x_label", plot_format(report, "change in %s (%%)", measure));
    plot_data(chart, "changes");
    for (size_t i = 0; i < count; i++) {
        const bench_change *change = &changes[i];
        names[i] = short_name(report, change->name);
        PLOT_ROW(chart, (double)i, 100 * (change->ratio - 1),
                 100 * (fmin(change->low, change->ratio) - 1),
                 100 * (fmax(change->high, change->ratio) - 1), change->verdict);
    }
    plot_texts(chart, "names", names, count);
}

const char *bench_percent_change(plot_report *report, double ratio) {
    return isnan(ratio) ? "-" : plot_format(report, "%+.1f%%", 100 * (ratio - 1));
}
