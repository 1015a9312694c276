/* Draws determinism.json as a report. */
#include "core/base/error.h"
#include "validate/suite/publish.h"
#include "validate/suite/records.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROW_PIXELS = 30,
    FRAME_PIXELS = 110
};

enum state {
    AGREES,
    FAILS,
    NOT_RUN
};

typedef struct {
    const char **items;
    size_t count;
} name_list;

static double place_of(name_list *names, const char *name) {
    size_t place = 0;
    while (place < names->count && strcmp(names->items[place], name) != 0)
        place++;
    if (place == names->count)
        names->items[names->count++] = name;
    return (double)place;
}

static enum state state_of(const json_t *cell) {
    if (esf_record_is(cell, "state", "same") || esf_record_is(cell, "state", "clean"))
        return AGREES;
    return esf_record_is(cell, "state", "different") || esf_record_is(cell, "state", "failed")
               ? FAILS
               : NOT_RUN;
}

static const char *text_of(plot_report *report, const json_t *cell) {
    if (json_object_get(cell, "digest"))
        return plot_format(report, "%.8s%s", esf_record_text(cell, "digest"),
                           state_of(cell) == FAILS ? "!" : "");
    return state_of(cell) == NOT_RUN ? "not run" : esf_record_text(cell, "state");
}

static void add_grid(plot_report *report, const json_t *cells) {
    const size_t count = json_array_size(cells);
    name_list rows = {PLOT_NEW(report, const char *, count, 1), 0};
    name_list columns = {PLOT_NEW(report, const char *, count, 1), 0};
    const char **texts = PLOT_NEW(report, const char *, count, 1);
    if (!rows.items || !columns.items || !texts)
        return;
    for (size_t i = 0; i < count; i++)
        place_of(&rows, esf_record_text(json_array_get(cells, i), "row"));
    plot_chart *chart = plot_add_chart(
        report,
        &(plot_chart_spec){.script = "determinism",
                           .title = "Digests by build and run",
                           .caption = "A digest covers every kernel check and network. \"code\" is "
                                      "the search of a build for fused or inexact arithmetic.",
                           .width = PLOT_FULL_WIDTH,
                           .height = FRAME_PIXELS + rows.count * ROW_PIXELS});
    plot_data(chart, "cells");
    for (size_t i = 0; i < count; i++) {
        const json_t *cell = json_array_get(cells, i);
        texts[i] = text_of(report, cell);
        PLOT_ROW(chart, place_of(&columns, esf_record_text(cell, "column")),
                 place_of(&rows, esf_record_text(cell, "row")), state_of(cell), (double)i);
    }
    plot_texts(chart, "row_names", rows.items, rows.count);
    plot_texts(chart, "column_names", columns.items, columns.count);
    plot_texts(chart, "texts", texts, count);
}

static void add_reasons(plot_report *report, const json_t *cells) {
    bool started = false;
    for (size_t i = 0; i < json_array_size(cells); i++) {
        const json_t *cell = json_array_get(cells, i);
        if (state_of(cell) == AGREES)
            continue;
        if (!started) {
            plot_add_table(report, "Cells that did not pass", NULL, 4);
            PLOT_CELLS(report, "row", "column", "state", "reason");
        }
        started = true;
        PLOT_CELLS(report, esf_record_text(cell, "row"), esf_record_text(cell, "column"),
                   esf_record_text(cell, "state"), esf_record_text(cell, "reason"));
    }
}

static void fill_report(plot_report *report, json_t *results) {
    plot_add_figure(report, "Verdict", esf_record_text(results, "verdict"));
    plot_add_figure(report, "Cells that agree",
                    plot_quantity(report, esf_record_number(results, "same")));
    add_grid(report, json_object_get(results, "cells"));
    add_reasons(report, json_object_get(results, "cells"));
    plot_add_table(report, "The reference cell's digests", NULL, 2);
    PLOT_CELLS(report, "entry", "digest");
    json_t *entries = json_object_get(results, "entries");
    const char *name;
    const json_t *digest;
    json_object_foreach(entries, name, digest) {
        PLOT_CELLS(report, name, json_is_string(digest) ? json_string_value(digest) : "");
    }
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: esfera-matrix-report determinism.json FOLDER\n", stderr);
        return 2;
    }
    json_error_t error;
    json_t *results = json_load_file(argv[1], 0, &error);
    if (!results) {
        fprintf(stderr, "%s: %s\n", argv[1], error.text);
        return EXIT_FAILURE;
    }
    plot_report *report = plot_report_create("Determinism");
    fill_report(report, results);
    const esf_status status = esf_publish_report(report, argv[2]);
    if (status != ESF_OK)
        fprintf(stderr, "%s\n", esf_last_error());
    plot_report_free(report);
    json_decref(results);
    return status == ESF_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
