/* The known classes of all blocks, which number them each in its own way, joined by name. */
#ifndef ESF_PLOTS_RUN_KNOWN_H
#define ESF_PLOTS_RUN_KNOWN_H

#include "plots/run.h"

enum {
    PLOT_MOST_KNOWN_CLASSES = 1024
};

typedef struct plot_known {
    const char *name;
    size_t classes, units; /* the model's */
    size_t count, capacity;
    bool too_many;
    const char *names[PLOT_MOST_KNOWN_CLASSES];
    int32_t of_block_class[PLOT_MOST_KNOWN_CLASSES];
    uint64_t *class_rows, *unit_rows; /* `capacity` rows of each */
} plot_known;

void plot_known_start(plot_known *known, const plot_run *run);

/* Learns a block's names, before its rows are counted. */
esf_status plot_known_meet(plot_known *known, esf_arena *arena, const plot_block *block);

/* Of the row at this place in the latest block's dataset. */
static inline int32_t plot_known_class(const plot_known *known, const plot_block *block,
                                       size_t place) {
    if (!block->known_classes || known->too_many)
        return ESF_NO_CLASS;
    const int32_t in_block = block->known_classes->class_of_row[place];
    return in_block == ESF_NO_CLASS ? ESF_NO_CLASS : known->of_block_class[in_block];
}

void plot_known_finish(const plot_known *known, plot_run *run);

#endif
