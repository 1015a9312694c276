/* A chart of a map: its cells, and whatever is then drawn on them. All use map.gp. */
#ifndef ESF_PLOTS_SOM_CANVAS_H
#define ESF_PLOTS_SOM_CANVAS_H

#include "core/esfera/maps.h"
#include "plots/run.h"

typedef struct plot_map {
    plot_report *report;
    const plot_run *run;
    esf_grid grid;
    const float *codes;
    const int32_t *unit_class; /* may be NULL */
} plot_map;

typedef enum plot_map_fill {
    PLOT_FILL_AMOUNT, /* from a colour scale */
    PLOT_FILL_CLASS,  /* a class's colour */
    PLOT_FILL_PALE    /* its tint, to draw upon */
} plot_map_fill;

enum {
    PLOT_MOST_PANELS = 12
};

typedef struct plot_map_spec {
    const char *file, *title, *caption;
    plot_map_fill fill;
    size_t panels;                   /* 0: one */
    const char *const *panel_titles; /* if there are panels */
    const double *values;            /* units by panels; NaN or NULL leaves a cell grey */
    const char *const *key;          /* names the colours */
    size_t key_count;
    bool wide; /* as wide as the page */
} plot_map_spec;

/* Draws the cells and the borders between classes, with a spot for each unit. The caller may add
 * the data blocks that map.gp lists. */
plot_chart *plot_add_map(const plot_map *map, const plot_map_spec *spec);

/* About how many pixels wide a cell of a chart with one panel is. */
double plot_map_cell_pixels(const plot_map *map, bool wide);

void plot_add_map_rows(const plot_map *map);
void plot_add_map_codes(const plot_map *map);
esf_status plot_add_map_tree(const plot_map *map);
void plot_add_map_columns(const plot_map *map);

#endif
