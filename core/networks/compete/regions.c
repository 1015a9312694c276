#include "core/networks/compete/regions.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/random.h"
#include "core/base/team.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_BATCH_ROWS = 64,
    BISECTIONS = 64,
    /* The batch that finds units of strays. */
    TRIAL_ROWS_A_UNIT = 16,
    TABLE_OVER_TRIAL = 12,
    FEWEST_OWED_ROWS = 3
};

static const double LOOSE = 1.2; /* times the mean squared error */

/* One row's match, as a word that ranks can combine. 0 for a row without cells. */
typedef union {
    struct {
        uint32_t region_from_1;
        float squared_gap;
    };
    int64_t word;
} match;

typedef struct {
    size_t first_row, rows; /* in `sorted` */
    double error;
    size_t first_unit, units;
} region;

typedef struct {
    esf_growth *growth;
    size_t count, sampled;
    double passes; /* over the sample */
    size_t *sample, *sorted;
    match *matches;
    region *regions;
} division;

static esf_status keep_matches(void *argument, const esf_scan_block *block) {
    const division *all = argument;
    for (size_t i = 0; i < block->count; i++)
        all->matches[block->first + i] =
            (match){{block->matches.winner[i] + 1,
                     esf_squared_gap(block->matches.score[i], all->growth->tally->metric)}};
    return ESF_OK;
}

static esf_status sort_sample(division *all) {
    const esf_tally *tally = all->growth->tally;
    esf_random random = esf_random_stream(all->growth->order.seed, "regions", 0);
    for (size_t i = 0; i < all->sampled; i++)
        all->sample[i] = i;
    if (all->sampled < tally->repeats.length)
        esf_random_sample(&random, tally->repeats.length, all->sampled, all->sample);
    esf_repeats_locate(&tally->repeats, esf_random_bits(&random), all->sampled, all->sample);
    const esf_scan scan = {.dataset = tally->dataset,
                           .count = all->sampled,
                           .chosen = all->sample,
                           .codes = all->growth->layer.codes,
                           .units = all->count,
                           .metric = tally->metric,
                           .visit = keep_matches,
                           .job = all};
    ESF_TRY(esf_scan_share(&scan, tally->context));
    ESF_TRY(esf_team_combine(tally->context, ESF_COMBINE_SUM, &all->matches->word, all->sampled));
    for (const match *m = all->matches; m < all->matches + all->sampled; m++) {
        if (m->region_from_1 == 0)
            continue;
        all->regions[m->region_from_1 - 1].first_row++;
        all->regions[m->region_from_1 - 1].error += m->squared_gap;
    }
    for (size_t r = 0, first = 0; r < all->count; r++) {
        const size_t rows = all->regions[r].first_row;
        all->regions[r].first_row = first;
        first += rows;
    }
    for (size_t i = 0; i < all->sampled; i++) {
        if (all->matches[i].region_from_1 == 0)
            continue;
        region *own = &all->regions[all->matches[i].region_from_1 - 1];
        all->sorted[own->first_row + own->rows++] = all->sample[i];
    }
    return ESF_OK;
}

/* A region gets a unit, and more by both its rows and its error, up to one for each row. */
static size_t deal_units(const division *all, double rate) {
    size_t dealt = 0;
    for (region *r = all->regions; r < all->regions + all->count; r++) {
        r->first_unit = dealt;
        r->units = (size_t)fmin(1 + rate * sqrt((double)r->rows * r->error), (double)r->rows);
        dealt += r->units;
    }
    return dealt;
}

static void deal_at_most(const division *all, size_t units) {
    double low = 0x1p-200, high = 0x1p200;
    for (size_t i = 0; i < BISECTIONS; i++) {
        const double middle = sqrt(low * high);
        *(deal_units(all, middle) > units ? &high : &low) = middle;
    }
    deal_units(all, low);
}

static esf_clusters clusters_of(const division *all, const region *own) {
    const esf_clusters *layer = &all->growth->layer;
    return (esf_clusters){0, layer->d, layer->codes + own->first_unit * layer->d,
                          layer->rows + own->first_unit, layer->error + own->first_unit};
}

