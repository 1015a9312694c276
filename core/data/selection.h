/* Which columns of a table a dataset uses. */
#ifndef ESF_DATA_SELECTION_H
#define ESF_DATA_SELECTION_H

#include "core/data/statistics.h"
#include "core/data/weights.h"

typedef struct esf_selection {
    size_t count;
    size_t *columns;                   /* places in the table */
    esf_column_statistics *statistics; /* with the extents filled in, which are finite */
    esf_matrix cells;
    const esf_weights *weights;     /* or NULL */
    esf_column_statistics *counted; /* the same but for rows of weight 0, whose cells are missing */
    size_t left_out_count;
    esf_left_out *left_out;
} esf_selection;

/* The cells as a scaling is fitted to them. */
static inline esf_matrix esf_weighted_cells(const esf_selection *selection) {
    esf_matrix cells = selection->cells;
    cells.weights = selection->weights;
    return cells;
}

/* These take their memory from the arena, and refuse a word or an infinity in a chosen column. */

/* The columns that the options ask for, or else those worth learning from. */
esf_status esf_select_usable(const esf_table *table, const esf_dataset_options *options,
                             const esf_context *context, esf_arena *arena,
                             esf_selection *selection);

/* These columns in this order; all of them if `names` is NULL. */
esf_status esf_select_named(const esf_table *table, const char *const *names, size_t count,
                            const esf_context *context, esf_arena *arena, esf_selection *selection);

#endif
