#include "core/networks/som/classes.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/data/scaled_rows.h"
#include "core/esfera/predictor.h"
#include "core/esfera/sphere.h"
#include "core/numeric/linkage.h"
#include "core/prototype/sample.h"

enum {
    SAMPLE_ROWS = 1 << 15,
    SAMPLE_CELLS = 1 << 23,
    FEWEST_SAMPLE_ROWS = 2048,
    VOTERS_A_UNIT = 64 /* a class that is too rare to show among these could hardly win a unit */
};

typedef struct {
    esf_arena arena;
    const esf_tally *tally;
    const float *codes;
    esf_sample sample;
    esf_dataset *rows; /* the sample's */
    esf_model *spheres;
    esf_predictor *predictor;
} election;

static esf_status classify(const election *e, const float *rows, size_t count, int32_t *classes) {
    return esf_predictor_label_scaled(e->predictor, rows, count, e->tally->context,
                                      &(esf_labels){.class_index = classes});
}

/* The class of a unit's own code stands unless its rows prefer another. `winning` counts the
 * classes that won a unit that has rows. */
static esf_status count_votes(election *e, int32_t *elected, size_t *winning) {
    const esf_tally *tally = e->tally;
    const size_t n = e->sample.n, classes = esf_model_classes(e->spheres);
    int32_t *vote = ESF_NEW(&e->arena, int32_t, n, 1);
    uint32_t *unit_of = ESF_NEW(&e->arena, uint32_t, n, 1);
    /* Each unit's rows, as a list that is counted from 1. */
    size_t *last = ESF_NEW(&e->arena, size_t, tally->units, 1);
    size_t *previous = ESF_NEW(&e->arena, size_t, n + 1, 1);
    size_t *votes = ESF_NEW(&e->arena, size_t, classes, 1);
    bool *won = ESF_NEW(&e->arena, bool, classes, 1);
    ESF_TRY(esf_arena_status(&e->arena));
    ESF_TRY(classify(e, e->sample.rows, n, vote));
    ESF_TRY(classify(e, e->codes, tally->units, elected));
    ESF_TRY(esf_search(e->sample.rows, n, e->codes, tally->units, tally->d, ESF_METRIC_EUCLIDEAN,
                       tally->context, &(esf_matches){.winner = unit_of}));
    for (size_t row = 0; row < n; row++) {
        if (vote[row] == ESF_NO_CLASS)
            continue;
        previous[row + 1] = last[unit_of[row]];
        last[unit_of[row]] = row + 1;
    }
    for (size_t unit = 0; unit < tally->units; unit++) {
        for (size_t row = last[unit]; row > 0; row = previous[row])
            votes[vote[row - 1]]++;
        for (size_t row = last[unit]; row > 0; row = previous[row])
            elected[unit] =
                votes[vote[row - 1]] > votes[elected[unit]] ? vote[row - 1] : elected[unit];
        for (size_t row = last[unit]; row > 0; row = previous[row])
            votes[vote[row - 1]] = 0;
        const bool has_rows = esf_tally_unit_rows(tally, unit) > 0;
        *winning += has_rows && !won[elected[unit]];
        won[elected[unit]] |= has_rows;
    }
    return ESF_OK;
}

/* Leaves all units in one class if the rows are too few or too alike for so many. */
static esf_status elect(election *e, const esf_som_options *plan, int32_t *elected,
                        size_t *winning) {
    const esf_tally *tally = e->tally;
    esf_context context = *tally->context;
    context.checkpoints = NULL;
    esf_cluster_options options = esf_cluster_defaults();
    options.seed = plan->seed;
    options.classes = plan->classes == ESF_AUTO_COUNT ? 0 : plan->classes;
    const size_t rows = esf_clamp(esf_min(SAMPLE_CELLS / tally->d, VOTERS_A_UNIT * tally->units),
                                  FEWEST_SAMPLE_ROWS, SAMPLE_ROWS);
    ESF_TRY(esf_sample_draw(tally, rows, plan->seed, &e->arena, &e->sample));
    ESF_TRY(esf_dataset_of_scaled_rows(e->sample.rows, e->sample.n,
                                       esf_dataset_scaling(tally->dataset), &context, &e->arena,
                                       &e->rows));
    const esf_status status = esf_cluster(e->rows, &options, &context, &e->spheres);
    if (status == ESF_ERROR_INPUT)
        return ESF_OK;
    ESF_TRY(status);
    ESF_TRY(esf_predictor_create(e->spheres, e->sample.n, &context, &e->predictor));
    return count_votes(e, elected, winning);
}

static esf_status group_units(election *e, const esf_som_options *plan, int32_t *unit_class,
                              size_t *classes) {
    const esf_tally *tally = e->tally;
    float *weights = ESF_NEW(&e->arena, float, tally->units, 1);
    int32_t *elected = ESF_NEW(&e->arena, int32_t, tally->units, 1);
    ESF_TRY(esf_arena_status(&e->arena));
    for (size_t unit = 0; unit < tally->units; unit++)
        weights[unit] = (float)esf_tally_unit_rows(tally, unit);
    const bool counted = plan->classes != ESF_AUTO_COUNT,
               by_rows = plan->linkage == ESF_LINKAGE_AUTO;
    size_t winning = 0;
    if (!counted || (by_rows && plan->classes > 1 && plan->classes <= ESF_MAX_CLASSES))
        ESF_TRY(elect(e, plan, elected, &winning));
    /* To make up a count, Ward's linkage would cut the largest class. */
    const bool average = plan->linkage == ESF_LINKAGE_AVERAGE ||
                         (by_rows && winning > 0 && tally->units <= ESF_MOST_AVERAGED_POINTS);
    const esf_linking units = {e->codes, weights, tally->units,
                               tally->d, average, by_rows ? elected : NULL};
    return esf_link(&units, counted ? plan->classes : esf_max(winning, 1), tally->context,
                    unit_class, classes);
}

esf_status esf_som_classes(const esf_tally *tally, const esf_som_options *plan, const float *codes,
                           int32_t *unit_class, size_t *classes) {
    election e = {.tally = tally, .codes = codes};
    const esf_status status = group_units(&e, plan, unit_class, classes);
    esf_predictor_free(e.predictor);
    esf_model_free(e.spheres);
    esf_dataset_free(e.rows);
    esf_arena_free(&e.arena);
    return status;
}
