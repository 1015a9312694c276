/* A report's memory, text, key figures and tables. */
#include "plots/frame/escape.h"
#include "plots/frame/parts.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void plot_fail(plot_report *report, esf_status status) {
    if (!plot_usable(report))
        return;
    report->status = status;
    snprintf(report->message, sizeof report->message, "%s", esf_last_error());
}

void *plot_allocate(plot_report *report, size_t rows, size_t columns, size_t item_bytes) {
    if (!plot_usable(report))
        return NULL;
    void *memory = esf_arena_allocate(&report->arena, rows, columns, item_bytes);
    if (!memory)
        plot_fail(report, ESF_ERROR_MEMORY);
    return memory;
}

plot_buffer *plot_buffer_create(plot_report *report) {
    plot_buffer *buffer = PLOT_NEW(report, plot_buffer, 1, 1);
    if (!buffer)
        return NULL;
    buffer->stream = open_memstream(&buffer->bytes, &buffer->size);
    if (!buffer->stream) {
        plot_fail(report, ESF_FAIL(ESF_ERROR_MEMORY, "no memory for the report"));
        return NULL;
    }
    buffer->older = report->newest_buffer;
    report->newest_buffer = buffer;
    return buffer;
}

bool plot_buffer_flush(plot_report *report, plot_buffer *buffer) {
    if (fflush(buffer->stream) != 0 || ferror(buffer->stream))
        plot_fail(report, ESF_FAIL(ESF_ERROR_MEMORY, "no memory for the report"));
    return plot_usable(report);
}

const char *plot_find_asset(plot_report *report, const char *name) {
    if (!plot_usable(report))
        return NULL;
    for (const plot_asset *asset = plot_assets; asset->name; asset++)
        if (strcmp(asset->name, name) == 0)
            return asset->text;
    plot_fail(report, ESF_FAIL(ESF_ERROR_ARGUMENT, "there is no file %s under plots/", name));
    return NULL;
}

plot_report *plot_report_create(const char *title) {
    esf_arena arena = {0};
    plot_report *report = ESF_NEW(&arena, plot_report, 1, 1);
    if (!report)
        return NULL;
    report->arena = arena;
    report->title = plot_format(report, "%s", title);
    report->subtitles = plot_buffer_create(report);
    report->findings = plot_buffer_create(report);
    report->figures = plot_buffer_create(report);
    return report;
}

void plot_report_free(plot_report *report) {
    if (!report)
        return;
    for (plot_buffer *buffer = report->newest_buffer; buffer; buffer = buffer->older) {
        fclose(buffer->stream);
        free(buffer->bytes);
    }
    esf_arena_free(&report->arena);
}

const char *plot_format(plot_report *report, const char *format, ...) {
    if (!plot_usable(report))
        return "";
    va_list arguments;
    va_start(arguments, format);
    const char *text = esf_arena_vformat(&report->arena, format, arguments);
    va_end(arguments);
    if (!text)
        plot_fail(report, ESF_ERROR_MEMORY);
    return text ? text : "";
}

const char *plot_count(plot_report *report, uint64_t count) {
    if (count < 1000)
        return plot_format(report, "%u", (unsigned)count);
    return plot_format(report, "%s,%03u", plot_count(report, count / 1000),
                       (unsigned)(count % 1000));
}

const char *plot_quantity(plot_report *report, double number) {
    if (isnan(number))
        return "–";
    if (fabs(number) >= 1e3 && fabs(number) < 1e12)
        return plot_format(report, "%s%s", number < 0 ? "-" : "",
                           plot_count(report, (uint64_t)round(fabs(number))));
    return plot_format(report, "%.4g", number);
}

const char *plot_amount(plot_report *report, uint64_t count, const char *one, const char *several) {
    return plot_format(report, "%s %s", plot_count(report, count), count == 1 ? one : several);
}

const char *plot_percent(plot_report *report, double share) {
    const double percent = 100 * share;
    if (percent > 0 && percent < 0.01)
        return "under 0.01%";
    if (percent > 99.5 && percent < 100)
        return plot_format(report, "%.1f%%", fmin(percent, 99.9));
    return plot_format(report, percent < 10 ? "%.2g%%" : "%.0f%%", percent);
}

const char *plot_list(plot_report *report, const char *const *texts, size_t count) {
    const char *list = count ? texts[0] : "";
    for (size_t i = 1; i < count; i++)
        list = plot_format(report, "%s%s%s", list, i + 1 < count ? ", " : " and ", texts[i]);
    return list;
}

/* The tag may have attributes. */
static void write_element(FILE *stream, const char *tag, const char *text) {
    fprintf(stream, "<%s>", tag);
    plot_write_html(stream, text);
    fprintf(stream, "</%.*s>", (int)strcspn(tag, " "), tag);
}

void plot_add_finding(plot_report *report, const char *text) {
    if (plot_usable(report) && *text)
        write_element(report->findings->stream, "p", text);
}

void plot_add_caution(plot_report *report, const char *text) {
    if (plot_usable(report))
        write_element(report->findings->stream, "p class=\"warning\"", text);
}

void plot_add_subtitle(plot_report *report, const char *text) {
    if (plot_usable(report))
        write_element(report->subtitles->stream, "p", text);
}

void plot_add_figure(plot_report *report, const char *label, const char *value) {
    if (!plot_usable(report))
        return;
    FILE *stream = report->figures->stream;
    fputs("<div>", stream);
    write_element(stream, "dt", label);
    write_element(stream, "dd", value);
    fputs("</div>\n", stream);
}

plot_section *plot_add_section(plot_report *report) {
    plot_section *section = PLOT_NEW(report, plot_section, 1, 1);
    if (!section)
        return NULL;
    *(report->last ? &report->last->next : &report->first) = section;
    report->last = section;
    return section;
}

void plot_add_table(plot_report *report, const char *title, const char *caption, size_t columns) {
    plot_table *table = PLOT_NEW(report, plot_table, 1, 1);
    plot_section *section = plot_add_section(report);
    if (!table || !section)
        return;
    *table = (plot_table){.title = plot_format(report, "%s", title),
                          .caption = plot_format(report, "%s", caption ? caption : ""),
                          .columns = columns,
                          .first_prose = columns,
                          .html = plot_buffer_create(report)};
    section->table = report->open_table = table;
}

void plot_prose_from(plot_report *report, size_t first) {
    if (plot_usable(report))
        report->open_table->first_prose = first;
}

void plot_cells(plot_report *report, const char *const *cells, size_t count) {
    if (!plot_usable(report))
        return;
    static const char *const tags[2][2] = {{"td", "td class=\"prose\""},
                                           {"th", "th class=\"prose\""}};
    plot_table *table = report->open_table;
    for (size_t i = 0; i < count; i++, table->cells++) {
        if (table->cells % table->columns == 0)
            fputs("\n<tr>", table->html->stream);
        const bool header = table->cells < table->columns;
        const bool prose = table->cells % table->columns >= table->first_prose;
        write_element(table->html->stream, tags[header][prose], cells[i]);
    }
}

FILE *plot_add_data_file(plot_report *report, const char *name) {
    plot_buffer *data = plot_buffer_create(report);
    if (!data)
        return NULL;
    report->data_name = name;
    report->data = data;
    return data->stream;
}

void plot_report_add_png_copies(plot_report *report) {
    if (report)
        report->png_copies = true;
}
