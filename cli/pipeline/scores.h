/* How a model's labels compare with the known ones, gathered block by block. */
#ifndef ESF_CLI_SCORES_H
#define ESF_CLI_SCORES_H

#include "cli/command.h"

/* Starts zeroed. */
typedef struct cli_scores {
    /* The known labels of the present table: classes, or numbers for a regression. */
    esf_categories classes;
    double *values;

    esf_arena arena, table_arena;
    /* Batches number their classes apart, so each name gets one number: the model's, if it has. */
    void *numbers_by_name;
    int32_t name_count;
    int32_t *number_of_class;
    esf_contingency *pairs;
    uint64_t rows, right_rows;
    double mean, squared_deviations, squared_errors, absolute_errors;
} cli_scores;

/* Takes the known labels of the next table. */
esf_status cli_scores_load(cli_scores *scores, const esf_model *model, const cli_column *known);

/* `labels` starts at row `first` of that table. */
esf_status cli_scores_add(cli_scores *scores, const esf_labels *labels, size_t first, size_t count);

/* Adds the figures to the job. */
esf_status cli_scores_finish(const cli_scores *scores, cli_job *job);
void cli_scores_free(cli_scores *scores);

#endif
