/* The centres are a rough k-means of the codes. A pilot of a few real rows tells beforehand, and
 * again afterwards, what share of the codes a row would meet. */
#include "core/search/centres.h"

#include "core/numeric/seeding.h"
#include "core/search/arguments.h"

enum {
    FEWEST_CODES = 96,
    FEWEST_ROWS = 64,
    FEWEST_CENTRES = 16,
    FIRST_SEEDS = 4,
    SAMPLE_PER_CENTRE = 12, /* codes that k-means sees */
    LLOYD_ROUNDS = 2,
    PILOT_ROWS = 32,
    PILOT_CODES = 192,
    CALLS_TO_KEEP = 8
};

static const float CENTRES_PER_ROOT = 2.5F; /* times the root of k: balances centres and members */
static const float ROWS_PER_CENTRE = 100;   /* at least, to repay a ball */
static const float WORTHWHILE = 0.85F;
/* More centres are not worth their cost for an error that is lower by less than this. */
static const double TOLERATED_ERROR = 1.1;
static const float UNTRAINED_SHRINK =
    0.8F;                         /* k-means brings a centre this much nearer than a code */
static const float MARGIN = 1.5F; /* codes in a ball, over those that a row needs */

bool esf_keeps_balls(const esf_codebook *book, size_t n) {
    return book->expected_rows >= (float)n * CALLS_TO_KEEP;
}

static float gathering_cost(const esf_codebook *book) {
    return esf_cost_of(book->machine->pair, book->d);
}

float esf_code_ball_cost(const esf_codebook *book, size_t count, size_t m, size_t n, float calls) {
    const esf_search_shape shape = {book->machine, m, book->d, count, ESF_SCREEN_DISTANCE};
    const float rows = (float)n * calls;
    return esf_least_cost(&shape, n, rows) + (float)m * gathering_cost(book) / rows +
           book->machine->allocation / (float)n;
}

/* Of each of n rows, with so many centres. */
static float cost_in_buckets(const esf_codebook *book, size_t count, size_t n, size_t centres,
                             float share) {
    const esf_search_shape homes = {book->machine, centres, book->d, 1, ESF_SCREEN_DISTANCE};
    const size_t rows = esf_divide_up(n, centres);
    const float calls = esf_keeps_balls(book, n) ? book->expected_rows / (float)n : 1;
    const size_t m = (size_t)(MARGIN * share * (float)book->k) + 2 * count;
    return esf_least_cost(&homes, n, book->expected_rows) + 2 * book->machine->listed +
           gathering_cost(book) + esf_survey_cost(book) / ((float)rows * calls) +
           esf_code_ball_cost(book, count, m, rows, calls);
}

/* A row's share of the cost of placing them. */
static float placing_cost(const esf_codebook *book, size_t centres) {
    const esf_search_shape homes = {book->machine, centres, book->d, 1, ESF_SCREEN_DISTANCE};
    const size_t sample = esf_min(book->k, SAMPLE_PER_CENTRE * centres);
    const float passes = (LLOYD_ROUNDS + 2) * esf_least_cost(&homes, sample, (float)sample) +
                         20 * gathering_cost(book);
    return (50 * book->machine->allocation + (float)sample * passes) / book->expected_rows;
}

/* Evenly spaced vectors, from `phase` of the way into each space. NULL if the arena has failed. */
static float *sample_of(const float *vectors, size_t n, size_t d, size_t count, float phase,
                        esf_arena *arena) {
    float *sample = ESF_NEW(arena, float, count, d);
    const size_t offset = (size_t)(phase * (float)n / (float)count);
    for (size_t i = 0; sample && i < count; i++)
        memcpy(sample + i * d, vectors + esf_min(i * n / count + offset, n - 1) * d,
               d * sizeof *sample);
    return sample;
}

typedef struct {
    const esf_context *context;
    size_t d, sampled;
    float *rows, *codes, *homes, *scores;
    float cost[PILOT_ROWS]; /* of each row's last place */
    float share, reach;
} pilot;

