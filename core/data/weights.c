#include "core/data/weights.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/random.h"

#include <math.h>

/* Fractional weights are sampled as if they were this many rows in all. */
#define FINE_PARTS 0x1p40

static esf_status refuse_weight(const esf_table *table, size_t column, size_t row, double weight) {
    const char *fault = isnan(weight) ? "missing" : weight < 0 ? "negative" : "infinite";
    if (column < table->cells.columns)
        return esf_table_fail_at(table, row, column,
                                 "the weight is %s; a row that should not count has weight 0",
                                 fault);
    return ESF_FAIL(ESF_ERROR_INPUT, "the weight of row %zu is %s", row + 1, fault);
}

/* `column` is where they came from, or SIZE_MAX. */
static esf_status survey(const esf_table *table, size_t column, esf_weights *weights) {
    weights->whole = true;
    for (size_t row = 0; row < table->cells.rows; row++) {
        const double weight = weights->of_row[row];
        if (!(weight >= 0 && weight < INFINITY))
            return refuse_weight(table, column, row, weight);
        weights->total += weight;
        weights->largest = weight > weights->largest ? weight : weights->largest;
        weights->zeros += weight == 0;
        weights->whole &= weight == floor(weight);
    }
    weights->whole &= weights->total < ESF_EXACT_WHOLE_NUMBERS;
    if (weights->total == 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "all the weights are zero, so no row counts");
    if (weights->total > ESF_LARGEST_WEIGHT || weights->largest < 1 / ESF_LARGEST_WEIGHT)
        return ESF_FAIL(ESF_ERROR_LIMIT, "the weights add up to %g; bring them nearer to 1",
                        weights->total);
    return ESF_OK;
}

esf_status esf_read_weights(const esf_table *table, const esf_dataset_options *options,
                            esf_arena *arena, const esf_weights **weights) {
    *weights = NULL;
    if (!options->weights && !options->weight_column)
        return ESF_OK;
    if (options->weights && options->weight_column)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "give the weights as an array or a column, not both");
    const size_t rows = table->cells.rows;
    esf_weights *made = ESF_NEW(arena, esf_weights, 1, 1);
    double *of_row = options->weights
                         ? esf_arena_copy(arena, options->weights, rows, sizeof *of_row)
                         : ESF_NEW(arena, double, rows, 1);
    ESF_TRY(esf_arena_status(arena));
    size_t column = SIZE_MAX;
    if (options->weight_column) {
        ESF_TRY(esf_table_find_column(table, options->weight_column, &column));
        ESF_TRY(esf_table_numbers(table, column, 0, rows, of_row));
    }
    made->of_row = of_row;
    *weights = made;
    return survey(table, column, made);
}

void esf_sample_matrix(const esf_matrix *matrix, size_t most, esf_row_sample *sample) {
    const esf_weights *weights = matrix->weights;
    const double parts = !weights         ? (double)matrix->rows
                         : weights->whole ? weights->total
                                          : FINE_PARTS;
    sample->count = esf_min((size_t)parts, most);
    esf_random random = esf_random_stream(0, "scale", 0);
    esf_random_sample(&random, (size_t)parts, sample->count, sample->rows);
    if (!weights)
        return;
    /* The running total is summed as the total was, so it passes every place before the end. */
    double reached = weights->of_row[0];
    for (size_t i = 0, row = 0; i < sample->count; i++) {
        const double place = (double)sample->rows[i] * (weights->total / parts);
        while (reached <= place)
            reached += weights->of_row[++row];
        sample->rows[i] = row;
    }
}
