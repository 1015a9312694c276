/* An inverted file made exact by the triangle inequality. Each row goes to the bucket of its
 * nearest centre, and a bucket's rows are ranked among the codes in a ball around that centre. A
 * row's result stands if the ball holds every code that is as near as its last place. The others
 * try a wider ball, or at last the whole codebook.
 *
 * This does a tree's work for few columns, and an index's for clustered codes. It keeps full tiles,
 * and each ball is quantised afresh, at its own scale. */
#include "core/search/buckets.h"

#include "core/base/parallel.h"
#include "core/search/arguments.h"
#include "core/search/centres.h"

enum {
    CHUNK_ROWS = 1 << 16, /* are put in buckets at once, or more if there are many centres */
    CHUNK_ROWS_PER_CENTRE = 512,
    MOST_PIECE_ROWS = 4096,
    /* Kept balls hold at most so many times the codes' cells, and so many more. */
    KEPT_TIMES = 3,
    KEPT_CELLS = 1 << 21
};

static const float RETRIED_SHARE =
    0.13F; /* of rows, that the first ball should prove too small for */
static const float WIDENING = 1.5F;

/* Some rows of one bucket, for one task. */
typedef struct {
    uint32_t centre, first, n;
    uint32_t unanswered; /* afterwards, at its front */
} piece;

typedef struct {
    esf_searcher searcher;
    esf_survey survey;
    esf_code_ball ball;
    double met;                    /* pairs of row and code */
    float needed[MOST_PIECE_ROWS]; /* the radius for each pending row */
    char room[ESF_SEARCHER_ROOM];
} bucket_worker;

typedef struct {
    esf_codebook *book;
    esf_buckets *buckets;
    const esf_query *query;
    float calls, whole_cost; /* like this one; of a row against the whole codebook */
    size_t first, piece_rows;
    uint32_t *home, *order, *ends;
    float *to_home, *sorted_to_home; /* by row, and beside `order` */
    piece *pieces;
    bucket_worker *workers;
} bucket_job;

typedef struct {
    const bucket_job *job;
    bucket_worker *worker;
    const esf_context *context;
    uint32_t centre, *rows;
    float *to_home;
    size_t pending;
    bool surveyed;
} bucket;

/* Ranks the pending rows in a ball, and keeps those that need a wider one. Of a row with a
 * missing cell the inequality says nothing. */
static esf_status rank_pending(bucket *b, esf_code_ball *ball) {
    const bucket_job *job = b->job;
    const size_t d = job->book->d;
    const size_t count = job->query->count;
    const size_t at_once = esf_batch_rows(d, count);
    size_t left = 0;
    for (size_t first = 0; first < b->pending; first += at_once) {
        const esf_row_set set = {job->first, esf_min(b->pending - first, at_once), b->rows + first};
        esf_batch batch;
        ESF_TRY(esf_answer_batch(&b->worker->searcher, &ball->book, ball->numbers, job->query, &set,
                                 b->context, &batch));
        float *restrict needed = b->worker->needed + first;
        const float *cost = batch.score + (count - 1) * batch.stride;
        for (size_t i = 0; i < set.n; i++)
            needed[i] = esf_radius_needed(b->to_home[first + i], cost[i], d);
        for (size_t i = 0; batch.rows && i < set.n; i++)
            needed[i] = esf_all_finite(batch.rows + i * d, d) ? needed[i] : INFINITY;
    }
    const bucket all = *b;
    const float radius = ball->radius;
    float *needed = b->worker->needed;
    for (size_t i = 0; i < all.pending; i++) {
        const float own = needed[left] = needed[i];
        all.to_home[left] = all.to_home[i];
        all.rows[left] = all.rows[i];
        left += own > radius;
    }
    b->worker->met += (double)(b->pending * ball->book.k);
    b->pending = left;
    return ESF_OK;
}

/* Whether the latest ball beats the whole codebook, over so many calls. */
static bool repays(const bucket *b, float calls) {
    const bucket_job *job = b->job;
    return esf_code_ball_cost(job->book, job->query->count, b->worker->survey.count, b->pending,
                              calls) < job->whole_cost;
}

