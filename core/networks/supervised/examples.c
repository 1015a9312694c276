#include "core/networks/supervised/examples.h"

#include "core/base/call.h"
#include "core/base/gaps.h"
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/model/model.h"
#include "core/networks/supervised/options.h"
#include "core/networks/supervised/split.h"
#include "core/networks/supervised/wild_rows.h"

#include <math.h>
#include <string.h>

enum {
    /* Weights lengthen an epoch up to the greater of these. */
    AMPLE_EPOCH_ROWS = 1 << 18,
    AMPLE_REPEATS = 4
};

static esf_status check_target(const esf_target *target, size_t rows) {
    if (!target || !target->class_of_row == !target->values)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "a target needs either classes or values");
    if (target->rows != rows)
        return ESF_FAIL(ESF_ERROR_INPUT, "the target has %zu rows, but the data has %zu",
                        target->rows, rows);
    if (target->class_of_row && target->classes > ESF_MAX_TARGET_CLASSES)
        return ESF_FAIL(ESF_ERROR_LIMIT, "the target has %zu classes; the limit is %d",
                        target->classes, ESF_MAX_TARGET_CLASSES);
    for (size_t row = 0; target->values && row < rows; row++)
        if (isinf(target->values[row]))
            return ESF_FAIL(ESF_ERROR_INPUT, "the target of row %zu is infinite", row + 1);
    for (size_t row = 0; target->class_of_row && row < rows; row++)
        if (target->class_of_row[row] < ESF_NO_CLASS ||
            target->class_of_row[row] >= (int32_t)target->classes)
            return ESF_FAIL(ESF_ERROR_ARGUMENT, "row %zu has class %d, but there are %zu classes",
                            row + 1, target->class_of_row[row], target->classes);
    return ESF_OK;
}

/* The rows that have a target, a weight and at least one cell. */
static esf_row_list usable_rows(const esf_dataset *dataset, const esf_target *target,
                                esf_arena *arena) {
    const size_t columns = esf_dataset_columns(dataset);
    const bool gaps = esf_dataset_incomplete_rows(dataset) > 0;
    esf_row_list usable = {ESF_NEW(arena, size_t, target->rows, 1), 0};
    float *scratch = ESF_NEW(arena, float, columns, 1);
    const double *weights = esf_dataset_weights(dataset);
    for (size_t row = 0; !arena->failed && row < target->rows; row++) {
        if (target->values ? isnan(target->values[row]) : target->class_of_row[row] < 0)
            continue;
        if (weights && weights[row] == 0)
            continue;
        if (!gaps || !esf_row_is_blank(esf_dataset_block(dataset, row, 1, scratch), columns))
            usable.rows[usable.count++] = row;
    }
    return usable;
}

static esf_status check_variety(const esf_target *target, esf_row_list usable) {
    if (usable.count == 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "the target is missing in every row that has data");
    const size_t first = usable.rows[0];
    for (const size_t *row = usable.rows; row < usable.rows + usable.count; row++)
        if (target->values ? target->values[*row] != target->values[first]
                           : target->class_of_row[*row] != target->class_of_row[first])
            return ESF_OK;
    if (target->values)
        return ESF_FAIL(ESF_ERROR_INPUT, "the target is %g in every row: there is nothing to learn",
                        target->values[first]);
    if (target->class_names)
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "the target has a single class, '%s': at least two are needed",
                        target->class_names[target->class_of_row[first]]);
    return ESF_FAIL(ESF_ERROR_INPUT, "the target has a single class: at least two are needed");
}

double esf_total_weight(const esf_examples *examples, esf_row_list rows) {
    double total = examples->weight ? 0 : (double)rows.count;
    for (size_t i = 0; examples->weight && i < rows.count; i++)
        total += examples->weight[rows.rows[i]];
    return total;
}

esf_row_list esf_even_sample(esf_row_list rows, size_t most, esf_arena *arena) {
    const size_t count = esf_min(rows.count, most);
    const esf_row_list sample = {ESF_NEW(arena, size_t, count, 1), count};
    if (!sample.rows)
        return sample;
    esf_random random = esf_random_stream(0, "even sample", 0);
    esf_random_sample(&random, rows.count, count, sample.rows);
    for (size_t i = 0; i < count; i++)
        sample.rows[i] = rows.rows[sample.rows[i]];
    return sample;
}

/* Systematic resampling: the weights lie end to end, and are hit at equal steps from a random
 * start. A row of weight 3 is then shown exactly three times, and one of 0.5 in every other epoch.
 */
void esf_draw_epoch(const esf_examples *examples, esf_random *random, size_t *rows) {
    const esf_row_list list = examples->training;
    const double step = esf_total_weight(examples, list) / (double)examples->epoch_rows;
    const double start = examples->weight ? esf_random_uniform(random) : 0;
    double end = esf_example_weight(examples, list.rows[0]);
    for (size_t drawn = 0, i = 0; drawn < examples->epoch_rows; drawn++) {
        while (end <= (start + (double)drawn) * step && i + 1 < list.count)
            end += esf_example_weight(examples, list.rows[++i]);
        rows[drawn] = list.rows[i];
    }
}

static size_t epoch_rows(const esf_examples *examples) {
    const size_t count = examples->training.count;
    const double most = (double)esf_max(AMPLE_EPOCH_ROWS, AMPLE_REPEATS * count);
    return esf_max(count,
                   (size_t)fmin(round(esf_total_weight(examples, examples->training)), most));
}

