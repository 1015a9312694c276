#include "cli/pipeline/findings.h"

#include "cli/pipeline/run.h"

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

void cli_describe_findings(cli_job *job) {
    const esf_run run = cli_run_of(job);
    esf_describe_findings(&run.listener, &job->findings, job->command->network != NULL);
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