/* Cuts a ball that is at least so wide and holds more codes than there are places. False if the
 * whole codebook would be cheaper. */
static esf_status cut_ball(bucket *b, float radius, float calls, bool *worthwhile) {
    const bucket_job *job = b->job;
    esf_codebook *book = job->book;
    esf_survey *survey = &b->worker->survey;
    const size_t count = job->query->count;
    const float surveying = b->surveyed ? 0 : esf_survey_cost(book) / calls;
    *worthwhile = false;
    if (!(radius < ESF_LONGEST_LENGTH) ||
        surveying + book->machine->allocation / calls > (float)b->pending * job->whole_cost)
        return ESF_OK;
    if (!b->surveyed)
        ESF_TRY(esf_survey_centre(survey, book, job->buckets->centres.codes + b->centre * book->d,
                                  b->context));
    b->surveyed = true;
    if (!survey->screen)
        return ESF_OK;
    esf_survey_ball(survey, book, radius);
    while (survey->count <= count && survey->count < book->k)
        esf_survey_ball(survey, book, 2 * survey->radius + survey->screen->step);
    *worthwhile = repays(b, calls);
    return ESF_OK;
}

static void free_kept(esf_code_ball *ball) {
    if (ball)
        esf_code_ball_free(ball);
    free(ball);
}

/* Keeps the latest ball for later calls, if there is room and it is not for a stray row. */
static esf_status keep_ball(bucket *b, esf_code_ball **ball) {
    const esf_codebook *book = b->job->book;
    esf_buckets *buckets = b->job->buckets;
    const size_t cells = b->worker->survey.count * (book->d + 2);
    if (3 * b->worker->survey.count > book->k ||
        buckets->kept_cells + cells > KEPT_TIMES * book->k * book->d + KEPT_CELLS)
        return ESF_OK;
    esf_code_ball *made = calloc(1, sizeof *made);
    esf_code_ball *none = NULL;
    const esf_status status = !made ? ESF_OK
                                    : esf_code_ball_fill(made, &b->worker->survey, book,
                                                         (float)b->pending * b->job->calls);
    if (made && status == ESF_OK &&
        atomic_compare_exchange_strong(&buckets->kept[b->centre], &none, made)) {
        buckets->kept_cells += cells;
        *ball = made;
    } else {
        free_kept(made);
    }
    return status;
}

static float mean_distance(const bucket *b) {
    const size_t spacing = b->pending / 32 + 1;
    float sum = 0;
    for (size_t i = 0; i < b->pending; i += spacing)
        sum += sqrtf(b->to_home[i]);
    return sum / (float)esf_divide_up(b->pending, spacing);
}

/* The first ball is a guess. The reach grows while too many rows outgrow it, and else shrinks. */
static esf_status first_round(bucket *b) {
    const bucket_job *job = b->job;
    esf_code_ball *ball = job->buckets->kept[b->centre];
    if (ball && ball->book.k > job->query->count)
        return rank_pending(b, ball);
    const float reach = atomic_load_explicit(&job->buckets->reach, memory_order_relaxed);
    /* A ball that is kept cannot learn, and may be cut for one row that lies near the centre. */
    const float away = job->calls > 1
                           ? 1.05F * fmaxf(mean_distance(b), job->buckets->spread[b->centre])
                           : mean_distance(b);
    bool worthwhile;
    ESF_TRY(cut_ball(b, reach * away, job->calls, &worthwhile));
    if (!worthwhile)
        return ESF_OK;
    esf_survey_gap(&b->worker->survey, job->book);
    ball = &b->worker->ball;
    if (job->calls > 1)
        ESF_TRY(keep_ball(b, &ball));
    if (job->calls > 1 && ball == &b->worker->ball && !repays(b, 1))
        return ESF_OK;
    if (ball == &b->worker->ball)
        ESF_TRY(esf_code_ball_fill(ball, &b->worker->survey, job->book, (float)b->pending));
    const float rows = (float)b->pending;
    ESF_TRY(rank_pending(b, ball));
    float outgrown = 0;
    for (size_t i = 0; i < b->pending; i++)
        outgrown += b->worker->needed[i] < INFINITY ? 1 : 0;
    const float error = fminf(outgrown / rows - RETRIED_SHARE, 3 * RETRIED_SHARE);
    atomic_store_explicit(&job->buckets->reach, fminf(fmaxf(reach * (1 + 0.1F * error), 1), 64),
                          memory_order_relaxed);
    return ESF_OK;
}

