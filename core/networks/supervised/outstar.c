/* Grossberg's outstar rule moves the winning unit's output toward the target. With a rate of
 * 1 / wins it ends at the mean over the unit's rows, which is worked out here directly. */
#include "core/networks/supervised/outstar.h"

#include "core/base/error.h"
#include "core/model/model.h"
#include "core/prototype/scan.h"

#include <math.h>
#include <string.h>

enum {
    MOST_SHARES = 1 << 20,
    CURVE_POINTS = 8 /* each with twice the rows of the one before */
};

typedef struct {
    const esf_examples *examples;
    const esf_tensor *codes;
    uint32_t *winner; /* of each row of the dataset */
    size_t *rows;     /* this and the rest are for each unit */
    double *weight;
    int32_t *class_index;
    float *confidence;
    double *value;     /* standardised */
    size_t *answering; /* the unit itself, unless it has no rows */
    size_t empty_units;
} outstar;

static esf_status keep_winners(void *job, const esf_scan_block *block) {
    const outstar *layer = job;
    memcpy(layer->winner + block->first, block->matches.winner, block->count * sizeof(uint32_t));
    return ESF_OK;
}

static esf_status find_winners(outstar *layer, const esf_context *context) {
    const esf_scan scan = {.dataset = layer->examples->dataset,
                           .count = layer->examples->target->rows,
                           .codes = layer->codes->values,
                           .units = layer->codes->rows,
                           .metric = ESF_METRIC_EUCLIDEAN,
                           .phase = "outputs",
                           .visit = keep_winners,
                           .job = layer};
    return esf_scan_dataset(&scan, context);
}

static void learn_values(const outstar *layer, esf_row_list training) {
    for (const size_t *row = training.rows; row < training.rows + training.count; row++)
        layer->value[layer->winner[*row]] += esf_standard_value(layer->examples, *row) *
                                             esf_example_weight(layer->examples, *row) /
                                             layer->weight[layer->winner[*row]];
}

/* The lowest class wins a tie. Leaves the votes at zero. */
static void take_majority(const outstar *layer, size_t unit, const size_t *rows, double *votes) {
    const int32_t *class_of_row = layer->examples->target->class_of_row;
    const size_t *end = rows + layer->rows[unit];
    int32_t best = class_of_row[rows[0]];
    for (const size_t *row = rows; row < end; row++) {
        const int32_t own = class_of_row[*row];
        votes[own] += esf_example_weight(layer->examples, *row);
        if (votes[own] > votes[best] || (votes[own] == votes[best] && own < best))
            best = own;
    }
    layer->class_index[unit] = best;
    layer->confidence[unit] = (float)(votes[best] / layer->weight[unit]);
    for (const size_t *row = rows; row < end; row++)
        votes[class_of_row[*row]] = 0;
}

/* Groups the rows by unit, since a table of units by classes could be huge. */
static esf_status learn_classes(const outstar *layer, esf_row_list training, esf_arena *arena) {
    const size_t units = layer->codes->rows;
    size_t *place = ESF_NEW(arena, size_t, units, 1);
    double *votes = ESF_NEW(arena, double, layer->examples->classes, 1);
    size_t *grouped = ESF_NEW(arena, size_t, training.count, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t unit = 0, end = 0; unit < units; unit++)
        place[unit] = end += layer->rows[unit];
    for (const size_t *row = training.rows; row < training.rows + training.count; row++)
        grouped[--place[layer->winner[*row]]] = *row;
    for (size_t unit = 0; unit < units; unit++)
        if (layer->rows[unit])
            take_majority(layer, unit, grouped + place[unit], votes);
    return ESF_OK;
}

/* A unit without rows answers as the nearest with some, and its confidence stays 0. */
static esf_status fill_empty_units(outstar *layer, const esf_context *context, esf_arena *arena) {
    const size_t units = layer->codes->rows, columns = layer->codes->columns;
    const float *codes = layer->codes->values;
    float *sorted = ESF_NEW(arena, float, units, columns); /* those with rows come first */
    size_t *origin = ESF_NEW(arena, size_t, units, 1);
    uint32_t *nearest = ESF_NEW(arena, uint32_t, units, 1);
    ESF_TRY(esf_arena_status(arena));
    size_t used = 0, empty = 0;
    for (size_t unit = 0; unit < units; unit++) {
        const size_t place = layer->rows[unit] ? used++ : units - ++empty;
        origin[place] = layer->answering[unit] = unit;
        memcpy(sorted + place * columns, codes + unit * columns, columns * sizeof *codes);
    }
    layer->empty_units = empty;
    if (empty)
        ESF_TRY(esf_search(sorted + used * columns, empty, sorted, used, columns,
                           ESF_METRIC_EUCLIDEAN, context, &(esf_matches){.winner = nearest}));
    for (size_t i = 0; i < empty; i++) {
        const size_t unit = origin[used + i], other = layer->answering[unit] = origin[nearest[i]];
        layer->class_index[unit] = layer->class_index[other];
        layer->value[unit] = layer->value[other];
    }
    return ESF_OK;
}

/* Learns afresh from these rows. */
static esf_status learn_rows(outstar *layer, esf_row_list rows, const esf_context *context) {
    for (size_t unit = 0; unit < layer->codes->rows; unit++) {
        layer->rows[unit] = 0;
        layer->weight[unit] = layer->value[unit] = layer->confidence[unit] = 0;
    }
    for (const size_t *row = rows.rows; row < rows.rows + rows.count; row++) {
        layer->rows[layer->winner[*row]]++;
        layer->weight[layer->winner[*row]] += esf_example_weight(layer->examples, *row);
    }
    esf_arena arena = {0};
    esf_status status = ESF_OK;
    if (layer->examples->classes)
        status = learn_classes(layer, rows, &arena);
    else
        learn_values(layer, rows);
    if (status == ESF_OK)
        status = fill_empty_units(layer, context, &arena);
    esf_arena_free(&arena);
    return status;
}

