#include "cli/pipeline/scores.h"

#include "core/base/numbers.h"

#include <math.h>
#include <search.h>
#include <string.h>

enum {
    STRETCH_ROWS = 4096
};

typedef struct {
    const char *name;
    int32_t number;
} named_class;

static int compare_names(const void *first, const void *second) {
    return strcmp(((const named_class *)first)->name, ((const named_class *)second)->name);
}

static esf_status number_name(cli_scores *scores, const char *name, int32_t *number) {
    const named_class wanted = {name, scores->name_count};
    named_class **found = tfind(&wanted, &scores->numbers_by_name, compare_names);
    if (!found) {
        const named_class copy = {esf_arena_copy_text(&scores->arena, name), scores->name_count++};
        const named_class *kept = esf_arena_copy(&scores->arena, &copy, 1, sizeof copy);
        found = kept ? tsearch(kept, &scores->numbers_by_name, compare_names) : NULL;
    }
    if (!found)
        return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory");
    *number = (*found)->number;
    return ESF_OK;
}

static esf_status start_classes(cli_scores *scores, const esf_model *model) {
    const char *const *names;
    const size_t count = esf_model_class_names(model, &names);
    int32_t number;
    for (size_t i = 0; i < count; i++)
        ESF_TRY(number_name(scores, names[i], &number));
    return esf_contingency_create(&scores->pairs);
}

static void forget_table(cli_scores *scores) {
    esf_categories_free(&scores->classes);
    scores->classes = (esf_categories){0};
    esf_arena_free(&scores->table_arena);
}

esf_status cli_scores_load(cli_scores *scores, const esf_model *model, const cli_column *known) {
    forget_table(scores);
    if (esf_model_outputs(model) & ESF_OUTPUT_VALUE) {
        const size_t rows = esf_table_rows(known->table);
        scores->values = ESF_NEW(&scores->table_arena, double, rows, 1);
        ESF_TRY(esf_arena_status(&scores->table_arena));
        return esf_table_numbers(known->table, known->index, 0, rows, scores->values);
    }
    if (!scores->pairs)
        ESF_TRY(start_classes(scores, model));
    ESF_TRY(esf_table_categories(known->table, known->index, &scores->classes));
    scores->number_of_class = ESF_NEW(&scores->table_arena, int32_t, scores->classes.classes, 1);
    ESF_TRY(esf_arena_status(&scores->table_arena));
    for (size_t i = 0; i < scores->classes.classes; i++)
        ESF_TRY(number_name(scores, scores->classes.names[i], &scores->number_of_class[i]));
    return ESF_OK;
}

static void add_value(cli_scores *scores, double known, double predicted) {
    if (isnan(known) || isnan(predicted))
        return;
    const double step = known - scores->mean;
    scores->mean += step / (double)++scores->rows;
    scores->squared_deviations += step * (known - scores->mean);
    scores->squared_errors += (predicted - known) * (predicted - known);
    scores->absolute_errors += fabs(predicted - known);
}

/* Where a model has no classes, its units stand for them. */
static esf_status add_classes(cli_scores *scores, const esf_labels *labels, size_t first,
                              size_t count) {
    const int32_t *found = labels->class_index ? labels->class_index : (int32_t *)labels->unit;
    int32_t known[STRETCH_ROWS];
    for (size_t start = 0; start < count; start += STRETCH_ROWS) {
        const size_t length = esf_min(STRETCH_ROWS, count - start);
        for (size_t i = 0; i < length; i++) {
            const int32_t class_index = scores->classes.class_of_row[first + start + i];
            known[i] = class_index < 0 ? ESF_NO_CLASS : scores->number_of_class[class_index];
            scores->rows += known[i] >= 0 && found[start + i] >= 0;
            scores->right_rows += known[i] >= 0 && found[start + i] == known[i];
        }
        ESF_TRY(esf_contingency_add(scores->pairs, found + start, known, length));
    }
    return ESF_OK;
}

esf_status cli_scores_add(cli_scores *scores, const esf_labels *labels, size_t first,
                          size_t count) {
    for (size_t i = 0; scores->values && i < count; i++)
        add_value(scores, scores->values[first + i], labels->value[i]);
    return scores->pairs ? add_classes(scores, labels, first, count) : ESF_OK;
}

esf_status cli_scores_finish(const cli_scores *scores, cli_job *job) {
    const double rows = (double)scores->rows;
    const char *const *names;
    if (scores->rows == 0) {
        if (scores->values || scores->pairs)
            cli_warn("no row has both a known label and one of ours, so there is no score");
        return ESF_OK;
    }
    if (scores->values) {
        cli_add_number(job, ESF_FIGURE, "rmse", sqrt(scores->squared_errors / rows));
        cli_add_number(job, ESF_FIGURE, "mae", scores->absolute_errors / rows);
        cli_add_number(job, ESF_FIGURE, "r2",
                       1 - scores->squared_errors / scores->squared_deviations);
        return ESF_OK;
    }
    if (esf_model_class_names(job->model, &names) > 0)
        cli_add_number(job, ESF_FIGURE, "accuracy", (double)scores->right_rows / rows);
    if (!job->truth.table)
        return ESF_OK;
    esf_agreement agreement;
    ESF_TRY(esf_contingency_agreement(scores->pairs, &agreement));
    cli_add_number(job, ESF_FIGURE, "ari", agreement.adjusted_rand_index);
    cli_add_number(job, ESF_FIGURE, "nmi", agreement.normalised_mutual_information);
    return ESF_OK;
}

static void leave_to_arena(void *entry) {
    (void)entry;
}

void cli_scores_free(cli_scores *scores) {
    forget_table(scores);
    tdestroy(scores->numbers_by_name, leave_to_arena);
    esf_contingency_free(scores->pairs);
    esf_arena_free(&scores->arena);
}
