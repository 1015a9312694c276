/* Reports: key figures, gnuplot charts and tables on one self-contained page.
 *
 *     plot_report *report = plot_report_create("Training");
 *     plot_add_figure(report, "Epochs", plot_count(report, epochs));
 *     plot_chart *chart = plot_add_chart(report, &(plot_chart_spec){
 *         .script = "curve", .title = "Error", .caption = "Lower is better."});
 *     plot_data(chart, "errors");
 *     for (size_t epoch = 0; epoch < epochs; epoch++)
 *         PLOT_ROW(chart, (double)epoch, errors[epoch]);
 *     status = plot_report_write(report, folder, &warning);
 *     plot_report_free(report);
 *
 * Text is copied and escaped, so it may come from a user. A failure sticks: later calls do nothing,
 * even on the NULL that an earlier one returned, and rendering reports it. */
#ifndef ESF_PLOTS_REPORT_H
#define ESF_PLOTS_REPORT_H

#include "core/base/arena.h"

#include <stdio.h>

typedef struct plot_report plot_report;
typedef struct plot_chart plot_chart;

plot_report *plot_report_create(const char *title);
void plot_report_free(plot_report *report);

/* Memory and text that last as long as the report. Check PLOT_NEW for NULL; text is never NULL. */
void *plot_allocate(plot_report *report, size_t rows, size_t columns, size_t item_bytes);
#define PLOT_NEW(report, type, rows, columns)                                                      \
    ((type *)plot_allocate((report), (rows), (columns), sizeof(type)))
const char *plot_format(plot_report *report, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* "1,234,567" */
const char *plot_count(plot_report *report, uint64_t count);
/* About four significant digits, and a dash for NaN. */
const char *plot_quantity(plot_report *report, double number);

/* A line under the title, and a key figure. Both go to the top of the page. */
void plot_add_subtitle(plot_report *report, const char *text);
void plot_add_figure(plot_report *report, const char *label, const char *value);

/* Starts a table, whose cells then follow row by row, the header first. */
void plot_add_table(plot_report *report, const char *title, const char *caption, size_t columns);
void plot_cells(plot_report *report, const char *const *cells, size_t count);
#define PLOT_CELLS(report, ...)                                                                    \
    plot_cells((report), (const char *const[]){__VA_ARGS__},                                       \
               sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *))

typedef enum plot_image {
    PLOT_SVG = 0,
    PLOT_PNG, /* for a chart of very many marks */
    PLOT_GIF  /* animated: each `plot` of the script is a frame */
} plot_image;

/* In pixels. Two charts of half width stand side by side. */
enum {
    PLOT_HALF_WIDTH = 580,
    PLOT_FULL_WIDTH = 1180,
    PLOT_HEIGHT = 420
};

typedef struct plot_chart_spec {
    const char *script; /* NAME, for a file NAME.gp anywhere under plots/ */
    const char *file;   /* without an extension, and never a user's text; NULL: as the script */
    const char *title;
    const char *caption;
    size_t width, height; /* 0: PLOT_HALF_WIDTH and PLOT_HEIGHT */
    plot_image image;
    unsigned frame_centiseconds; /* of a GIF; 0: a tenth of a second */
} plot_chart_spec;

/* The script runs after plots/frame/style.gp, with `chart_title`, `chart_width`, `chart_height` and
 * whatever the calls below define. It sets no terminal and no output. */
plot_chart *plot_add_chart(plot_report *report, const plot_chart_spec *spec);

/* A number, a string, and an array of strings that counts from 1. Long text is cut short. A script
 * may show such text (as a tic, through xtic() or ytic()) but must never `eval` it. */
void plot_number(plot_chart *chart, const char *name, double number);
void plot_text(plot_chart *chart, const char *name, const char *text);
void plot_texts(plot_chart *chart, const char *name, const char *const *texts, size_t count);

/* Starts the data block $NAME, which holds numbers only. An empty one gets rows of NaN. */
void plot_data(plot_chart *chart, const char *name);
void plot_row(plot_chart *chart, const double *numbers, size_t count);
#define PLOT_ROW(chart, ...)                                                                       \
    plot_row((chart), (const double[]){__VA_ARGS__},                                               \
             sizeof((const double[]){__VA_ARGS__}) / sizeof(double))
/* A blank line, which lifts the pen. Two start the next `index`. */
void plot_gap(plot_chart *chart);

/* Each SVG chart will also be drawn as a PNG file. */
void plot_report_add_png_copies(plot_report *report);

/* Rendering then tells the context's progress callback, which may cancel it. */
void plot_report_heed(plot_report *report, const esf_context *context);

typedef struct plot_file {
    const char *name;
    const char *bytes;
    size_t size;
} plot_file;

typedef struct plot_output {
    const plot_file *files; /* the charts, then "report.html" */
    size_t file_count;
    /* NULL, or why charts are missing and what to install. The page is there all the same. */
    const char *warning;
} plot_output;

/* Runs gnuplot, once for a report. The output lasts as long as the report. */
esf_status plot_report_render(plot_report *report, plot_output *output);

/* Renders into a folder, which is made if need be. Each file appears whole or not at all. */
esf_status plot_report_write(plot_report *report, const char *folder, const char **warning);

/* An esf_writer_fn for a plot_file. */
esf_status plot_write_bytes(const void *file, FILE *stream);

/* Replaces a file whole or not at all. */
esf_status plot_write_file(const char *path, const char *bytes, size_t size);

#endif