static esf_score score_rows(const outstar *layer, esf_row_list rows, esf_outcome *outcomes) {
    const esf_examples *examples = layer->examples;
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = rows.rows[i], unit = layer->winner[row];
        const double error = examples->classes
                                 ? layer->class_index[unit] != examples->target->class_of_row[row]
                                 : layer->value[unit] - esf_standard_value(examples, row);
        outcomes[i].loss = outcomes[i].error = (float)(error * error);
    }
    return esf_weighted_score(examples, rows, outcomes);
}

static esf_status store_class_shares(const outstar *layer, esf_arena *arena, esf_model *model) {
    const esf_examples *examples = layer->examples;
    const size_t units = layer->codes->rows, classes = examples->classes;
    if (classes == 0 || units * classes > MOST_SHARES)
        return ESF_OK;
    double *votes = ESF_NEW(arena, double, units, classes);
    float *shares = ESF_NEW(arena, float, units, classes);
    ESF_TRY(esf_arena_status(arena));
    const esf_row_list list = examples->training;
    for (const size_t *row = list.rows; row < list.rows + list.count; row++)
        votes[layer->winner[*row] * classes + (size_t)examples->target->class_of_row[*row]] +=
            esf_example_weight(examples, *row);
    for (size_t unit = 0; unit < units; unit++) {
        const size_t source = layer->answering[unit];
        for (size_t k = 0; k < classes; k++)
            shares[unit * classes + k] =
                (float)(votes[source * classes + k] / layer->weight[source]);
    }
    esf_model_set_tensor(model, "class_shares", ESF_FLOAT32, units, classes, shares);
    return ESF_OK;
}

static void store(const outstar *layer, int64_t *rows, esf_model *model) {
    const esf_examples *examples = layer->examples;
    const size_t units = layer->codes->rows;
    for (size_t unit = 0; unit < units; unit++)
        rows[unit] = (int64_t)fmin(ceil(layer->weight[unit]), 0x1p62);
    esf_model_set_tensor(model, "unit.rows", ESF_INT64, units, 1, rows);
    if (examples->classes) {
        esf_model_set_tensor(model, "unit.class", ESF_INT32, units, 1, layer->class_index);
        esf_model_set_tensor(model, "unit.confidence", ESF_FLOAT32, units, 1, layer->confidence);
        return;
    }
    for (size_t unit = 0; unit < units; unit++)
        layer->value[unit] = layer->value[unit] * examples->target_scale + examples->target_offset;
    esf_model_set_tensor(model, "unit.value", ESF_FLOAT64, units, 1, layer->value);
}

/* Learns from more and more of the rows, and last from all. */
static esf_status learn_with_curve(outstar *layer, const esf_context *context, esf_arena *arena,
                                   esf_trial_result *result) {
    const esf_examples *examples = layer->examples;
    esf_outcome *training = ESF_NEW(arena, esf_outcome, examples->training.count, 1);
    esf_outcome *held_out = ESF_NEW(arena, esf_outcome, examples->held_out.count, 1);
    esf_curves curves = esf_curves_create(CURVE_POINTS, arena);
    double shown[CURVE_POINTS];
    ESF_TRY(esf_arena_status(arena));
    for (size_t halvings = CURVE_POINTS; halvings-- > 0;) {
        const esf_row_list rows = {examples->training.rows, examples->training.count >> halvings};
        if (rows.count == 0)
            continue;
        ESF_TRY(learn_rows(layer, rows, context));
        result->training = score_rows(layer, rows, training);
        result->held_out = score_rows(layer, examples->held_out, held_out);
        shown[curves.points] = (double)rows.count;
        esf_curves_add(&curves, examples, result->training, result->held_out);
    }
    esf_model_set_tensor(result->model, "curve.rows", ESF_FLOAT64, curves.points, 1, shown);
    esf_curves_store(&curves, examples, result->model);
    ESF_TRY(esf_store_scores(result->model, "training", examples, examples->training, training));
    return esf_store_scores(result->model, "held_out", examples, examples->held_out, held_out);
}

static esf_status learn(const esf_examples *examples, const esf_tensor *codes,
                        const esf_context *context, esf_arena *arena, esf_trial_result *result) {
    outstar layer = {.examples = examples,
                     .codes = codes,
                     .winner = ESF_NEW(arena, uint32_t, examples->target->rows, 1),
                     .rows = ESF_NEW(arena, size_t, codes->rows, 1),
                     .answering = ESF_NEW(arena, size_t, codes->rows, 1),
                     .weight = ESF_NEW(arena, double, codes->rows, 1),
                     .class_index = ESF_NEW(arena, int32_t, codes->rows, 1),
                     .confidence = ESF_NEW(arena, float, codes->rows, 1),
                     .value = ESF_NEW(arena, double, codes->rows, 1)};
    int64_t *unit_rows = ESF_NEW(arena, int64_t, codes->rows, 1);
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(find_winners(&layer, context));
    ESF_TRY(learn_with_curve(&layer, context, arena, result));
    esf_model *model = result->model;
    esf_model_set_number(model, ESF_FIGURE, "empty_units", (double)layer.empty_units);
    store(&layer, unit_rows, model);
    return store_class_shares(&layer, arena, model);
}

esf_status esf_learn_outstar(const esf_examples *examples, const esf_tensor *codes,
                             const esf_context *context, esf_trial_result *result) {
    esf_arena arena = {0};
    const esf_status status = learn(examples, codes, context, &arena, result);
    esf_arena_free(&arena);
    return status;
}
