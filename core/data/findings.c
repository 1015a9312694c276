/* A dataset's missing, wild and unseen cells: counting them, and saying where they are. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/number_text.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/base/team.h"
#include "core/data/dataset.h"
#include "core/data/pass.h"

#include <math.h>
#include <string.h>

/* Kinds of row. */
enum {
    WITH_MISSING,
    ALL_MISSING,
    WITH_WILD,
    INCOMPLETE, /* with either kind of cell */
    EMPTY,
    KINDS
};

typedef struct {
    esf_pass pass; /* over the cells at face value */
    const double *low, *high;
    int64_t *rows;       /* [block][kind] */
    int64_t *wild_cells; /* [block] */
} survey_job;

typedef struct {
    size_t columns, row, missing, wild;
    int64_t rows[KINDS], wild_cells;
} row_counter;

static void end_row(row_counter *counter) {
    const size_t missing = counter->missing, wild = counter->wild;
    counter->rows[WITH_MISSING] += missing > 0;
    counter->rows[ALL_MISSING] += missing == counter->columns;
    counter->rows[WITH_WILD] += wild > 0;
    counter->rows[INCOMPLETE] += missing + wild > 0;
    counter->rows[EMPTY] += missing + wild == counter->columns;
    counter->wild_cells += (int64_t)wild;
    counter->missing = counter->wild = 0;
}

static void count_cell(void *argument, size_t row, size_t column, double cell) {
    row_counter *counter = argument;
    (void)column;
    if (row != counter->row)
        end_row(counter);
    counter->row = row;
    ++*(isnan(cell) ? &counter->missing : &counter->wild);
}

static esf_status survey_block(void *argument, const esf_task *task) {
    const survey_job *job = argument;
    row_counter counter = {.columns = job->pass.matrix->columns};
    esf_visit_outside(&job->pass, task->index, job->low, job->high, count_cell, &counter);
    end_row(&counter);
    memcpy(job->rows + task->index * KINDS, counter.rows, sizeof counter.rows);
    job->wild_cells[task->index] = counter.wild_cells;
    return ESF_OK;
}

static const double *repeated(double value, size_t count, esf_arena *arena) {
    double *values = ESF_NEW(arena, double, count, 1);
    for (size_t i = 0; values && i < count; i++)
        values[i] = value;
    return values;
}

static esf_status count_rows(esf_dataset *dataset, const esf_context *context) {
    const esf_matrix *tamed = &dataset->selection.cells;
    const esf_matrix whole = esf_matrix_at_face_value(tamed);
    survey_job job = {esf_plan_pass(&whole, context), .low = tamed->tame_low,
                      .high = tamed->tame_high};
    if (!tamed->tame_low) {
        job.low = repeated(-INFINITY, job.pass.period, &dataset->arena);
        job.high = repeated(INFINITY, job.pass.period, &dataset->arena);
    }
    job.rows = ESF_NEW(&dataset->arena, int64_t, job.pass.blocks, KINDS);
    job.wild_cells = ESF_NEW(&dataset->arena, int64_t, job.pass.blocks, 1);
    ESF_TRY(esf_arena_status(&dataset->arena));
    ESF_TRY(esf_parallel_for(context, "check", job.pass.blocks, survey_block, &job));
    for (size_t i = KINDS; i < job.pass.blocks * KINDS; i++)
        job.rows[i % KINDS] += job.rows[i];
    ESF_TRY(esf_team_combine(context, ESF_COMBINE_SUM, job.rows, KINDS));
    if (tamed->tame_low)
        ESF_TRY(esf_team_combine(context, ESF_COMBINE_SUM, job.wild_cells, job.pass.blocks));
    dataset->incomplete_rows = (size_t)job.rows[INCOMPLETE];
    dataset->empty_rows = (size_t)job.rows[EMPTY];
    dataset->wild_in_block = job.wild_cells;
    dataset->findings.rows_with_missing = (size_t)job.rows[WITH_MISSING];
    dataset->findings.rows_all_missing = (size_t)job.rows[ALL_MISSING];
    dataset->findings.wild_rows = (size_t)job.rows[WITH_WILD];
    for (size_t block = 0; block < job.pass.blocks; block++)
        dataset->findings.wild_cells += (size_t)job.wild_cells[block];
    return ESF_OK;
}

esf_cell_note esf_note_cell(const esf_table *table, size_t row, size_t column, esf_arena *arena) {
    char number[ESF_NUMBER_TEXT_BYTES + 1];
    const esf_data_file *file = esf_table_file_of(table, row);
    return (esf_cell_note){
        row,
        esf_table_line(table, row),
        column,
        table->names[column],
        esf_arena_copy_text(arena, esf_table_cell_text(table, row, column, number)),
        file ? file->name : NULL};
}

/* The first wild cell of the row from column j on, or the number of columns. */
static size_t next_wild_cell(const esf_dataset *dataset, size_t row, size_t j) {
    const esf_matrix *tamed = &dataset->selection.cells;
    if (dataset->wild_in_block && dataset->wild_in_block[esf_block_of_row(tamed, row)] == 0)
        return tamed->columns;
    const esf_matrix whole = esf_matrix_at_face_value(tamed);
    for (; j < tamed->columns; j++) {
        const double cell = esf_matrix_cell(&whole, row, j);
        if (cell < tamed->tame_low[j] || cell > tamed->tame_high[j])
            break;
    }
    return j;
}

static void note_wild_cells(esf_dataset *dataset) {
    const esf_selection *chosen = &dataset->selection;
    esf_findings *findings = &dataset->findings;
    const size_t wanted = esf_min(findings->wild_cells, ESF_MOST_CELL_NOTES);
    esf_cell_note *notes = ESF_NEW(&dataset->arena, esf_cell_note, wanted, 1);
    findings->wild = notes;
    for (size_t row = 0; notes && findings->wild_notes < wanted && row < chosen->cells.rows; row++)
        for (size_t j = next_wild_cell(dataset, row, 0);
             j < chosen->count && findings->wild_notes < wanted;
             j = next_wild_cell(dataset, row, j + 1))
            notes[findings->wild_notes++] =
                esf_note_cell(chosen->table, row, chosen->columns[j], &dataset->arena);
}

esf_status esf_dataset_survey(esf_dataset *dataset, const esf_context *context) {
    const esf_selection *chosen = &dataset->selection;
    bool complete = true;
    for (size_t j = 0; j < chosen->count; j++)
        complete &= chosen->statistics[j].missing == 0;
    if (complete)
        return ESF_OK;
    ESF_TRY(count_rows(dataset, context));
    note_wild_cells(dataset);
    for (size_t column = 0; column < chosen->table->cells.columns; column++) {
        const esf_levels *levels = &chosen->levels[column];
        if (levels->unseen > 0 && dataset->findings.unseen_cells == 0)
            dataset->findings.unseen =
                esf_note_cell(chosen->table, levels->first_unseen_row, column, &dataset->arena);
        dataset->findings.unseen_cells += levels->unseen;
    }
    return esf_arena_status(&dataset->arena);
}

const esf_findings *esf_dataset_findings(const esf_dataset *dataset) {
    return dataset ? &dataset->findings : NULL;
}

bool esf_dataset_row_is_wild(const esf_dataset *dataset, size_t row) {
    if (!dataset || !dataset->selection.cells.tame_low || row >= dataset->selection.cells.rows)
        return false;
    const esf_float_mode host_mode = esf_float_mode_enter();
    const bool wild = next_wild_cell(dataset, row, 0) < dataset->selection.count;
    esf_float_mode_leave(host_mode);
    return wild;
}
