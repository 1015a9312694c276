/* Putting text and canvases on the curses screen. */
#ifndef ESF_CLI_SIM_PAINT_H
#define ESF_CLI_SIM_PAINT_H

#include "cli/sim/canvas.h"

#include <stdbool.h>

typedef struct sim_look {
    bool colour, unicode;
} sim_look;

typedef enum sim_style {
    SIM_NORMAL,
    SIM_FAINT,
    SIM_STRONG,
    SIM_HOT, /* a key to press */
    SIM_BAR,
    SIM_WARNING,
    SIM_CLASS_STYLE /* plus a class's colour */
} sim_style;

sim_style sim_class_style(int32_t colour);

/* Writes down a box of the screen, and drops what does not fit. */
typedef struct sim_pen {
    const sim_look *look;
    int left, width;
    int line, end_line;
    int column; /* from `left` */
} sim_pen;

/* Call once curses has started. */
void sim_prepare_colours(const sim_look *look);

void sim_write(sim_pen *pen, sim_style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Moves right to a column, if it is not past it. */
void sim_tab(sim_pen *pen, int column);
void sim_next_line(sim_pen *pen);
/* A letter after '&' is highlighted. */
void sim_write_label(sim_pen *pen, const char *label);
/* Breaks lines between words, and ends the last. */
void sim_write_paragraph(sim_pen *pen, sim_style style, const char *text);
int sim_paragraph_lines(const char *text, int width);
/* The symbol of a layer, as on the canvas. */
void sim_write_symbol(sim_pen *pen, sim_ink ink);
/* Takes the canvas's lines, from the pen's column on. */
void sim_write_canvas(sim_pen *pen, const sim_canvas *canvas);

#endif
