/* The HTML page. */
#include "plots/frame/escape.h"
#include "plots/frame/parts.h"

#include <string.h>

enum {
    MOST_COLUMNS_AT_HALF_WIDTH = 4
};

static void write_text(FILE *page, const char *before, const char *text, const char *after) {
    fputs(before, page);
    plot_write_html(page, text);
    fputs(after, page);
}

static void write_buffer(plot_report *report, FILE *page, plot_buffer *buffer) {
    if (plot_buffer_flush(report, buffer))
        fwrite(buffer->bytes, 1, buffer->size, page);
}

static void write_base64(FILE *page, const unsigned char *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t first = 0; first < size; first += 3) {
        uint32_t group = 0;
        for (size_t i = first; i < first + 3; i++)
            group = group << 8 | (i < size ? bytes[i] : 0U);
        for (size_t digit = 0; digit < 4; digit++)
            fputc(first + digit <= size ? digits[(group >> (18 - 6 * digit)) % 64] : '=', page);
    }
}

static void write_spots(plot_report *report, FILE *page, const plot_chart *chart) {
    if (!plot_buffer_flush(report, chart->spots) || chart->spots->size == 0)
        return;
    write_text(page, "<div hidden data-frames=\"", chart->frames, "\"");
    fprintf(page, " data-reach=\"%u\">%s</div>", chart->spec.reach, chart->spots->bytes);
}

static void write_cards(plot_report *report, FILE *page) {
    bool any = false;
    for (int subject = 0; subject < PLOT_SUBJECTS; subject++) {
        if (!report->cards[subject])
            continue;
        fprintf(page, "<div hidden data-subject=\"%d\">", subject);
        write_buffer(report, page, report->cards[subject]);
        fputs("</div>\n", page);
        any = true;
    }
    const char *script = any ? plot_find_asset(report, "page.js") : NULL;
    if (script)
        fprintf(page, "<script type=\"module\">\n%s</script>\n", script);
}

static void write_chart(plot_report *report, FILE *page, const plot_chart *chart) {
    const plot_file *file = chart->drawn;
    fputs(chart->spec.width > PLOT_HALF_WIDTH ? "<figure class=\"wide\">" : "<figure>", page);
    fputs("<div><div class=\"picture\">", page);
    if (chart->spec.image == PLOT_SVG) {
        const char *after_prologue = strstr(file->bytes, "<svg");
        fputs(after_prologue ? after_prologue : "", page);
    } else {
        write_text(page, "<img alt=\"", chart->spec.title, "\" ");
        fprintf(page, "src=\"data:image/%s;base64,", chart->spec.image == PLOT_PNG ? "png" : "gif");
        write_base64(page, (const unsigned char *)file->bytes, file->size);
        fputs("\">", page);
    }
    write_spots(report, page, chart);
    write_text(page, "</div></div><figcaption>", chart->spec.caption, "</figcaption></figure>\n");
}

static void write_table(plot_report *report, FILE *page, const plot_table *table) {
    fputs(table->columns > MOST_COLUMNS_AT_HALF_WIDTH || table->first_prose < table->columns
              ? "<section class=\"wide\">"
              : "<section>",
          page);
    write_text(page, "<h2>", table->title, "</h2><div><table>");
    write_buffer(report, page, table->html);
    write_text(page, "</table></div><p>", table->caption, "</p></section>\n");
}

void plot_write_page(plot_report *report, const char *warning, FILE *stream) {
    const char *style = plot_find_asset(report, "page.css");
    if (!plot_usable(report))
        return;
    fputs("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n",
          stream);
    write_text(stream, "<title>", report->title, "</title>\n");
    fprintf(stream, "<style>\n%s</style></head>\n<body><header>", style);
    write_text(stream, "<h1>", report->title, "</h1>");
    write_buffer(report, stream, report->subtitles);
    if (warning)
        write_text(stream, "<p class=\"warning\">", warning, "</p>");
    fputs("<article>", stream);
    write_buffer(report, stream, report->findings);
    fputs("</article></header>\n<dl>", stream);
    write_buffer(report, stream, report->figures);
    fputs("</dl>\n<main>\n", stream);
    for (const plot_section *section = report->first; section; section = section->next) {
        if (section->table)
            write_table(report, stream, section->table);
        else if (section->chart->drawn)
            write_chart(report, stream, section->chart);
    }
    fprintf(stream, "</main>\n<footer>Esfera %s</footer>\n", esf_version());
    write_cards(report, stream);
    fputs("</body></html>\n", stream);
}
