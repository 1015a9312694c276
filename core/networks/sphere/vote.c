#include "core/networks/sphere/vote.h"

#include "core/base/error.h"
#include "core/base/sort.h"
#include "core/esfera/search.h"
#include "core/networks/sphere/buckets.h"
#include "core/networks/sphere/constants.h"

#include <string.h>

/* A bloc is the rows that every trial puts together, and one of its rows speaks for it. */
typedef struct {
    const esf_ballots *ballots;
    uint32_t *founder; /* trials by labels: the row whose class first took each label, plus 1 */
} election;

static uint32_t *founder_of(const election *e, size_t trial, uint32_t row) {
    const esf_ballots *ballots = e->ballots;
    return &e->founder[trial * ballots->n + ballots->labels[trial * ballots->n + row]];
}

/* A bloc founds a class if most trials keep it apart from the founders before it. */
static void stand(const election *e, uint32_t row) {
    size_t free_labels = 0;
    for (size_t trial = 0; trial < e->ballots->trials; trial++)
        free_labels += *founder_of(e, trial, row) == 0;
    if (2 * free_labels <= e->ballots->trials)
        return;
    for (size_t trial = 0; trial < e->ballots->trials; trial++)
        if (*founder_of(e, trial, row) == 0)
            *founder_of(e, trial, row) = row + 1;
}

static uint32_t closest_founder(const election *e, uint32_t row) {
    const esf_ballots *ballots = e->ballots;
    uint32_t closest = 0;
    size_t most = 0;
    for (size_t trial = 0; trial < ballots->trials && most < ballots->trials; trial++) {
        const uint32_t founder = *founder_of(e, trial, row);
        if (founder == 0 || (most > 0 && founder - 1 == closest))
            continue;
        size_t together = 0;
        for (size_t first = 0; first < ballots->trials * ballots->n; first += ballots->n)
            together += ballots->labels[first + row] == ballots->labels[first + founder - 1];
        closest = together > most ? founder - 1 : closest;
        most = together > most ? together : most;
    }
    return closest;
}

esf_status esf_vote(const esf_ballots *ballots, esf_arena *arena, esf_classes *classes) {
    const size_t n = ballots->n;
    uint32_t *bloc = ESF_NEW(arena, uint32_t, n, 1);
    ESF_TRY(esf_arena_status(arena));
    size_t blocs = 1;
    for (size_t trial = 0; trial < ballots->trials; trial++)
        ESF_TRY(esf_refine_labels(bloc, &blocs, ballots->labels + trial * n, ballots->n, n));
    const election e = {ballots, ESF_NEW(arena, uint32_t, ballots->trials, ballots->n)};
    uint32_t *speaker = ESF_NEW(arena, uint32_t, blocs, 1);
    uint32_t *order = ESF_NEW(arena, uint32_t, blocs, 1);
    float *minus_rows = ESF_NEW(arena, float, blocs, 1);
    ESF_TRY(esf_arena_status(arena));
    for (uint32_t row = 0; row < n; row++) {
        speaker[bloc[row]] = row;
        minus_rows[bloc[row]]--;
    }
    ESF_TRY(esf_sort_order(minus_rows, blocs, order));
    for (size_t rank = 0; rank < blocs; rank++)
        stand(&e, speaker[order[rank]]);
    for (size_t b = 0; b < blocs; b++)
        speaker[b] = closest_founder(&e, speaker[b]);
    for (size_t row = 0; row < n; row++)
        bloc[row] = speaker[bloc[row]];
    classes->of_row = bloc;
    return esf_compact_labels(bloc, n, n, &classes->count);
}

esf_status esf_absorb_strays(const esf_points *points, const esf_context *context, esf_arena *arena,
                             esf_classes *classes) {
    const size_t n = points->n, d = points->d;
    uint32_t *order = ESF_NEW(arena, uint32_t, n, 1); /* the rows that stay, then the strays */
    uint32_t *nearest = ESF_NEW(arena, uint32_t, n, 1);
    float *rows = ESF_NEW(arena, float, n, d);
    esf_buckets buckets;
    ESF_TRY(esf_bucket_rows(classes->of_row, n, classes->count, arena, &buckets));
    size_t staying = 0, strays = 0;
    for (uint32_t row = 0; row < n; row++) {
        const bool stray = esf_bucket_size(&buckets, classes->of_row[row]) < FEWEST_IN_CLASS;
        order[stray ? n - ++strays : staying++] = row;
    }
    if (staying > 0 && strays > 0) {
        esf_gather_points(points, order, n, rows);
        ESF_TRY(esf_search(rows + staying * d, strays, rows, staying, d, ESF_METRIC_EUCLIDEAN,
                           context, &(esf_matches){.winner = nearest}));
    }
    for (size_t i = 0; i < strays; i++)
        classes->of_row[order[staying + i]] = staying ? classes->of_row[order[nearest[i]]] : 0;
    return esf_compact_labels(classes->of_row, n, classes->count, &classes->count);
}

/* For each of a trial's labels, the class with the most of its rows. */
static void find_chiefs(const uint32_t *labels, const esf_buckets *by_class, size_t classes,
                        uint32_t *tally, uint32_t *most, uint32_t *chief) {
    for (uint32_t c = 0; c < classes; c++) {
        const uint32_t *first = by_class->members + by_class->first[c];
        const uint32_t *end = by_class->members + by_class->first[c + 1];
        for (const uint32_t *row = first; row < end; row++)
            tally[labels[*row]]++;
        for (const uint32_t *row = first; row < end; row++) {
            const uint32_t label = labels[*row];
            if (tally[label] > most[label]) {
                most[label] = tally[label];
                chief[label] = c;
            }
            tally[label] = 0;
        }
    }
}

esf_status esf_vote_support(const esf_ballots *ballots, const esf_classes *classes,
                            esf_arena *arena, float *support) {
    uint32_t *tally = ESF_NEW(arena, uint32_t, ballots->n, 1);
    uint32_t *most = ESF_NEW(arena, uint32_t, ballots->n, 1);
    uint32_t *chief = ESF_NEW(arena, uint32_t, ballots->n, 1);
    esf_buckets by_class;
    ESF_TRY(esf_bucket_rows(classes->of_row, ballots->n, classes->count, arena, &by_class));
    memset(support, 0, ballots->n * sizeof *support);
    for (size_t trial = 0; trial < ballots->trials; trial++) {
        const uint32_t *labels = ballots->labels + trial * ballots->n;
        memset(most, 0, ballots->n * sizeof *most);
        find_chiefs(labels, &by_class, classes->count, tally, most, chief);
        for (size_t row = 0; row < ballots->n; row++)
            support[row] += (float)(chief[labels[row]] == classes->of_row[row]);
    }
    for (size_t row = 0; row < ballots->n; row++)
        support[row] /= (float)ballots->trials;
    return ESF_OK;
}
