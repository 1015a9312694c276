#include "core/networks/compete/exchange.h"

#include "core/base/call.h"
#include "core/networks/compete/join.h"
#include "core/networks/compete/update.h"

#include <string.h>

enum {
    MOST_EXCHANGES = 24 /* enough for idle units to double their way up to any number */
};

typedef struct {
    esf_tally *tally;
    const esf_effort *effort;
    size_t units;
    bool sums;
    esf_clusters layer;
    float *kept_codes;
} exchange;

static esf_status measure(const exchange *e, esf_pass_errors *errors) {
    ESF_TRY(e->sums ? esf_tally_rows(e->tally, e->layer.codes, e->units)
                    : esf_tally_measure(e->tally, e->layer.codes, e->units, NULL));
    *errors = esf_tally_errors(e->tally);
    return ESF_OK;
}

static double idle_share(const esf_tally *tally) {
    size_t idle = 0;
    for (size_t unit = 0; unit < tally->units; unit++)
        idle += esf_tally_unit_rows(tally, unit) == 0;
    return (double)idle / (double)tally->units;
}

static esf_status try_spares(exchange *e) {
    esf_tally *tally = e->tally;
    esf_clusters *layer = &e->layer;
    size_t spares = 0;
    ESF_TRY(esf_far_codes(tally, tally->farthest, layer->codes, e->units,
                          esf_units_with_spares(e->units, e->effort) - e->units,
                          layer->codes + e->units * layer->d, &spares));
    layer->count = e->units + spares;
    ESF_TRY(esf_tally_rows(tally, layer->codes, layer->count));
    for (size_t unit = 0; unit < layer->count; unit++) {
        esf_move_to_mean(tally, unit, 0, layer->codes + unit * layer->d);
        layer->rows[unit] = (double)esf_tally_unit_rows(tally, unit);
    }
    return esf_join_clusters(layer, e->units, tally);
}

static esf_status exchange_while_worthwhile(exchange *e) {
    const size_t bytes = e->units * e->layer.d * sizeof(float);
    esf_pass_errors errors;
    ESF_TRY(measure(e, &errors));
    for (size_t round = 0; round < MOST_EXCHANGES; round++) {
        const double before = errors.squared_distance;
        if (before == 0 ||
            (errors.tail < e->effort->tail && idle_share(e->tally) < e->effort->tail / 2))
            break;
        memcpy(e->kept_codes, e->layer.codes, bytes);
        ESF_TRY(try_spares(e));
        ESF_TRY(measure(e, &errors));
        ESF_TRY(esf_progress(e->tally->context, "exchange", round + 1, MOST_EXCHANGES));
        if (errors.squared_distance > before) {
            memcpy(e->layer.codes, e->kept_codes, bytes);
            return measure(e, &errors);
        }
        if (errors.squared_distance > before * (1 - e->effort->tail))
            break;
    }
    return ESF_OK;
}

esf_status esf_exchange_units(esf_tally *tally, size_t units, const esf_effort *effort, bool sums,
                              float *codes) {
    const size_t most = esf_units_with_spares(units, effort);
    esf_arena arena = {0};
    exchange e = {tally, effort, units, sums,
                  .layer = esf_clusters_create(codes, most, tally->d, &arena)};
    e.kept_codes = ESF_NEW(&arena, float, units, tally->d);
    const esf_status status = arena.failed ? ESF_ERROR_MEMORY : exchange_while_worthwhile(&e);
    esf_arena_free(&arena);
    return status;
}
