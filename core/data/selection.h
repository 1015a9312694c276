/* Which columns of a table a dataset uses. */
#ifndef ESF_DATA_SELECTION_H
#define ESF_DATA_SELECTION_H

#include "core/data/levels.h"
#include "core/data/statistics.h"

/* At first its columns are the chosen columns of numbers. Once a scaling's features are laid out,
 * they are those. */
typedef struct esf_selection {
    const esf_table *table;
    size_t count;
    size_t *columns;                   /* places in the table */
    esf_column_statistics *statistics; /* with the extents filled in, which are finite */
    esf_matrix cells;
    const esf_weights *weights;     /* or NULL */
    esf_column_statistics *counted; /* the same but for rows of weight 0, whose cells are missing */
    esf_levels *levels;             /* for each column of the table; a category has some */
    size_t left_out_count;
    esf_left_out *left_out;
} esf_selection;

/* The cells as a scaling is fitted to them. */
static inline esf_matrix esf_weighted_cells(const esf_selection *selection) {
    esf_matrix cells = selection->cells;
    cells.weights = selection->weights;
    return cells;
}

/* Fills in both kinds of extents from the cells. */
esf_status esf_measure_selection(esf_selection *selection, const esf_context *context);

/* These take their memory from the arena, and refuse a word or an infinity in a chosen column. */

/* The columns that the options ask for, or else those worth learning from. */
esf_status esf_select_usable(const esf_table *table, const esf_dataset_options *options,
                             const esf_context *context, esf_arena *arena,
                             esf_selection *selection);

/* The columns that the options' scaling names. */
esf_status esf_select_named(const esf_table *table, const esf_dataset_options *options,
                            const esf_context *context, esf_arena *arena, esf_selection *selection);

/* Every column, as numbers. */
esf_status esf_select_all(const esf_table *table, const esf_context *context, esf_arena *arena,
                          esf_selection *selection);

#endif
