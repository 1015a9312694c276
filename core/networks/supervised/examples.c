#include "core/networks/supervised/examples.h"

#include "core/base/call.h"
#include "core/base/gaps.h"
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/model/model.h"
#include "core/networks/supervised/options.h"

#include <math.h>

enum {
    FEWEST_ROWS_TO_SPLIT = 50,
    MOST_HELD_OUT = 5000, /* enough to know an accuracy to half a point */
    HELD_OUT_ONE_IN = 5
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

/* The rows that have a target and at least one cell. */
static esf_row_list usable_rows(const esf_dataset *dataset, const esf_target *target,
                                esf_arena *arena) {
    const size_t columns = esf_dataset_columns(dataset);
    const bool gaps = esf_dataset_incomplete_rows(dataset) > 0;
    esf_row_list usable = {ESF_NEW(arena, size_t, target->rows, 1), 0};
    float *scratch = ESF_NEW(arena, float, columns, 1);
    for (size_t row = 0; !arena->failed && row < target->rows; row++) {
        if (target->values ? isnan(target->values[row]) : target->class_of_row[row] < 0)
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

static double held_out_share(double wanted, size_t rows) {
    if (wanted != ESF_HOLDOUT_AUTO)
        return wanted;
    return rows < FEWEST_ROWS_TO_SPLIT ? 0
                                       : fmin(1.0 / HELD_OUT_ONE_IN, MOST_HELD_OUT / (double)rows);
}

static size_t group_of(const esf_examples *examples, size_t row) {
    return examples->classes ? (size_t)examples->target->class_of_row[row] : 0;
}

/* Holds out the same share of each class, at random. Every class keeps a row to learn from. */
static esf_status split(esf_examples *examples, esf_row_list usable,
                        const esf_training_options *training, esf_arena *arena) {
    const size_t groups = esf_max(examples->classes, 1);
    size_t *unseen = ESF_NEW(arena, size_t, groups, 1), *wanted = ESF_NEW(arena, size_t, groups, 1);
    examples->training.rows = usable.rows;
    examples->held_out.rows = ESF_NEW(arena, size_t, usable.count, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t i = 0; i < usable.count; i++)
        unseen[group_of(examples, usable.rows[i])]++;
    const double share = held_out_share(training->holdout, usable.count);
    for (size_t group = 0, rows = 0, given = 0; group < groups; group++) {
        rows += unseen[group];
        const size_t due = (size_t)round(share * (double)rows) - given;
        wanted[group] = unseen[group] ? esf_min(due, unseen[group] - 1) : 0;
        given += due;
    }
    esf_random random = esf_random_stream(training->seed, "held-out rows", 0);
    for (size_t i = 0; i < usable.count; i++) {
        const size_t row = usable.rows[i], group = group_of(examples, row);
        const bool held = esf_random_below(&random, unseen[group]--) < wanted[group];
        wanted[group] -= held;
        esf_row_list *list = held ? &examples->held_out : &examples->training;
        list->rows[list->count++] = row;
    }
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
        sum += values[rows[i]] / unit;
    const double mean = sum / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[rows[i]] / unit - mean) * (values[rows[i]] / unit - mean);
    const double spread = sqrt(squares / (double)count) * unit;
    examples->target_offset = mean * unit;
    examples->target_scale = spread > 0 ? spread : unit;
}

esf_status esf_examples_prepare(const esf_dataset *dataset, const esf_target *target,
                                const esf_training_options *training, esf_arena *arena,
                                esf_examples *examples) {
    ESF_TRY(check_target(target, esf_dataset_rows(dataset)));
    const esf_row_list usable = usable_rows(dataset, target, arena);
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(check_variety(target, usable));
    *examples = (esf_examples){.dataset = dataset,
                               .target = target,
                               .columns = esf_dataset_columns(dataset),
                               .classes = target->values ? 0 : target->classes};
    ESF_TRY(split(examples, usable, training, arena));
    if (target->values)
        standardise_target(examples);
    return ESF_OK;
}

esf_status esf_split_rows(const esf_dataset *dataset, const esf_target *target,
                          const esf_training_options *training, esf_row_use *uses) {
    ESF_REQUIRE(dataset, training, uses);
    ESF_TRY(esf_fields_check(esf_training_table, training));
    esf_call call;
    ESF_TRY(esf_call_begin(&call, NULL));
    esf_arena arena = {0};
    esf_examples examples;
    const esf_status status = esf_examples_prepare(dataset, target, training, &arena, &examples);
    if (status == ESF_OK) {
        for (size_t row = 0; row < target->rows; row++)
            uses[row] = ESF_ROW_UNUSED;
        for (size_t i = 0; i < examples.training.count; i++)
            uses[examples.training.rows[i]] = ESF_ROW_TRAINING;
        for (size_t i = 0; i < examples.held_out.count; i++)
            uses[examples.held_out.rows[i]] = ESF_ROW_HELD_OUT;
    }
    esf_arena_free(&arena);
    return esf_call_end(&call, status);
}

static void describe(esf_model *model, const esf_examples *examples,
                     const esf_training_options *training) {
    esf_save_settings(model, esf_training_table, training);
    esf_model_set_text(model, ESF_SETTING, "task", examples->classes ? "classify" : "regress");
    if (examples->target->name)
        esf_model_set_text(model, ESF_SETTING, "target", examples->target->name);
    esf_model_set_number(model, ESF_FIGURE, "training_rows", (double)examples->training.count);
    esf_model_set_number(model, ESF_FIGURE, "held_out_rows", (double)examples->held_out.count);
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