static esf_status begin_pilot(pilot *p, esf_codebook *book, const esf_query *query, size_t n,
                              esf_arena *arena) {
    const size_t stride = esf_batch_stride(PILOT_ROWS);
    p->d = book->d;
    p->sampled = esf_min(book->k, PILOT_CODES);
    p->rows = sample_of(query->rows, n, p->d, PILOT_ROWS, 0.37F, arena);
    p->codes = sample_of(book->codes, book->k, p->d, p->sampled, 0.71F, arena);
    p->homes = ESF_NEW(arena, float, PILOT_ROWS, p->d);
    p->scores = ESF_NEW(arena, float, PILOT_ROWS, p->sampled);
    const esf_batch batch = {p->rows, PILOT_ROWS, ESF_NEW(arena, uint32_t, query->count, stride),
                             ESF_NEW(arena, float, query->count, stride), stride};
    ESF_TRY(esf_arena_status(arena));
    esf_ranker ranker = {0};
    const esf_status status = esf_rank(&ranker, book, query->count, &batch, p->context);
    esf_ranker_free(&ranker);
    memcpy(p->cost, batch.score + (query->count - 1) * stride, sizeof p->cost);
    return status;
}

/* Sets the share and the reach that these centres would give, were they `shrink` times as far. */
static esf_status fly_pilot(pilot *p, const float *centres, size_t count, float shrink) {
    uint32_t home[PILOT_ROWS];
    float to_home[PILOT_ROWS];
    ESF_TRY(esf_search(p->rows, PILOT_ROWS, centres, count, p->d, ESF_METRIC_EUCLIDEAN, p->context,
                       &(esf_matches){.winner = home, .score = to_home}));
    for (size_t i = 0; i < PILOT_ROWS; i++)
        memcpy(p->homes + i * p->d, centres + home[i] * p->d, p->d * sizeof *centres);
    ESF_TRY(esf_scores(p->homes, PILOT_ROWS, p->codes, p->sampled, p->d, ESF_METRIC_EUCLIDEAN,
                       p->context, p->scores));
    size_t met = 0;
    float needed = 0;
    float away = 0;
    for (size_t i = 0; i < PILOT_ROWS; i++) {
        const bool complete = esf_all_finite(p->rows + i * p->d, p->d);
        const float radius = esf_radius_needed(to_home[i] * shrink * shrink, p->cost[i], p->d);
        for (size_t code = 0; code < p->sampled; code++)
            met += !complete || p->scores[i * p->sampled + code] <= radius * radius;
        needed += complete ? radius : 0;
        away += complete ? sqrtf(to_home[i]) : 0;
    }
    p->share = (float)met / (float)(PILOT_ROWS * p->sampled);
    p->reach = needed < 4 * away ? 1.2F * needed / away : 4;
    return ESF_OK;
}

/* Draws up to `most` seeds in growing rounds, and keeps the rounds that lowered the error. */
static esf_status draw_seeds(esf_seeding *seeding, size_t most, size_t *kept) {
    size_t counts[64];
    double errors[64];
    size_t rounds = 0;
    for (; seeding->count < most; rounds++) {
        ESF_TRY(esf_seeding_draw(
            seeding, esf_min(esf_max(seeding->count / 2, FIRST_SEEDS), most - seeding->count)));
        counts[rounds] = seeding->count;
        errors[rounds] = seeding->cumulated[seeding->n - 1] / (double)(seeding->n - seeding->count);
    }
    *kept = most;
    for (size_t round = rounds; round-- > 0;)
        *kept = errors[round] <= TOLERATED_ERROR * errors[rounds - 1] ? counts[round] : *kept;
    return ESF_OK;
}

/* A round of Lloyd's algorithm, as running means. A centre that wins nothing stays. */
static esf_status move_centres(const esf_seeding *s, size_t count, float *won) {
    const size_t d = s->d;
    ESF_TRY(esf_search(s->rows, s->n, s->codes, count, d, ESF_METRIC_EUCLIDEAN, s->context,
                       &(esf_matches){.winner = s->winner}));
    memset(won, 0, count * sizeof *won);
    for (size_t i = 0; i < s->n; i++) {
        const float share = 1 / ++won[s->winner[i]];
        float *restrict centre = s->codes + s->winner[i] * d;
        for (size_t j = 0; j < d; j++)
            centre[j] += (s->rows[i * d + j] - centre[j]) * share;
    }
    return ESF_OK;
}

static esf_status place_centres(esf_codebook *book, const esf_context *context, esf_arena *arena,
                                float **centres, size_t *count) {
    const size_t sampled = esf_min(book->k, SAMPLE_PER_CENTRE * *count);
    esf_random random = esf_random_stream(0, "search buckets", 0);
    esf_seeding seeding = {sampled == book->k
                               ? book->codes
                               : sample_of(book->codes, book->k, book->d, sampled, 0, arena),
                           sampled,
                           book->d,
                           &random,
                           context,
                           .codes = *centres = ESF_NEW(&book->arena, float, *count, book->d)};
    float *won = ESF_NEW(arena, float, *count, 1);
    ESF_TRY(esf_arena_status(&book->arena));
    ESF_TRY(esf_seeding_begin(&seeding, arena));
    ESF_TRY(draw_seeds(&seeding, *count, count));
    for (size_t round = 0; round < LLOYD_ROUNDS; round++)
        ESF_TRY(move_centres(&seeding, *count, won));
    return ESF_OK;
}