static esf_status weigh_classes(esf_examples *examples, esf_arena *arena) {
    double *weight = examples->class_weight = ESF_NEW(arena, double, examples->classes, 1);
    ESF_TRY(esf_arena_status(arena));
    const esf_row_list list = examples->training;
    for (const size_t *row = list.rows; row < list.rows + list.count; row++)
        weight[examples->target->class_of_row[*row]] += esf_example_weight(examples, *row);
    for (size_t k = 1; k < examples->classes; k++)
        if (weight[k] > weight[examples->commonest_class])
            examples->commonest_class = k;
    return ESF_OK;
}

/* Works in units of the largest value, so that no square overflows or vanishes. */
static void standardise_target(esf_examples *examples) {
    const double *values = examples->target->values;
    const size_t *rows = examples->training.rows, count = examples->training.count;
    double unit = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        unit = fmax(unit, fabs(values[rows[i]]));
    unit = unit > 0 ? unit : 1;
    for (size_t i = 0; i < count; i++)
        sum += esf_example_weight(examples, rows[i]) * (values[rows[i]] / unit);
    const double total = esf_total_weight(examples, examples->training), mean = sum / total;
    for (size_t i = 0; i < count; i++)
        squares += esf_example_weight(examples, rows[i]) * (values[rows[i]] / unit - mean) *
                   (values[rows[i]] / unit - mean);
    const double spread = sqrt(squares / total) * unit;
    examples->target_offset = mean * unit;
    examples->target_scale = spread > 0 ? spread : unit;
}

esf_status esf_examples_prepare(const esf_dataset *dataset, const esf_target *target,
                                const esf_training_options *training, const esf_context *context,
                                esf_arena *arena, esf_examples *examples) {
    ESF_TRY(check_target(target, esf_dataset_rows(dataset)));
    const esf_row_list usable = usable_rows(dataset, target, arena);
    ESF_TRY(esf_arena_status(arena));

    *examples = (esf_examples){.dataset = dataset,
                               .target = target,
                               .columns = esf_dataset_columns(dataset),
                               .classes = target->values ? 0 : target->classes,
                               .training = usable,
                               .uses = ESF_NEW(arena, esf_row_use, target->rows, 1)};
    if (esf_dataset_weights(dataset))
        examples->weight =
            esf_arena_copy(arena, esf_dataset_weights(dataset), target->rows, sizeof(double));
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(check_variety(target, usable));
    ESF_TRY(esf_drop_wild_rows(examples, context, arena));
    ESF_TRY(check_variety(target, examples->training));
    for (size_t i = 0; i < examples->training.count; i++)
        examples->uses[examples->training.rows[i]] = ESF_ROW_TRAINING;
    ESF_TRY(esf_split_examples(examples, training, context, arena));
    examples->epoch_rows = epoch_rows(examples);
    if (!target->values)
        return weigh_classes(examples, arena);
    standardise_target(examples);
    return ESF_OK;
}

esf_status esf_split_rows(const esf_dataset *dataset, const esf_target *target,
                          const esf_training_options *training, esf_row_use *uses) {
    ESF_REQUIRE(dataset, training, uses);
    ESF_TRY(esf_fields_check(esf_training_table, training));
    esf_call call;
    ESF_TRY(esf_call_begin(&call, &(esf_context){.threads = 1}));
    esf_arena arena = {0};
    esf_examples examples;
    const esf_status status =
        esf_examples_prepare(dataset, target, training, &call.context, &arena, &examples);
    if (status == ESF_OK)
        memcpy(uses, examples.uses, target->rows * sizeof *uses);
    esf_arena_free(&arena);
    return esf_call_end(&call, status);
}

static void describe(esf_model *model, const esf_examples *examples,
                     const esf_training_options *training) {
    esf_save_settings(model, esf_training_table, training);
    esf_model_set_text(model, ESF_SETTING, "task", examples->classes ? "classify" : "regress");
    if (examples->target->name)
        esf_model_set_text(model, ESF_SETTING, "target", examples->target->name);
    size_t rows[ESF_ROW_HELD_OUT + 1] = {0};
    for (size_t row = 0; row < examples->target->rows; row++)
        rows[examples->uses[row]]++;
    esf_model_set_number(model, ESF_FIGURE, "training_rows", (double)rows[ESF_ROW_TRAINING]);
    esf_model_set_number(model, ESF_FIGURE, "held_out_rows", (double)rows[ESF_ROW_HELD_OUT]);
}

esf_status esf_supervised_model(const char *network, const esf_examples *examples,
                                const esf_training_options *training, esf_model **model) {
    esf_arena arena = {0};
    const char *const *names = examples->target->class_names;
    if (examples->classes && !names)
        names = esf_arena_numerals(&arena, examples->classes);
    esf_status status = esf_arena_status(&arena);
    if (status == ESF_OK)
        status = esf_model_create(network, esf_dataset_scaling(examples->dataset), model);
    if (status == ESF_OK)
        describe(*model, examples, training);
    if (status == ESF_OK && examples->classes)
        esf_model_set_class_names(*model, names, examples->classes);
    esf_arena_free(&arena);
    return status;
}

esf_status esf_supervised_check(const esf_model *model, size_t *classes) {
    const char *const *names;
    *classes = esf_model_class_names(model, &names);
    if (!esf_model_fact_is(model, "task", *classes ? "classify" : "regress"))
        return ESF_FAIL(ESF_ERROR_INPUT, "the model's task does not fit its class names");
    return ESF_OK;
}
