#include "plots/run/source.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

#include <string.h>

#define ELLIPSIS "…"

static size_t place_of(const esf_table *table, const char *name) {
    size_t column = 0;
    return table && name && esf_table_find_column(table, name, &column) == ESF_OK ? column
                                                                                  : SIZE_MAX;
}

static bool is_same(const char *name, const char *other) {
    return other && strcmp(name, other) == 0;
}

static void choose_columns(plot_source *source, const plot_block *block, esf_arena *arena,
                           plot_run *run) {
    const esf_table *table = esf_dataset_table(block->dataset);
    run->names_were_given = block->row_names || block->name_column;
    const char *name =
        run->names_were_given ? block->name_column : esf_dataset_name_column(block->dataset);
    source->name_column = name ? esf_arena_copy_text(arena, name) : NULL;
    const esf_left_out *left_out;
    const size_t count = esf_dataset_left_out(block->dataset, &left_out);
    for (const esf_left_out *column = left_out; count && column < left_out + count; column++) {
        if (is_same(column->name, name) ||
            (block->known && is_same(column->name, block->known->name)))
            continue;
        if (run->left_out < PLOT_MOST_LEFT_OUT)
            run->left_out_names[run->left_out] = esf_arena_copy_text(arena, column->name);
        run->left_out++;
        if (run->text_columns < PLOT_MOST_TEXT_COLUMNS &&
            esf_table_column_is_text(table, place_of(table, column->name)))
            run->text_column_names[run->text_columns++] = esf_arena_copy_text(arena, column->name);
    }
}

static esf_status count_files(plot_source *source, const plot_block *block, plot_run *run) {
    const esf_table *table = esf_dataset_table(block->dataset);
    const esf_data_file *files;
    const size_t held = esf_table_files(table, &files);
    if (held == 0 || run->classes == 0)
        return ESF_OK;
    run->files = esf_max(run->files, files[held - 1].index + 1);
    if (!source->file_counts)
        ESF_TRY(esf_file_counts_create(run->model, esf_max(run->files, PLOT_MOST_FILES),
                                       &source->file_counts));
    run->file_counts = source->file_counts;
    return esf_file_counts_of(run->file_counts, run->files - 1, NULL, NULL) == 0
               ? ESF_OK
               : esf_file_counts_add(source->file_counts, table, block->first, block->count,
                                     &block->labels);
}

esf_status plot_source_enter(plot_source *source, const plot_block *block, esf_arena *arena,
                             plot_run *run) {
    if (!source->started)
        choose_columns(source, block, arena, run);
    source->started = true;
    ESF_TRY(esf_arena_status(arena));
    const esf_table *table = esf_dataset_table(block->dataset);
    source->name_place = place_of(table, source->name_column);
    for (size_t i = 0; i < PLOT_MOST_TEXT_COLUMNS; i++)
        source->text_places[i] = place_of(table, run->text_column_names[i]);
    if (block->first == 0) {
        const esf_findings *found = esf_dataset_findings(block->dataset);
        run->incomplete_rows += found->rows_with_missing - found->rows_all_missing;
    }
    return count_files(source, block, run);
}

/* Text that did not fit ends after a whole character, with an ellipsis. */
static void mark_if_cut(char *text, size_t room, size_t length) {
    if (length < room)
        return;
    size_t end = room - sizeof ELLIPSIS;
    while (end > 0 && (text[end] & 0xc0) == 0x80)
        end--;
    memcpy(text + end, ELLIPSIS, sizeof ELLIPSIS);
}

static void read_cell(const plot_block *block, size_t place, size_t column, char *text,
                      size_t room) {
    mark_if_cut(text, room,
                esf_table_cell(esf_dataset_table(block->dataset), place, column, text, room));
}

void plot_source_read(const plot_source *source, const plot_block *block, size_t place,
                      plot_row_texts *texts) {
    read_cell(block, place, source->name_place, texts->name, sizeof texts->name);
    const esf_categories *names = block->row_names;
    if (names && names->class_of_row[place] != ESF_NO_CLASS)
        mark_if_cut(texts->name, sizeof texts->name,
                    (size_t)snprintf(texts->name, sizeof texts->name, "%s",
                                     names->names[names->class_of_row[place]]));
    for (size_t i = 0; i < PLOT_MOST_TEXT_COLUMNS; i++)
        read_cell(block, place, source->text_places[i], texts->cells[i], PLOT_TEXT_BYTES);
    const esf_findings *found = esf_dataset_findings(block->dataset);
    const bool wild = found->wild_cells > 0 && esf_dataset_row_is_wild(block->dataset, place);
    snprintf(texts->wild_cell, sizeof texts->wild_cell, "%s", wild ? "a wild cell" : "");
    for (size_t i = wild ? found->wild_notes : 0; i-- > 0;)
        if (found->wild[i].row == place)
            mark_if_cut(texts->wild_cell, sizeof texts->wild_cell,
                        (size_t)snprintf(texts->wild_cell, sizeof texts->wild_cell,
                                         "a wild cell: %s %s", found->wild[i].name,
                                         found->wild[i].text));
}
