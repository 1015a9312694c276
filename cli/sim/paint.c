#include "cli/sim/paint.h"

#include "core/base/numbers.h"

#include <curses.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>
#include <wchar.h>

enum {
    BRAILLE = 0x2800,
    RICH_PALETTE = 256,
    DEFAULT_COLOUR = -1
};

/* For each style, a colour of the 256 and one of the 8. The classes' follow the charts', and can be
 * seen on black and on white. */
static const struct {
    short rich, basic;
} PALETTE[] = {[SIM_NORMAL] = {DEFAULT_COLOUR, DEFAULT_COLOUR},
               [SIM_FAINT] = {244, DEFAULT_COLOUR},
               [SIM_STRONG] = {DEFAULT_COLOUR, DEFAULT_COLOUR},
               [SIM_HOT] = {208, COLOR_CYAN},
               [SIM_BAR] = {DEFAULT_COLOUR, DEFAULT_COLOUR},
               [SIM_WARNING] = {196, COLOR_RED},
               [SIM_CLASS_STYLE] = {33, COLOR_BLUE},
               {214, COLOR_YELLOW},
               {35, COLOR_GREEN},
               {211, COLOR_MAGENTA},
               {44, COLOR_CYAN},
               {202, COLOR_RED},
               {99, DEFAULT_COLOUR},
               {142, COLOR_GREEN},
               {162, COLOR_MAGENTA},
               {137, COLOR_YELLOW}};

void sim_prepare_colours(const sim_look *look) {
    if (!look->colour)
        return;
    start_color();
    use_default_colors();
    for (size_t style = 1; style < ESF_COUNT_OF(PALETTE); style++) {
        if (COLORS >= RICH_PALETTE)
            init_pair((short)style, PALETTE[style].rich, DEFAULT_COLOUR);
        else
            init_pair((short)style, PALETTE[style].basic, DEFAULT_COLOUR);
    }
}

sim_style sim_class_style(int32_t colour) {
    const size_t colours = ESF_COUNT_OF(PALETTE) - SIM_CLASS_STYLE;
    return colour < 0 ? SIM_NORMAL : (sim_style)(SIM_CLASS_STYLE + (size_t)colour % colours);
}

static void use_style(const sim_look *look, sim_style style) {
    attr_t attributes = A_NORMAL;
    if (style == SIM_STRONG || style == SIM_WARNING)
        attributes = A_BOLD;
    else if (style == SIM_HOT)
        attributes = A_BOLD | A_UNDERLINE;
    else if (style == SIM_BAR)
        attributes = A_REVERSE;
    else if (style == SIM_FAINT && !(look->colour && COLORS >= RICH_PALETTE))
        attributes = A_DIM;
    attr_set(attributes, (short)(look->colour ? style : 0), NULL);
}

static void put_character(sim_pen *pen, wchar_t character) {
    /* A file's name may hold anything. */
    if (wcwidth(character) < 1 || (!pen->look->unicode && character > '~'))
        character = '?';
    const int width = wcwidth(character);
    if (pen->line < pen->end_line && pen->column + width <= pen->width)
        mvaddnwstr(pen->line, pen->left + pen->column, &character, 1);
    pen->column += width;
}

static void put_text(sim_pen *pen, sim_style style, const char *text, size_t bytes) {
    use_style(pen->look, style);
    for (const char *end = text + bytes; text < end;) {
        wchar_t character;
        const size_t used = mbrtowc(&character, text, (size_t)(end - text), &(mbstate_t){0});
        const bool valid = used > 0 && used <= (size_t)(end - text);
        put_character(pen, valid ? character : '?');
        text += valid ? used : 1;
    }
}

void sim_write(sim_pen *pen, sim_style style, const char *format, ...) {
    char text[PATH_MAX];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    put_text(pen, style, text, strlen(text));
}

void sim_tab(sim_pen *pen, int column) {
    if (pen->column < column)
        pen->column = column;
}

void sim_next_line(sim_pen *pen) {
    pen->line++;
    pen->column = 0;
}

void sim_write_label(sim_pen *pen, const char *label) {
    for (; *label; label++) {
        const bool hot = *label == '&';
        label += hot;
        put_text(pen, hot ? SIM_HOT : SIM_NORMAL, label, 1);
    }
}

/* Returns the bytes of the first line, and where the next one starts. */
static size_t break_line(const char *text, int width, const char **next) {
    size_t bytes = strnlen(text, (size_t)width);
    const char *space = text[bytes] ? memrchr(text, ' ', bytes + 1) : NULL;
    if (space)
        bytes = (size_t)(space - text);
    *next = text + bytes + (space != NULL);
    return bytes;
}

void sim_write_paragraph(sim_pen *pen, sim_style style, const char *text) {
    for (const char *next; *text; text = next) {
        put_text(pen, style, text, break_line(text, pen->width, &next));
        sim_next_line(pen);
    }
}

int sim_paragraph_lines(const char *text, int width) {
    int lines = 0;
    for (; *text; lines++)
        break_line(text, width, &text);
    return lines;
}

static wchar_t character_of(const sim_look *look, const sim_cell *cell) {
    const sim_layer layer = cell->ink.layer;
    const wchar_t letter = (unsigned char)cell->ink.letter;
    if (!look->unicode || layer == SIM_LABEL)
        return letter;
    if (layer == SIM_CENTRE) /* without colour, only its letter tells the class */
        return look->colour ? L'\u2022' : letter;
    if (layer == SIM_NEWEST_ROW)
        return L'\u00d7';
    return layer == SIM_WINNER ? L'\u25c9' : BRAILLE + cell->dots;
}

static sim_style style_of(sim_ink ink) {
    if (ink.layer == SIM_GUIDE)
        return SIM_FAINT;
    if (ink.layer == SIM_NEWEST_ROW || ink.layer == SIM_WINNER)
        return SIM_STRONG;
    return sim_class_style(ink.colour);
}

static void put_cell(sim_pen *pen, const sim_cell *cell) {
    use_style(pen->look, style_of(cell->ink));
    if (cell->ink.layer == SIM_ROWS)
        attr_on(A_DIM, NULL);
    else if (cell->ink.layer >= SIM_WINNER_SPHERE)
        attr_on(A_BOLD, NULL);
    put_character(pen, character_of(pen->look, cell));
}

void sim_write_symbol(sim_pen *pen, sim_ink ink) {
    put_cell(pen, &(sim_cell){.ink = ink});
}

void sim_write_canvas(sim_pen *pen, const sim_canvas *canvas) {
    const int indent = pen->column;
    for (int line = 0; line < canvas->lines; line++) {
        for (int column = 0; column < canvas->columns; column++) {
            const sim_cell *cell = &canvas->cells[line * canvas->columns + column];
            pen->column = indent + column;
            if (cell->ink.layer != SIM_EMPTY)
                put_cell(pen, cell);
        }
        sim_next_line(pen);
    }
}
