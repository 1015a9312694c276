/* The cells of labels.csv that come from the rows' own table. */
#ifndef ESF_IO_RESULTS_SOURCE_CELLS_H
#define ESF_IO_RESULTS_SOURCE_CELLS_H

#include "core/base/arena.h"
#include "core/esfera/results.h"

typedef struct esf_source_cells {
    const esf_dataset *dataset;
    size_t first;
    bool inside, named; /* if named, the first column is the name */
    size_t count, *columns;
    const char **files; /* the cell for each of the table's, or NULL */
    size_t most_bytes;  /* of one row's text */
} esf_source_cells;

/* For `rows` rows of a source, which may be NULL. */
esf_status esf_source_cells_plan(const esf_model *model, const esf_label_source *source,
                                 size_t rows, esf_arena *arena, esf_source_cells *cells);

/* Each name or cell follows a comma. `labelled` is whether row i has a label. */
esf_status esf_source_cells_write_names(const esf_source_cells *cells, esf_arena *arena,
                                        FILE *stream);
char *esf_source_cells_text(char *text, const esf_source_cells *cells, size_t i, bool labelled);

#endif
