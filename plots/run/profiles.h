/* Each class's mean and standard deviation in each column. Far into a large table, ever fewer rows
 * of the large classes are looked at, and each stands for those that were passed over. */
#ifndef ESF_PLOTS_RUN_PROFILES_H
#define ESF_PLOTS_RUN_PROFILES_H

#include "plots/run/sampler.h"

typedef struct plot_profiles {
    size_t columns;
    const uint64_t *class_rows; /* so far */
    unsigned halvings;          /* one row in 2^halvings is looked at */
    size_t next_halving;        /* the index of the row at which that rises */
    bool passed_over;
    /* Rows wait here, to be fetched from the dataset together. */
    size_t *waiting_place;
    struct plot_waiting_row *waiting_labels;
    float *waiting_rows;
    size_t waiting, capacity;
    /* Classes by columns. Sums are of differences from the first value, against cancellation. */
    double *first, *weight, *sum, *sum_of_squares;
} plot_profiles;

void plot_profiles_start(plot_profiles *profiles, esf_arena *arena, const plot_run *run);
/* For a row with a class. `place` is the row's in the dataset. */
void plot_profiles_offer(plot_profiles *profiles, const plot_row_labels *row,
                         const esf_dataset *dataset, size_t place);
void plot_profiles_end_block(plot_profiles *profiles, const esf_dataset *dataset);
void plot_profiles_finish(plot_profiles *profiles, plot_run *run);

#endif
