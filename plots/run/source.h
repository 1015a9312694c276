/* What the rows' own table says beyond the columns that the network saw: the rows' names, its other
 * columns of text, and the file that each row came from. */
#ifndef ESF_PLOTS_RUN_SOURCE_H
#define ESF_PLOTS_RUN_SOURCE_H

#include "core/esfera/files.h"
#include "plots/run.h"

enum {
    PLOT_NAME_BYTES = 120,
    PLOT_TEXT_BYTES = 48
};

typedef struct plot_row_texts {
    char name[PLOT_NAME_BYTES];
    char cells[PLOT_MOST_TEXT_COLUMNS][PLOT_TEXT_BYTES];
    char wild_cell[PLOT_NAME_BYTES];
} plot_row_texts;

typedef struct plot_source {
    bool started;
    const char *name_column; /* NULL for none */
    /* Where those lie in the latest block's table, or SIZE_MAX. */
    size_t name_place, text_places[PLOT_MOST_TEXT_COLUMNS];
    esf_file_counts *file_counts;
} plot_source;

/* Call it before reading a block's rows. The first block settles which columns are read. */
esf_status plot_source_enter(plot_source *source, const plot_block *block, esf_arena *arena,
                             plot_run *run);
/* `place` is the row's in the block's dataset. */
void plot_source_read(const plot_source *source, const plot_block *block, size_t place,
                      plot_row_texts *texts);

#endif
