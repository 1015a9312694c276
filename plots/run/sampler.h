/* Choosing the rows that charts show, without knowing how many will come. */
#ifndef ESF_PLOTS_RUN_SAMPLER_H
#define ESF_PLOTS_RUN_SAMPLER_H

#include "core/esfera/search.h"
#include "plots/run/source.h"

typedef struct plot_row_labels {
    size_t index;
    double distance, value;
    int32_t class_index, known_class;
    uint32_t unit;
    float confidence, outlier;
    bool inside, recognised, wild;
} plot_row_labels;

/* Rows with the lowest tickets make a sample. Multiples of the golden ratio spread them evenly over
 * a sorted file, and fall in step with no period of a cyclic one. */
static inline uint64_t plot_ticket(size_t row) {
    return (uint64_t)row * UINT64_C(0x9e3779b97f4a7c15);
}

typedef struct plot_sampler {
    size_t columns;
    /* Slots: first the even sample, in the file's order, then a reserve for each class, which
     * holds its rows with the lowest tickets, then the oddest rows. */
    struct plot_kept_row *kept;
    float *rows;
    size_t even_count, even_capacity;
    uint64_t last_ticket; /* of the even sample; it falls whenever that fills */
    struct plot_reserve *reserves;
    size_t reserve_capacity;
    size_t first_odd_slot, odd_count, odd_capacity, least_odd_slot;
    const plot_source *source;
    bool has_known_values, has_row_names;
    /* The finished sample's arrays. */
    size_t *index;
    esf_labels labels;
    int32_t *known_class;
    double *known_value;
    const char **row_names, **texts, **wild_cells;
} plot_sampler;

void plot_sampler_start(plot_sampler *sampler, esf_arena *arena, const plot_run *run,
                        const plot_source *source);
/* `place` is the row's in the block's dataset. */
void plot_sampler_offer(plot_sampler *sampler, const plot_row_labels *row, const plot_block *block,
                        size_t place);
/* Fills in run->sample. */
void plot_sampler_finish(plot_sampler *sampler, plot_run *run);

#endif
