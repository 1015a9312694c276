/* Placing the names of classes on a scatter of rows, so that none covers another. All is in pixels,
 * from the bottom left of the frame. */
#ifndef ESF_PLOTS_COMMON_LABELS_H
#define ESF_PLOTS_COMMON_LABELS_H

#include "plots/report.h"

enum {
    PLOT_LABEL_HEIGHT = 16
};

/* In radians. Points so far apart on a spiral spread evenly, as the seeds of a sunflower do. */
#define PLOT_GOLDEN_ANGLE 2.39996

typedef struct plot_mark {
    double x, y;
    int32_t class_index; /* negative for none */
} plot_mark;

typedef struct plot_label {
    double width;              /* given */
    bool placed;               /* false if the class has no mark, or there is no room near it */
    double x, y;               /* of its centre */
    double anchor_x, anchor_y; /* a mark in the thick of the class */
} plot_label;

/* A label for each of the first `classes` classes. Earlier ones get the better places. */
void plot_place_labels(plot_report *report, const plot_mark *marks, size_t count,
                       const double frame[2], plot_label *labels, size_t classes);

#endif
