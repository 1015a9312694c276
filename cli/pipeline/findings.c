#include "cli/pipeline/findings.h"

#include "cli/pipeline/team.h"
#include "core/base/numbers.h"

enum {
    WILD_CELLS_SHOWN = 20
};

static esf_cell_note keep_note(cli_job *job, esf_cell_note note) {
    note.row += job->rows;
    note.name = esf_arena_copy_text(&job->arena, note.name);
    note.text = esf_arena_copy_text(&job->arena, note.text);
    note.file = note.file ? esf_arena_copy_text(&job->arena, note.file) : NULL;
    return note;
}

esf_status cli_add_findings(cli_job *job) {
    const esf_findings *found = esf_dataset_findings(job->dataset);
    esf_findings *all = &job->findings;
    all->wild = job->wild_notes;
    for (size_t i = 0; i < found->wild_notes && all->wild_notes < ESF_MOST_CELL_NOTES; i++)
        job->wild_notes[all->wild_notes++] = keep_note(job, found->wild[i]);
    if (all->unseen_cells == 0 && found->unseen_cells > 0)
        all->unseen = keep_note(job, found->unseen);
    all->rows_with_missing += found->rows_with_missing;
    all->rows_all_missing += found->rows_all_missing;
    all->wild_cells += found->wild_cells;
    all->wild_rows += found->wild_rows;
    all->unseen_cells += found->unseen_cells;
    job->rows += esf_dataset_rows(job->dataset);
    return esf_arena_status(&job->arena);
}

static const char *place_of(cli_job *job, const esf_cell_note *note) {
    return cli_format(&job->arena, "%s %zu%s%s, column %zu (%s)", note->line ? "line" : "row",
                      note->line ? note->line : note->row + 1,
                      !note->file  ? ""
                      : note->line ? " of "
                                   : " of all, in ",
                      note->file ? note->file : "", note->column + 1, note->name);
}

static void describe_wild_cells(cli_job *job) {
    const esf_findings *found = &job->findings;
    cli_warn("%s, far beyond the rest of the column: %s, and %s marked as outside",
             cli_amount(&job->arena, found->wild_cells, "wild cell"),
             job->command->network ? "not learnt from" : "the labels may be wrong",
             cli_amount(&job->arena, found->wild_rows, "row"));
    const size_t shown = esf_min(found->wild_notes, WILD_CELLS_SHOWN);
    for (const esf_cell_note *note = found->wild; note < found->wild + shown; note++)
        cli_warn("  %s: %s", place_of(job, note), note->text);
    if (found->wild_cells > shown)
        cli_warn("  and %zu more; their rows have inside = 0", found->wild_cells - shown);
}

void cli_describe_findings(cli_job *job) {
    const esf_findings *found = &job->findings;
    if (found->rows_with_missing > found->rows_all_missing)
        cli_say("Missing cells in %s: labelled from the cells that are there",
                cli_amount(&job->arena, found->rows_with_missing - found->rows_all_missing, "row"));
    if (found->rows_all_missing > 0)
        cli_say("All cells missing in %s: left without a label",
                cli_amount(&job->arena, found->rows_all_missing, "row"));
    if (found->wild_cells > 0 && cli_leads(job))
        describe_wild_cells(job);
    if (found->unseen_cells > 0 && cli_leads(job))
        cli_warn("%s of an unseen level, such as '%.80s' on %s: taken as missing",
                 cli_amount(&job->arena, found->unseen_cells, "cell"), found->unseen.text,
                 place_of(job, &found->unseen));
}

json_t *cli_add_findings_json(const cli_job *job, json_t *object) {
    const esf_findings *found = &job->findings;
    if (found->unseen_cells > 0)
        object =
            esf_json_set(object, "unseen_cells", json_integer((json_int_t)found->unseen_cells));
    if (found->wild_cells == 0)
        return object;
    json_t *notes = json_array();
    for (const esf_cell_note *note = found->wild; note < found->wild + found->wild_notes; note++)
        notes = esf_json_append(
            notes, json_pack("{s:I, s:o, s:s, s:s}", "row", (json_int_t)note->row, "line",
                             note->line ? json_integer((json_int_t)note->line) : json_null(),
                             "column", note->name, "value", note->text));
    object = esf_json_set(object, "wild_cells", json_integer((json_int_t)found->wild_cells));
    return esf_json_set(object, "first_wild_cells", notes);
}
