/* Cards, and the spots of a chart that show them. Both reach page.js as lines of fields between
 * tabs, in hidden elements: escaped text holds neither a tab nor a line's end. */
#include "plots/frame/escape.h"
#include "plots/frame/parts.h"

#include <math.h>
#include <stdarg.h>

bool plot_start_cards(plot_report *report, plot_subject subject) {
    if (!plot_usable(report) || report->cards[subject])
        return false;
    report->open_cards = report->cards[subject] = plot_buffer_create(report);
    return plot_usable(report);
}

void plot_card(plot_report *report) {
    if (plot_usable(report))
        fputc('\n', report->open_cards->stream);
}

void plot_field(plot_report *report, const char *format, ...) {
    if (!plot_usable(report))
        return;
    char text[PLOT_FIELD_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    plot_write_html(report->open_cards->stream, text);
    fputc('\t', report->open_cards->stream);
}

static void write_coordinate(FILE *stream, double coordinate) {
    fputc('\t', stream);
    if (isfinite(coordinate))
        fprintf(stream, "%.12g", coordinate);
}

void plot_add_spot(plot_chart *chart, const plot_spot *spot) {
    if (!chart)
        return;
    FILE *stream = chart->spots->stream;
    fprintf(stream, "%d\t%zu", (int)spot->subject, spot->card);
    write_coordinate(stream, spot->x);
    write_coordinate(stream, spot->y);
    if (spot->subject == PLOT_A_ROW)
        fprintf(stream, "\t%d", (int)spot->class_index);
    fputc('\n', stream);
}