/* Later balls are certain for the rows that they are cut for, since a wider search finds no worse.
 */
static esf_status answer_piece(void *argument, const esf_task *task) {
    const bucket_job *job = argument;
    piece *own = &job->pieces[task->index];
    bucket b = {job,
                &job->workers[task->worker],
                task->context,
                own->centre,
                job->order + own->first,
                job->sorted_to_home + own->first,
                own->n,
                false};
    const float *needed = b.worker->needed;
    for (size_t i = 0; i < b.pending; i++)
        b.worker->needed[i] = INFINITY;
    ESF_TRY(first_round(&b));
    for (bool worthwhile = true; worthwhile && b.pending > 0;) {
        float least = INFINITY;
        for (size_t i = 0; i < b.pending; i++)
            least = needed[i] < least ? needed[i] : least;
        float radius = least;
        for (size_t i = 0; i < b.pending; i++)
            radius = needed[i] > radius && needed[i] <= WIDENING * least ? needed[i] : radius;
        ESF_TRY(cut_ball(&b, radius, 1, &worthwhile));
        if (worthwhile) {
            esf_code_ball *ball = &b.worker->ball;
            ESF_TRY(esf_code_ball_fill(ball, &b.worker->survey, job->book, (float)b.pending));
            ESF_TRY(rank_pending(&b, ball));
        }
    }
    own->unanswered = (uint32_t)b.pending;
    return ESF_OK;
}

/* A counting sort. Returns the number of pieces. */
static size_t sort_into_pieces(const bucket_job *job, uint32_t n) {
    const uint32_t centres = (uint32_t)job->buckets->centres.k;
    const uint32_t *restrict home = job->home;
    uint32_t *restrict ends = job->ends;
    uint32_t *restrict order = job->order;
    memset(ends, 0, centres * sizeof *ends);
    for (uint32_t row = 0; row < n; row++)
        ends[home[row]]++;
    size_t pieces = 0;
    for (uint32_t centre = 0, start = 0; centre < centres; centre++) {
        uint32_t left = ends[centre];
        ends[centre] = start;
        if (left == 0)
            continue;
        for (uint32_t parts = (uint32_t)esf_divide_up(left, job->piece_rows); parts > 0; parts--) {
            job->pieces[pieces++] = (piece){centre, start, left / parts, 0};
            start += left / parts;
            left -= left / parts;
        }
    }
    const float *restrict to_home = job->to_home;
    float *restrict sorted_to_home = job->sorted_to_home;
    for (uint32_t row = 0; row < n; row++) {
        const uint32_t place = ends[home[row]]++;
        order[place] = row;
        sorted_to_home[place] = to_home[row];
    }
    return pieces;
}

static esf_status answer_chunk(const bucket_job *job, size_t n, const esf_context *context) {
    esf_codebook *book = job->book;
    const esf_query homes = {job->query->rows + job->first * book->d, 1,
                             .matches = {.winner = job->home, .score = job->to_home}};
    ESF_TRY(esf_answer_rows(&job->buckets->centres, &homes, &(esf_row_set){.n = n}, context));
    const size_t pieces = sort_into_pieces(job, (uint32_t)n);
    ESF_TRY(esf_parallel_for(context, NULL, pieces, answer_piece, (void *)job));
    esf_row_set rest = {job->first, 0, job->order};
    for (const piece *p = job->pieces; p < job->pieces + pieces; rest.n += p++->unanswered)
        memmove(job->order + rest.n, job->order + p->first, p->unanswered * sizeof *job->order);
    double met = (double)rest.n * (double)book->k;
    for (size_t worker = 0; worker < context->threads; worker++) {
        met += job->workers[worker].met;
        job->workers[worker].met = 0;
    }
    const float share = (float)(met / (double)n / (double)book->k);
    const float old = job->buckets->share;
    job->buckets->share = old + (share - old) * fminf((float)n / 4096, 1);
    return rest.n > 0 ? esf_answer_rows(book, job->query, &rest, context) : ESF_OK;
}

