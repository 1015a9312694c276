/* Notes on missing, wild and unseen cells. */
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/data/dataset.h"
#include "core/run/notes.h"

#include <math.h>

enum {
    WILD_CELLS_SHOWN = 20
};

static const char *place_of(esf_arena *arena, const esf_cell_note *note) {
    return esf_format(arena, "%s %zu%s%s, column %zu (%s)", note->line ? "line" : "row",
                      note->line ? note->line : note->row + 1,
                      !note->file  ? ""
                      : note->line ? " of "
                                   : " of all, in ",
                      note->file ? note->file : "", note->column + 1, note->name);
}

static void describe_wild_cells(const esf_listener *listener, const esf_findings *found,
                                bool learning, esf_arena *arena) {
    esf_note(listener, ESF_NOTE_WARNING,
             "%s, far beyond the rest of the column: %s, and %s marked as outside",
             esf_amount(arena, found->wild_cells, "wild cell"),
             learning ? "not learnt from" : "the labels may be wrong",
             esf_amount(arena, found->wild_rows, "row"));
    const size_t shown = esf_min(found->wild_notes, WILD_CELLS_SHOWN);
    for (const esf_cell_note *note = found->wild; note < found->wild + shown; note++)
        esf_note(listener, ESF_NOTE_WARNING, "  %s: %s", place_of(arena, note), note->text);
    if (found->wild_cells > shown)
        esf_note(listener, ESF_NOTE_WARNING, "  and %zu more; their rows have inside = 0",
                 found->wild_cells - shown);
}

esf_status esf_describe_findings(const esf_listener *listener, const esf_findings *found,
                                 bool learning) {
    ESF_REQUIRE(listener, found);
    esf_arena *arena = &(esf_arena){0};
    if (found->rows_with_missing > found->rows_all_missing)
        esf_note(listener, ESF_NOTE_REMARK,
                 "Missing cells in %s: labelled from the cells that are there",
                 esf_amount(arena, found->rows_with_missing - found->rows_all_missing, "row"));
    if (found->rows_all_missing > 0)
        esf_note(listener, ESF_NOTE_REMARK, "All cells missing in %s: left without a label",
                 esf_amount(arena, found->rows_all_missing, "row"));
    if (found->wild_cells > 0)
        describe_wild_cells(listener, found, learning, arena);
    if (found->unseen_cells > 0)
        esf_note(listener, ESF_NOTE_WARNING,
                 "%s of an unseen level, such as '%.80s' on %s: taken as missing",
                 esf_amount(arena, found->unseen_cells, "cell"), found->unseen.text,
                 place_of(arena, &found->unseen));
    return esf_end_notes(arena);
}

bool esf_row_has_wild_target(const esf_dataset *dataset, const esf_target *target,
                             const esf_row_use *uses, size_t row) {
    if (!target || !target->values || !uses || row >= esf_dataset_rows(dataset) ||
        uses[row] != ESF_ROW_UNUSED)
        return false;
    /* Then it is, unless the row has another reason to be unused. */
    const double *weights = esf_dataset_weights(dataset);
    bool has_cells = false;
    for (size_t j = 0; !has_cells && j < dataset->selection.count; j++)
        has_cells = !isnan(esf_matrix_cell(&dataset->selection.cells, row, j));
    return has_cells && !isnan(target->values[row]) && (!weights || weights[row] > 0) &&
           !esf_dataset_row_is_wild(dataset, row);
}

esf_status esf_describe_wild_targets(const esf_run *run, const esf_dataset *dataset,
                                     const esf_target *target, const esf_row_use *uses) {
    esf_arena *arena = &(esf_arena){0};
    for (size_t row = 0, shown = 0; row < target->rows && shown < WILD_CELLS_SHOWN; row++) {
        if (!esf_row_has_wild_target(dataset, target, uses, row))
            continue;
        const esf_cell_note note = esf_note_cell(run->target.table, row, run->target.index, arena);
        ESF_TRY(arena->failed ? esf_end_notes(arena) : ESF_OK);
        esf_note(&run->listener, ESF_NOTE_WARNING, "a wild target on %s: %s",
                 place_of(arena, &note), note.text);
        shown++;
    }
    return esf_end_notes(arena);
}
