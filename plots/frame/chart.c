/* Turning a chart's data into a gnuplot program. */
#include "core/base/numbers.h"
#include "plots/frame/escape.h"
#include "plots/frame/parts.h"

#include <math.h>

enum {
    LONGEST_TEXT = 90, /* characters in a title or an axis label */
    LONGEST_NAME = 40, /* and in a tic or a key */
    FRAME_CENTISECONDS = 10
};

plot_chart *plot_add_chart(plot_report *report, const plot_chart_spec *spec) {
    plot_chart *chart = PLOT_NEW(report, plot_chart, 1, 1);
    plot_section *section = plot_add_section(report);
    if (!chart || !section)
        return NULL;
    chart->spec =
        (plot_chart_spec){.file = plot_format(report, "%s", spec->file ? spec->file : spec->script),
                          .title = plot_format(report, "%s", spec->title ? spec->title : ""),
                          .caption = plot_format(report, "%s", spec->caption ? spec->caption : ""),
                          .width = spec->width ? spec->width : PLOT_HALF_WIDTH,
                          .height = spec->height ? spec->height : PLOT_HEIGHT,
                          .image = spec->image,
                          .reach = spec->reach,
                          .frame_centiseconds = spec->frame_centiseconds ? spec->frame_centiseconds
                                                                         : FRAME_CENTISECONDS};
    chart->script = plot_find_asset(report, plot_format(report, "%s.gp", spec->script));
    chart->definitions = plot_buffer_create(report);
    chart->spots = plot_buffer_create(report);
    if (!plot_usable(report))
        return NULL;
    section->chart = chart;
    report->chart_count++;
    plot_text(chart, "chart_title", chart->spec.title);
    plot_number(chart, "chart_width", (double)chart->spec.width);
    plot_number(chart, "chart_height", (double)chart->spec.height);
    return chart;
}

/* The chart's stream, outside any data block. */
static FILE *end_data(plot_chart *chart) {
    FILE *stream = chart->definitions->stream;
    /* gnuplot refuses a block without rows, and 5.4 crashes on labels from a lone undefined one. */
    for (int row = 0; chart->in_data && chart->data_is_empty && row < 2; row++)
        fputs("NaN NaN NaN NaN NaN NaN NaN NaN\n", stream);
    if (chart->in_data)
        fputs("END\n", stream);
    chart->in_data = false;
    return stream;
}

static void write_number(FILE *stream, double number) {
    if (isfinite(number))
        fprintf(stream, "%.15g", number);
    else
        fputs("NaN", stream);
}

void plot_number(plot_chart *chart, const char *name, double number) {
    if (!chart)
        return;
    FILE *stream = end_data(chart);
    fprintf(stream, "%s = ", name);
    write_number(stream, number);
    fputc('\n', stream);
}

void plot_text(plot_chart *chart, const char *name, const char *text) {
    if (!chart)
        return;
    FILE *stream = end_data(chart);
    fprintf(stream, "%s = ", name);
    plot_write_gnuplot_string(stream, text, LONGEST_TEXT);
    fputc('\n', stream);
}

void plot_texts(plot_chart *chart, const char *name, const char *const *texts, size_t count) {
    if (!chart)
        return;
    FILE *stream = end_data(chart);
    const size_t size = esf_max(count, 1); /* gnuplot has no empty arrays */
    fprintf(stream, "array %s[%zu]\n", name, size);
    for (size_t i = 0; i < size; i++) {
        fprintf(stream, "%s[%zu] = ", name, i + 1);
        plot_write_gnuplot_string(stream, i < count ? texts[i] : "", LONGEST_NAME);
        fputc('\n', stream);
    }
}

void plot_data(plot_chart *chart, const char *name) {
    if (!chart)
        return;
    fprintf(end_data(chart), "$%s << END\n", name);
    chart->in_data = chart->data_is_empty = true;
}

void plot_row(plot_chart *chart, const double *numbers, size_t count) {
    if (!chart)
        return;
    for (size_t i = 0; i < count; i++) {
        write_number(chart->definitions->stream, numbers[i]);
        fputc(i + 1 < count ? ' ' : '\n', chart->definitions->stream);
    }
    chart->data_is_empty = false;
}

void plot_gap(plot_chart *chart) {
    if (chart)
        fputc('\n', chart->definitions->stream);
}

/* Sizes are chosen so that text takes the same share of the picture on each terminal. Without
 * `noenhanced`, gnuplot would read _ ^ @ & { } ~ in text as markup. */
static void write_terminal(const plot_chart_spec *spec, plot_image image, FILE *stream) {
    fputs("set encoding utf8\nset terminal ", stream);
    if (image == PLOT_SVG)
        fprintf(stream, "svg size %zu,%zu dynamic standalone font 'sans-serif,12'", spec->width,
                spec->height);
    else if (image == PLOT_PNG)
        fprintf(stream,
                "pngcairo size %zu,%zu font 'sans-serif,12' fontscale 1.125 linewidth 1.5 "
                "pointscale 1.5",
                spec->width * 3 / 2, spec->height * 3 / 2);
    else
        fprintf(stream, "gif animate delay %u size %zu,%zu font 'sans,12' fontscale 0.75",
                spec->frame_centiseconds, spec->width, spec->height);
    fputs(" noenhanced background '#ffffff'\n", stream);
}

void plot_write_program(plot_report *report, plot_chart *chart, plot_image image, FILE *stream) {
    end_data(chart);
    const char *style = plot_find_asset(report, "style.gp");
    if (!plot_buffer_flush(report, chart->definitions))
        return;
    write_terminal(&chart->spec, image, stream);
    fprintf(stream, "%s%s\n%s\n", chart->definitions->bytes, style, chart->script);
}