static float cost_to_beat(esf_codebook *book, size_t count, size_t n) {
    float cost;
    esf_cheapest_strategy(book, count, n, &cost);
    return WORTHWHILE * cost;
}

static esf_status try_buckets(esf_codebook *book, const esf_query *query, size_t n, size_t count,
                              const esf_context *context, esf_arena *arena) {
    /* Past this, differences between codes could overflow. */
    const esf_screen *screen;
    ESF_TRY(esf_codebook_screen(book, false, esf_surveys_in_bytes(book), context, &screen));
    if (!screen)
        return ESF_OK;
    pilot p = {.context = context};
    float *centres = sample_of(book->codes, book->k, book->d, count, 0, arena);
    ESF_TRY(begin_pilot(&p, book, query, n, arena));
    ESF_TRY(fly_pilot(&p, centres, count, UNTRAINED_SHRINK));
    /* Codes taken as centres miss some clusters, so this share may be twice too high. */
    const float hoped_share = p.share < 0.5F ? p.share / 2 : p.share * p.share;
    if (cost_in_buckets(book, query->count, n, count, hoped_share) + placing_cost(book, count) >
        cost_to_beat(book, query->count, n))
        return ESF_OK;
    ESF_TRY(place_centres(book, context, arena, &centres, &count));
    ESF_TRY(fly_pilot(&p, centres, count, 1));
    esf_buckets *buckets = ESF_NEW(&book->arena, esf_buckets, 1, 1);
    esf_code_ball *_Atomic *kept = ESF_NEW(&book->arena, esf_code_ball * _Atomic, count, 1);
    ESF_TRY(esf_arena_status(&book->arena));
    esf_codebook_init(&buckets->centres, centres, count, book->d, false, book->isa,
                      book->expected_rows);
    buckets->share = p.share;
    buckets->reach = p.reach;
    buckets->kept = kept;
    book->buckets = buckets;
    return ESF_OK;
}

static esf_status try_once(esf_codebook *book, const esf_query *query, size_t n,
                           const esf_context *context) {
    const float rows = esf_keeps_balls(book, n) ? book->expected_rows : (float)n;
    /* Each centre costs a row a key and its share of a survey, and spares it some of k / centres.
     */
    const esf_search_shape shape = esf_codebook_shape(book, 1, false);
    const float key = esf_least_cost(&shape, n, rows) / (float)book->k;
    const float balance = (float)book->k * key / (key + esf_survey_cost(book) / rows);
    const size_t count = (size_t)fminf(CENTRES_PER_ROOT * sqrtf(balance), rows / ROWS_PER_CENTRE);
    if (count < FEWEST_CENTRES ||
        cost_in_buckets(book, query->count, n, count, 1 / (float)count) +
                placing_cost(book, count) >
            cost_to_beat(book, query->count, n) ||
        pthread_mutex_trylock(&book->index_lock) != 0)
        return ESF_OK;
    esf_arena arena = {0};
    esf_context resolved;
    esf_status status = esf_context_resolve(context, &resolved);
    if (status == ESF_OK && !book->buckets_tried) {
        status = try_buckets(book, query, n, count, &resolved, &arena);
        book->buckets_tried = status != ESF_ERROR_CANCELLED;
    }
    pthread_mutex_unlock(&book->index_lock);
    esf_arena_free(&arena);
    return status;
}

esf_status esf_buckets_for(esf_codebook *book, const esf_query *query, size_t n,
                           const esf_context *context, esf_buckets **buckets) {
    *buckets = NULL;
    if (n < FEWEST_ROWS || book->k < FEWEST_CODES || book->dot || !book->machine->screen)
        return ESF_OK;
    if (!book->buckets_tried)
        ESF_TRY(try_once(book, query, n, context));
    esf_buckets *made = book->buckets;
    if (made && cost_in_buckets(book, query->count, n, made->centres.k, made->share) <
                    cost_to_beat(book, query->count, n))
        *buckets = made;
    return ESF_OK;
}
