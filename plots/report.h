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

/* "1 row", "1,200 rows" */
const char *plot_amount(plot_report *report, uint64_t count, const char *one, const char *several);
/* "48%", "0.31%"; never 0% or 100% unless the share is that. */
const char *plot_percent(plot_report *report, double share);
/* "a, b and c" */
const char *plot_list(plot_report *report, const char *const *texts, size_t count);

/* These go to the top of the page: a line under the title, a paragraph on what was found, the same
 * set off as a reason for doubt, and a key figure. */
void plot_add_subtitle(plot_report *report, const char *text);
void plot_add_finding(plot_report *report, const char *text);
void plot_add_caution(plot_report *report, const char *text);
void plot_add_figure(plot_report *report, const char *label, const char *value);

/* Starts a table, whose cells then follow row by row, the header first. */
void plot_add_table(plot_report *report, const char *title, const char *caption, size_t columns);
/* The latest table's columns from `first` on hold prose, and not numbers. */
void plot_prose_from(plot_report *report, size_t first);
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
    unsigned reach; /* pixels within which a spot answers; 0: the nearest always does */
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

/* Pointing at a spot of a chart shows a card. */
typedef enum plot_subject {
    PLOT_A_ROW,
    PLOT_A_UNIT,
    PLOT_A_CLASS,
    PLOT_SUBJECTS
} plot_subject;

enum {
    PLOT_FIELD_BYTES = 512
};

/* False if the subject has its cards already. Else the fields' labels follow, and then each card:
 * plot_card and its fields, of which the first is the title. An empty field is not shown. */
bool plot_start_cards(plot_report *report, plot_subject subject);
void plot_card(plot_report *report);
void plot_field(plot_report *report, const char *format, ...) __attribute__((format(printf, 2, 3)));

typedef struct plot_spot {
    plot_subject subject;
    size_t card;
    double x, y;         /* on the chart's axes; NaN for one of them makes a band */
    int32_t class_index; /* a row's: pointing at that class picks the row out */
} plot_spot;

/* It lies in each panel after which the script says `eval KEEP_FRAME`, or else in the last. */
void plot_add_spot(plot_chart *chart, const plot_spot *spot);

/* A stream for the report's one file of data, which lies beside the page. NULL on failure. */
FILE *plot_add_data_file(plot_report *report, const char *name);

/* Each SVG chart will also be drawn as a PNG file. */
void plot_report_add_png_copies(plot_report *report);

/* Long work then uses the context's threads and tells its progress callback, which may cancel. */
void plot_report_heed(plot_report *report, const esf_context *context);
const esf_context *plot_report_context(const plot_report *report);

typedef struct plot_file {
    const char *name;
    const char *bytes;
    size_t size;
} plot_file;

typedef struct plot_output {
    const plot_file *files; /* the charts, any data, then "report.html" */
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
