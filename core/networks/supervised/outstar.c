/* Grossberg's outstar rule moves the winning unit's output toward the target. With a rate of
 * 1 / wins it ends at the mean over the unit's rows, which is worked out here directly. */
#include "core/networks/supervised/outstar.h"

#include "core/base/error.h"
#include "core/model/model.h"
#include "core/prototype/scan.h"

#include <string.h>

enum {
    CURVE_POINTS = 8 /* each with twice the rows of the one before */
};

typedef struct {
    const esf_examples *examples;
    const esf_tensor *codes;
    uint32_t *winner; /* of each row of the dataset */
    int64_t *rows;    /* this and the rest are for each unit */
    int32_t *class_index;
    float *confidence;
    double *value; /* standardised */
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
        layer->value[layer->winner[*row]] +=
            esf_standard_value(layer->examples, *row) / (double)layer->rows[layer->winner[*row]];
}

/* The lowest class wins a tie. Leaves the votes at zero. */
static void take_majority(const outstar *layer, size_t unit, const int32_t *classes,
                          size_t *votes) {
    const size_t count = (size_t)layer->rows[unit];
    int32_t best = classes[0];
    for (const int32_t *label = classes; label < classes + count; label++)
        if (++votes[*label] > votes[best] || (votes[*label] == votes[best] && *label < best))
            best = *label;
    layer->class_index[unit] = best;
    layer->confidence[unit] = (float)votes[best] / (float)count;
    for (const int32_t *label = classes; label < classes + count; label++)
        votes[*label] = 0;
}

/* Groups the rows' classes by unit, since a table of units by classes could be huge. */
static esf_status learn_classes(const outstar *layer, esf_row_list training, esf_arena *arena) {
    const size_t units = layer->codes->rows;
    size_t *place = ESF_NEW(arena, size_t, units, 1);
    size_t *votes = ESF_NEW(arena, size_t, layer->examples->classes, 1);
    int32_t *classes = ESF_NEW(arena, int32_t, training.count, 1);
    ESF_TRY(esf_arena_status(arena));
    for (size_t unit = 0, end = 0; unit < units; unit++)
        place[unit] = end += (size_t)layer->rows[unit];
    for (const size_t *row = training.rows; row < training.rows + training.count; row++)
        classes[--place[layer->winner[*row]]] = layer->examples->target->class_of_row[*row];
    for (size_t unit = 0; unit < units; unit++)
        if (layer->rows[unit])
            take_majority(layer, unit, classes + place[unit], votes);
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
        origin[place] = unit;
        memcpy(sorted + place * columns, codes + unit * columns, columns * sizeof *codes);
    }
    layer->empty_units = empty;
    if (empty)
        ESF_TRY(esf_search(sorted + used * columns, empty, sorted, used, columns,
                           ESF_METRIC_EUCLIDEAN, context, &(esf_matches){.winner = nearest}));
    for (size_t i = 0; i < empty; i++) {
        layer->class_index[origin[used + i]] = layer->class_index[origin[nearest[i]]];
        layer->value[origin[used + i]] = layer->value[origin[nearest[i]]];
    }
    return ESF_OK;
}

/* Learns afresh from these rows. */
static esf_status learn_rows(outstar *layer, esf_row_list rows, const esf_context *context) {
    for (size_t unit = 0; unit < layer->codes->rows; unit++) {
        layer->rows[unit] = 0;
        layer->value[unit] = layer->confidence[unit] = 0;
    }
    for (size_t i = 0; i < rows.count; i++)
        layer->rows[layer->winner[rows.rows[i]]]++;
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
    return esf_score_of(outcomes, rows.count);
}

static void store(const outstar *layer, esf_model *model) {
    const esf_examples *examples = layer->examples;
    const size_t units = layer->codes->rows;
    esf_model_set_tensor(model, "unit.rows", ESF_INT64, units, 1, layer->rows);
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
    esf_outcome *outcomes = ESF_NEW(arena, esf_outcome, examples->target->rows, 1);
    esf_curves curves = esf_curves_create(CURVE_POINTS, arena);
    double shown[CURVE_POINTS];
    ESF_TRY(esf_arena_status(arena));
    for (size_t halvings = CURVE_POINTS; halvings-- > 0;) {
        const esf_row_list rows = {examples->training.rows, examples->training.count >> halvings};
        if (rows.count == 0)
            continue;
        ESF_TRY(learn_rows(layer, rows, context));
        result->training = score_rows(layer, rows, outcomes);
        result->held_out = score_rows(layer, examples->held_out, outcomes);
        shown[curves.points] = (double)rows.count;
        esf_curves_add(&curves, examples, result->training, result->held_out);
    }
    esf_model_set_tensor(result->model, "curve.rows", ESF_FLOAT64, curves.points, 1, shown);
    esf_curves_store(&curves, examples, result->model);
    return ESF_OK;
}

static esf_status learn(const esf_examples *examples, const esf_tensor *codes,
                        const esf_context *context, esf_arena *arena, esf_trial_result *result) {
    outstar layer = {.examples = examples,
                     .codes = codes,
                     .winner = ESF_NEW(arena, uint32_t, examples->target->rows, 1),
                     .rows = ESF_NEW(arena, int64_t, codes->rows, 1),
                     .class_index = ESF_NEW(arena, int32_t, codes->rows, 1),
                     .confidence = ESF_NEW(arena, float, codes->rows, 1),
                     .value = ESF_NEW(arena, double, codes->rows, 1)};
    ESF_TRY(esf_arena_status(arena));
    ESF_TRY(find_winners(&layer, context));
    ESF_TRY(learn_with_curve(&layer, context, arena, result));
    esf_model *model = result->model;
    esf_model_set_number(model, ESF_FIGURE, "empty_units", (double)layer.empty_units);
    esf_set_score_figures(model, "training", examples, examples->training, result->training);
    esf_set_score_figures(model, "held_out", examples, examples->held_out, result->held_out);
    store(&layer, model);
    return ESF_OK;
}

esf_status esf_learn_outstar(const esf_examples *examples, const esf_tensor *codes,
                             const esf_context *context, esf_trial_result *result) {
    esf_arena arena = {0};
    const esf_status status = learn(examples, codes, context, &arena, result);
    esf_arena_free(&arena);
    return status;
}
