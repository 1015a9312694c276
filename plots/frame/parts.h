/* What a report holds until it is rendered. */
#ifndef ESF_PLOTS_FRAME_PARTS_H
#define ESF_PLOTS_FRAME_PARTS_H

#include "core/base/error.h"
#include "plots/report.h"

#include <stdio.h>

/* The .gp, .css and .js files under plots/, ended by a NULL name. */
typedef struct plot_asset {
    const char *name;
    const char *text;
} plot_asset;
extern const plot_asset plot_assets[];

/* NULL, with the report failed, if there is no such file. */
const char *plot_find_asset(plot_report *report, const char *name);

/* Text in memory that the report owns. `bytes` and `size` are valid after plot_buffer_flush. */
typedef struct plot_buffer {
    FILE *stream;
    char *bytes;
    size_t size;
    struct plot_buffer *older;
} plot_buffer;

plot_buffer *plot_buffer_create(plot_report *report);
bool plot_buffer_flush(plot_report *report, plot_buffer *buffer);

struct plot_chart {
    plot_chart_spec spec; /* with the defaults filled in */
    const char *script;
    plot_buffer *definitions, *spots;
    bool in_data, data_is_empty;
    const plot_file *drawn; /* NULL until gnuplot has succeeded */
    const char *frames;     /* where gnuplot then put the panels: see style.gp */
};

typedef struct plot_table {
    const char *title, *caption;
    size_t columns, cells, first_prose;
    plot_buffer *html;
} plot_table;

/* A chart or a table. */
typedef struct plot_section {
    plot_chart *chart;
    plot_table *table;
    struct plot_section *next;
} plot_section;

struct plot_report {
    esf_arena arena;
    esf_status status;
    char message[ESF_MESSAGE_BYTES];
    const char *title;
    plot_buffer *newest_buffer, *subtitles, *findings, *figures;
    plot_buffer *cards[PLOT_SUBJECTS], *open_cards;
    const char *data_name;
    plot_buffer *data;
    plot_section *first, *last;
    plot_table *open_table;
    size_t chart_count;
    bool png_copies;
    esf_context context;
};

/* Keeps the first failure, with esf_last_error() as its message. */
void plot_fail(plot_report *report, esf_status status);

static inline bool plot_usable(const plot_report *report) {
    return report && report->status == ESF_OK;
}

plot_section *plot_add_section(plot_report *report);

/* All that gnuplot must read to draw a chart on its standard output. */
void plot_write_program(plot_report *report, plot_chart *chart, plot_image image, FILE *stream);

void plot_write_page(plot_report *report, const char *warning, FILE *stream);

#endif