static esf_status grow_part(const division *all, size_t index, esf_tally *part) {
    region *own = &all->regions[index];
    esf_growth growth = {part,
                         esf_row_order_of_epoch(&part->repeats, all->growth->order.seed + index, 0),
                         clusters_of(all, own),
                         all->growth->rows_a_unit,
                         FEWEST_BATCH_ROWS,
                         all->growth->split_share};
    ESF_TRY(esf_grow(&growth, own->units, 0));
    ESF_TRY(esf_settle(&growth, ceil(all->passes * (double)own->rows)));
    own->units = growth.layer.count;
    /* Regions differ in how much they have forgotten, but their units will be weighed together. */
    double remembered = 0;
    for (size_t unit = 0; unit < own->units; unit++)
        remembered += growth.layer.rows[unit];
    for (size_t unit = 0; unit < own->units; unit++) {
        growth.layer.rows[unit] *= (double)own->rows / remembered;
        growth.layer.error[unit] *= (double)own->rows / remembered;
    }
    return ESF_OK;
}

static esf_status grow_region(void *argument, const esf_task *task) {
    const division *all = argument;
    const region *own = &all->regions[task->index];
    if (own->units == 0 || !esf_owns(all->growth->tally->context, task->index))
        return ESF_OK;
    esf_tally part;
    esf_status status = esf_tally_create_part(all->growth->tally, all->sorted + own->first_row,
                                              own->rows, own->units, task->context, &part);
    if (status == ESF_OK)
        status = grow_part(all, task->index, &part);
    esf_tally_free(&part);
    return status;
}

/* Appends a region's units to the layer, on every rank. */
static esf_status collect(const division *all, size_t index) {
    const esf_context *context = all->growth->tally->context;
    const size_t owner = esf_owner(context, index);
    region *own = &all->regions[index];
    ESF_TRY(esf_team_copy(context, owner, ESF_EVERY_RANK, &own->units, sizeof own->units));
    const esf_clusters from = clusters_of(all, own);
    const esf_clusters to = clusters_of(all, &(region){.first_unit = all->growth->layer.count});
    const struct {
        void *to, *from;
        size_t bytes;
    } arrays[] = {{to.codes, from.codes, own->units * to.d * sizeof *to.codes},
                  {to.rows, from.rows, own->units * sizeof *to.rows},
                  {to.error, from.error, own->units * sizeof *to.error}};
    for (size_t i = 0; i < ESF_COUNT_OF(arrays); i++)
        ESF_TRY(esf_team_copy(context, owner, ESF_EVERY_RANK,
                              memmove(arrays[i].to, arrays[i].from, arrays[i].bytes),
                              arrays[i].bytes));
    all->growth->layer.count += own->units;
    return ESF_OK;
}

/* Strays from several clusters across a border can share a unit, which is far from them all and
 * wins none once all units compete. So a unit with a large error that is owed several rows of a
 * batch, and wins none, is left to be joined for free. */
static esf_status discount_strays(const division *all) {
    esf_growth *growth = all->growth;
    const esf_clusters *layer = &growth->layer;
    const size_t count =
        esf_min(TRIAL_ROWS_A_UNIT * layer->count, growth->tally->repeats.length / TABLE_OVER_TRIAL);
    ESF_TRY(esf_tally_batch(growth->tally, layer->codes, layer->count, &growth->order, count));
    const double loose_error = LOOSE * esf_tally_errors(growth->tally).squared_distance;
    for (size_t unit = 0; unit < layer->count; unit++) {
        const double owed = layer->rows[unit] * (double)count / (double)all->sampled;
        const bool loose = layer->error[unit] > loose_error * layer->rows[unit];
        if (loose && owed >= FEWEST_OWED_ROWS && esf_tally_unit_rows(growth->tally, unit) == 0)
            layer->rows[unit] = layer->error[unit] = 0;
    }
    return ESF_OK;
}

static esf_status divide_and_grow(division *all, size_t units) {
    ESF_TRY(sort_sample(all));
    deal_at_most(all, units);
    ESF_TRY(esf_parallel_for(all->growth->tally->context, "start", all->count, grow_region, all));
    all->growth->layer.count = 0;
    for (size_t index = 0; index < all->count; index++)
        ESF_TRY(collect(all, index));
    return all->growth->layer.count > 0 ? discount_strays(all) : ESF_OK;
}

esf_status esf_grow_regions(esf_growth *growth, size_t units, double rows) {
    const size_t sampled = esf_clamp((size_t)rows, 2 * units, growth->tally->repeats.length);
    division all = {growth, growth->layer.count, sampled, .passes = rows / (double)sampled};
    esf_arena arena = {0};
    all.sample = ESF_NEW(&arena, size_t, sampled, 1);
    all.sorted = ESF_NEW(&arena, size_t, sampled, 1);
    all.matches = ESF_NEW(&arena, match, sampled, 1);
    all.regions = ESF_NEW(&arena, region, all.count, 1);
    const esf_status status = arena.failed ? ESF_ERROR_MEMORY : divide_and_grow(&all, units);
    esf_arena_free(&arena);
    return status;
}
