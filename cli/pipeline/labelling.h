/* Labelling in blocks. Each block is written, scored and shown to the report, then forgotten. */
#ifndef ESF_CLI_LABELLING_H
#define ESF_CLI_LABELLING_H

#include "cli/command.h"

/* Starts zeroed, but for the job. */
typedef struct cli_labelling {
    cli_job *job;
    esf_reader *reader; /* of the batches after job->table, if any */
    esf_predictor *predictor;
    esf_labels *block;
    char *text; /* of a block, on its way to rank 0 */
    size_t text_bytes, rows_done, outside_rows;
    esf_evaluation *evaluation; /* NULL if nothing is known */
    /* Of the present table. `known` borrows from the next two. */
    esf_target known;
    esf_categories known_classes;
    double *known_values;
    plot_collector *collector;
    esf_file_counts *counts; /* the caller's, if there are several files */
} cli_labelling;

/* Labels job->dataset, whose rows follow those of earlier calls. Rank 0 has the stream, and
 * the other ranks pass NULL. */
esf_status cli_label_dataset(cli_labelling *labelling, FILE *stream);

/* Both come after the last dataset. */
esf_status cli_score_labels(cli_labelling *labelling);
/* For the summary. The report has its own account of them. */
void cli_count_outside(const cli_labelling *labelling);
esf_status cli_report_labels(cli_labelling *labelling);

void cli_labelling_free(cli_labelling *labelling);

#endif
