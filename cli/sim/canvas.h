/* A grid of character cells to draw on. Each holds braille's two by four dots, which are about
 * square, and one letter that stands for them in plain text. */
#ifndef ESF_CLI_SIM_CANVAS_H
#define ESF_CLI_SIM_CANVAS_H

#include <stdint.h>

enum {
    SIM_DOTS_ACROSS = 2,
    SIM_DOTS_DOWN = 4,
    SIM_MOST_CANVAS_LINES = 120,
    SIM_MOST_CANVAS_COLUMNS = 2 * SIM_MOST_CANVAS_LINES
};

/* A cell has one colour, so it shows only its highest layer. */
typedef enum sim_layer {
    SIM_EMPTY,
    SIM_GUIDE,
    SIM_ROWS,
    SIM_OUTLINE,
    SIM_SPHERE,
    SIM_WINNER_SPHERE,
    /* These are symbols, not dots. */
    SIM_LABEL,
    SIM_CENTRE,
    SIM_NEWEST_ROW,
    SIM_WINNER
} sim_layer;

typedef struct sim_ink {
    sim_layer layer;
    int32_t colour;
    char letter; /* 0: a stroke in the line's direction */
} sim_ink;

typedef struct sim_cell {
    sim_ink ink;
    uint8_t dots; /* as in the offset of a braille character */
} sim_cell;

/* x runs right and y up. What lies outside the view is cut off. */
typedef struct sim_canvas {
    int columns, lines;
    double x, y, reach; /* the middle of the view, and how far it is to each edge */
    sim_cell cells[SIM_MOST_CANVAS_COLUMNS * SIM_MOST_CANVAS_LINES];
} sim_canvas;

/* The view is from -1 to 1 until it is changed. */
void sim_canvas_clear(sim_canvas *canvas, int columns, int lines);
void sim_canvas_dot(sim_canvas *canvas, double x, double y, sim_ink ink);
void sim_canvas_text(sim_canvas *canvas, double x, double y, const char *text, sim_ink ink);
void sim_canvas_line(sim_canvas *canvas, double x, double y, double to_x, double to_y, sim_ink ink);
void sim_canvas_circle(sim_canvas *canvas, double x, double y, double radius, sim_ink ink);

#endif