static esf_status answer_chunks(bucket_job *job, size_t n, const esf_context *context,
                                esf_scratch *memory) {
    const size_t centres = job->buckets->centres.k;
    const size_t chunks = esf_max(n / esf_max(CHUNK_ROWS, CHUNK_ROWS_PER_CENTRE * centres), 1);
    const size_t rows = esf_divide_up(n, chunks);
    do {
        job->workers = ESF_TAKE(memory, bucket_worker, context->threads);
        job->home = ESF_TAKE(memory, uint32_t, rows);
        job->to_home = ESF_TAKE(memory, float, rows);
        job->sorted_to_home = ESF_TAKE(memory, float, rows);
        job->order = ESF_TAKE(memory, uint32_t, rows);
        job->ends = ESF_TAKE(memory, uint32_t, centres);
        job->pieces = ESF_TAKE(memory, piece, esf_min(centres, rows) + rows / job->piece_rows);
    } while (esf_scratch_grew(memory));
    ESF_TRY(esf_scratch_status(memory));
    for (bucket_worker *w = job->workers; w < job->workers + context->threads; w++) {
        memset(w, 0, offsetof(bucket_worker, needed));
        w->searcher.batch = ESF_SCRATCH_IN(w->room);
    }
    esf_status status = ESF_OK;
    while (status == ESF_OK && job->buckets) {
        const size_t chunk = esf_min(n - job->first, rows);
        status = answer_chunk(job, chunk, context);
        job->first += chunk;
        if (status == ESF_OK)
            status = esf_buckets_for(job->book, job->query, esf_min(n - job->first, rows), context,
                                     &job->buckets);
    }
    for (bucket_worker *w = job->workers; w < job->workers + context->threads; w++) {
        esf_searcher_free(&w->searcher);
        esf_scratch_free(&w->survey.memory);
        esf_code_ball_free(&w->ball);
    }
    return status;
}

esf_status esf_answer_in_buckets(esf_codebook *book, const esf_query *query, size_t n,
                                 const esf_context *context, size_t *answered) {
    esf_buckets *buckets;
    ESF_TRY(esf_buckets_for(book, query, n, context, &buckets));
    if (!buckets)
        return ESF_OK;
    bucket_job job = {
        book, buckets, query,
        .calls = esf_keeps_balls(book, n) ? book->expected_rows / (float)n : 1,
        .piece_rows = esf_clamp(8 * esf_most_task_rows(book, query->count), 1, MOST_PIECE_ROWS)};
    esf_cheapest_strategy(book, query->count, esf_min(n, ESF_MOST_TILE_ROWS), &job.whole_cost);
    esf_context resolved;
    ESF_TRY(esf_context_resolve(context, &resolved));
    const float tasks = (float)n * job.whole_cost / (8 * ESF_LEAST_TASK_COST);
    resolved.threads = esf_clamp((size_t)tasks, 1, resolved.threads);
    char room[sizeof(bucket_worker) + ESF_SEARCHER_ROOM];
    esf_scratch memory = ESF_SCRATCH_IN(room);
    const esf_status status = answer_chunks(&job, n, &resolved, &memory);
    esf_scratch_free(&memory);
    *answered = job.first;
    return status;
}

void esf_buckets_free(esf_buckets *buckets) {
    if (!buckets)
        return;
    for (size_t centre = 0; centre < buckets->centres.k; centre++)
        free_kept(buckets->kept[centre]);
    esf_codebook_release(&buckets->centres);
}
