/* Greedy label placement. Each label tries places along a spiral from its class's thickest part,
 * and takes the free one that costs least: its distance, plus the share of any class that it hides.
 * So it lies on a large class, and beside a small one. */
#include "plots/common/labels.h"

#include "core/base/numbers.h"

#include <math.h>

enum {
    MOST_MEMBERS = 64, /* that are tried as a class's anchor */
    TRIED_PLACES = 500,
    /* In pixels. */
    CELL = 4,
    GAP = 2,
    NEARBY = 60,
    SPIRAL_STEP = 5,
    COST_OF_HIDING_A_CLASS = 250
};

typedef struct {
    size_t across, up;
    double *share; /* of their classes, summed over the marks in each cell */
} cover;

static double distance(const plot_mark *a, const plot_mark *b) {
    return sqrt((a->x - b->x) * (a->x - b->x) + (a->y - b->y) * (a->y - b->y));
}

/* The member with most others nearby. A mean would miss a ring, or a class in two parts. */
static const plot_mark *find_anchor(const plot_mark *marks, size_t count, size_t class_index,
                                    size_t size) {
    const plot_mark *members[MOST_MEMBERS], *anchor = NULL;
    const size_t step = esf_divide_up(size, MOST_MEMBERS);
    size_t kept = 0;
    for (size_t i = 0, seen = 0; i < count; i++)
        if ((size_t)marks[i].class_index == class_index && seen++ % step == 0)
            members[kept++] = &marks[i];
    double least = INFINITY;
    for (size_t i = 0; i < kept; i++) {
        double sum = 0;
        for (size_t j = 0; j < kept; j++)
            sum += fmin(distance(members[i], members[j]), NEARBY);
        anchor = sum < least ? members[i] : anchor;
        least = fmin(sum, least);
    }
    return anchor;
}

static size_t cell_of(double pixel, size_t cells) {
    return esf_min((size_t)(fmax(pixel, 0) / CELL), cells - 1);
}

static double hidden_share(const cover *marks, const plot_label *label) {
    const double half_width = label->width / 2 + GAP, half_height = PLOT_LABEL_HEIGHT / 2.0 + GAP;
    double share = 0;
    for (size_t y = cell_of(label->y - half_height, marks->up);
         y <= cell_of(label->y + half_height, marks->up); y++)
        for (size_t x = cell_of(label->x - half_width, marks->across);
             x <= cell_of(label->x + half_width, marks->across); x++)
            share += marks->share[y * marks->across + x];
    return share;
}

static bool is_free(const plot_label *label, const double frame[2], const plot_label *others,
                    size_t count) {
    for (const plot_label *other = others; other < others + count; other++)
        if (other->placed && fabs(other->x - label->x) < (other->width + label->width) / 2 + GAP &&
            fabs(other->y - label->y) < PLOT_LABEL_HEIGHT + GAP)
            return false;
    return fabs(2 * label->x - frame[0]) + label->width < frame[0] &&
           fabs(2 * label->y - frame[1]) + PLOT_LABEL_HEIGHT < frame[1];
}

static void place(const cover *marks, const double frame[2], plot_label *labels, size_t index) {
    plot_label trial = labels[index];
    trial.placed = true;
    double least = INFINITY;
    for (size_t turn = 0; turn < TRIED_PLACES; turn++) {
        const double radius = SPIRAL_STEP * sqrt((double)turn);
        if (radius >= least)
            return;
        trial.x = trial.anchor_x + radius * esf_cos((double)turn * PLOT_GOLDEN_ANGLE);
        trial.y = trial.anchor_y + radius * esf_sin((double)turn * PLOT_GOLDEN_ANGLE);
        const double cost = is_free(&trial, frame, labels, index)
                                ? radius + COST_OF_HIDING_A_CLASS * hidden_share(marks, &trial)
                                : INFINITY;
        if (cost < least)
            labels[index] = trial;
        least = fmin(cost, least);
    }
}

void plot_place_labels(plot_report *report, const plot_mark *marks, size_t count,
                       const double frame[2], plot_label *labels, size_t classes) {
    cover covered = {(size_t)(frame[0] / CELL) + 1, (size_t)(frame[1] / CELL) + 1, NULL};
    covered.share = PLOT_NEW(report, double, covered.across, covered.up);
    size_t *sizes = PLOT_NEW(report, size_t, classes, 1);
    if (!covered.share || !sizes)
        return;
    for (const plot_mark *mark = marks; mark < marks + count; mark++)
        if ((size_t)mark->class_index < classes)
            sizes[mark->class_index]++;
    for (const plot_mark *mark = marks; mark < marks + count; mark++)
        if ((size_t)mark->class_index < classes)
            covered.share[cell_of(mark->y, covered.up) * covered.across +
                          cell_of(mark->x, covered.across)] += 1 / (double)sizes[mark->class_index];
    for (size_t c = 0; c < classes; c++) {
        const plot_mark *anchor = sizes[c] ? find_anchor(marks, count, c, sizes[c]) : NULL;
        if (!anchor)
            continue;
        labels[c].anchor_x = anchor->x;
        labels[c].anchor_y = anchor->y;
        place(&covered, frame, labels, c);
    }
}
