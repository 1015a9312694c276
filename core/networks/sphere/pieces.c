#include "core/networks/sphere/pieces.h"

#include "core/base/error.h"
#include "core/networks/sphere/constants.h"

#include <math.h>
#include <string.h>

enum {
    MOST_PRODUCTS = MOST_COLUMNS * (MOST_COLUMNS + 1) / 2
};

/* Scatter is shrunk toward a sphere's by this share, plus so many rows' worth for each column. */
static const double LEAST_SHRINKAGE = 0.01;
static const double SHRINKAGE_ROWS = 2;
/* Means whose squared distance is below this have no axis between them. */
static const double LEAST_GAP = 1e-24;
/* Of that squared distance. It keeps the scatter of equal rows invertible. */
static const double LEAST_RIDGE = 1e-6;

static size_t triangle(size_t side) {
    return side * (side + 1) / 2;
}

static void count_row(esf_piece *piece, const float *row, size_t d, double sign) {
    double cells[MOST_COLUMNS];
    double *restrict products = piece->products;
    for (size_t j = 0; j < d; j++) {
        cells[j] = row[j];
        const double cell = sign * cells[j];
        piece->sums[j] += cell;
        for (size_t l = 0; l <= j; l++)
            products[l] += cell * cells[l];
        products += j + 1;
    }
}

static void append_row(const esf_pieces *pieces, esf_piece *piece, uint32_t row) {
    *(piece->rows++ ? &pieces->next[piece->tail] : &piece->head) = row;
    piece->tail = row;
}

static void update_mean(const esf_piece *piece, size_t d) {
    for (size_t j = 0; piece->rows && j < d; j++)
        piece->mean[j] = (float)(piece->sums[j] / piece->rows);
}

esf_status esf_pieces_create(const esf_points *points, const uint32_t *labels, size_t count,
                             esf_arena *arena, esf_pieces *pieces) {
    const size_t d = points->d;
    *pieces = (esf_pieces){.points = *points, .count = count};
    pieces->piece = ESF_NEW(arena, esf_piece, count, 1);
    pieces->next = ESF_NEW(arena, uint32_t, points->n, 1);
    pieces->pair.rows = ESF_NEW(arena, uint32_t, points->n, 1);
    pieces->pair.along = ESF_NEW(arena, float, points->n, 1);
    double *moments = ESF_NEW(arena, double, count, d + triangle(d));
    float *means = ESF_NEW(arena, float, count, d);
    ESF_TRY(esf_arena_status(arena));
    for (size_t p = 0; p < count; p++, moments += d + triangle(d))
        pieces->piece[p] =
            (esf_piece){.sums = moments, .products = moments + d, .mean = means + p * d};
    for (uint32_t row = 0; row < points->n; row++) {
        append_row(pieces, &pieces->piece[labels[row]], row);
        count_row(&pieces->piece[labels[row]], esf_point(points, row), d, 1);
    }
    for (size_t p = 0; p < count; p++)
        update_mean(&pieces->piece[p], d);
    return ESF_OK;
}

void esf_pieces_label(const esf_pieces *pieces, uint32_t *labels) {
    for (uint32_t p = 0; p < pieces->count; p++)
        for (uint32_t i = 0, row = pieces->piece[p].head; i < pieces->piece[p].rows; i++) {
            labels[row] = p;
            row = pieces->next[row];
        }
}

void esf_pieces_merge(const esf_pieces *pieces, uint32_t kept, uint32_t gone) {
    const size_t d = pieces->points.d;
    esf_piece *a = &pieces->piece[kept];
    esf_piece *b = &pieces->piece[gone];
    pieces->next[a->tail] = b->head;
    a->tail = b->tail;
    a->rows += b->rows;
    b->rows = 0;
    for (size_t i = 0; i < d + triangle(d); i++) {
        a->sums[i] += b->sums[i];
        b->sums[i] = 0;
    }
    update_mean(a, d);
}

float esf_pieces_merge_cost(const esf_pieces *pieces, uint32_t a, uint32_t b) {
    const esf_piece *first = &pieces->piece[a];
    const esf_piece *second = &pieces->piece[b];
    return esf_distance2(first->mean, second->mean, pieces->points.d) *
           ((float)first->rows * (float)second->rows / (float)(first->rows + second->rows));
}

static void add_scatter(const esf_piece *piece, size_t d, double *scatter) {
    for (size_t j = 0; j < d; j++) {
        const double mean = piece->sums[j] / piece->rows;
        for (size_t l = 0; l <= j; l++)
            scatter[triangle(j) + l] += piece->products[triangle(j) + l] - mean * piece->sums[l];
    }
}

double esf_piece_scatter(const esf_pieces *pieces, uint32_t piece) {
    const esf_piece *p = &pieces->piece[piece];
    double sum = 0;
    for (size_t j = 0; j < pieces->points.d; j++)
        sum += p->products[triangle(j) + j] - p->sums[j] * p->sums[j] / p->rows;
    return fmax(sum, 0);
}

/* Shrinks the scatter and replaces it with its Cholesky factor. Returns about how many columns'
 * worth of freedom is left. */
static double factorise(double *scatter, size_t d, size_t rows, double floor) {
    double trace = 0;
    for (size_t j = 0; j < d; j++)
        trace += fabs(scatter[triangle(j) + j]);
    const double shrinkage = LEAST_SHRINKAGE + SHRINKAGE_ROWS * (double)d / (double)rows;
    double freedom = 0;
    for (size_t j = 0; j < d; j++) {
        double *line = scatter + triangle(j);
        const double ridge = shrinkage * trace / (double)d + floor;
        for (size_t l = 0; l <= j; l++) {
            const double *earlier = scatter + triangle(l);
            double rest = line[l];
            for (size_t m = 0; m < l; m++)
                rest -= line[m] * earlier[m];
            line[l] = l < j ? rest / earlier[l] : sqrt(fmax(rest, 0) + ridge);
        }
        freedom += 1 - ridge / (line[j] * line[j]);
    }
    return freedom;
}

/* Solves in place, and returns the vector's squared length in the metric of the scatter. */
static double solve(const double *factor, size_t d, double *vector) {
    double length = 0;
    for (size_t j = 0; j < d; j++) {
        for (size_t l = 0; l < j; l++)
            vector[j] -= factor[triangle(j) + l] * vector[l];
        vector[j] /= factor[triangle(j) + j];
        length += vector[j] * vector[j];
    }
    for (size_t j = d; j-- > 0;) {
        vector[j] /= factor[triangle(j) + j];
        for (size_t l = 0; l < j; l++)
            vector[l] -= factor[triangle(j) + l] * vector[j];
    }
    return length;
}

void esf_pieces_take_in_hand(esf_pieces *pieces, uint32_t a, uint32_t b) {
    esf_piece_pair *pair = &pieces->pair;
    pair->piece[0] = a;
    pair->piece[1] = b;
    pair->in_first = pieces->piece[a].rows;
    size_t count = 0;
    for (size_t side = 0; side < 2; side++) {
        const esf_piece *piece = &pieces->piece[pair->piece[side]];
        for (uint32_t i = 0, row = piece->head; i < piece->rows; i++, row = pieces->next[row])
            pair->rows[count++] = row;
    }
    pair->count = count;
}

static void project(const esf_pieces *pieces, const float *origin) {
    const esf_piece_pair *pair = &pieces->pair;
    const size_t d = pieces->points.d;
    for (size_t i = 0; i < pair->count; i++) {
        const float *row = esf_point(&pieces->points, pair->rows[i]);
        float sums[4] = {0};
        size_t j = 0;
        for (; j + 4 <= d; j += 4)
            for (size_t part = 0; part < 4; part++)
                sums[part] += (row[j + part] - origin[j + part]) * pair->axis[j + part];
        for (; j < d; j++)
            sums[0] += (row[j] - origin[j]) * pair->axis[j];
        pair->along[i] = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    }
}

/* Each row helped to choose the axis, which in many columns opens a gap in any cloud. This puts it
 * where an axis chosen without it would have. */
static void leave_one_out(const esf_piece_pair *pair, double leverage, double separation) {
    for (size_t side = 0; side < 2; side++) {
        const size_t first = side ? pair->in_first : 0;
        const size_t end = side ? pair->count : pair->in_first;
        const float stretch = (float)(1 / (1 - leverage));
        const double pull = leverage * stretch / ((double)(end - first) * separation);
        const float centre = (float)(side ? 1 - fmin(pull, 1) : fmin(pull, 1));
        for (size_t i = first; i < end; i++)
            pair->along[i] = centre + (pair->along[i] - (float)side) * stretch;
    }
}

esf_profile esf_pieces_compare(esf_pieces *pieces, uint32_t a, uint32_t b) {
    const size_t d = pieces->points.d;
    const esf_piece *first = &pieces->piece[a];
    const esf_piece *second = &pieces->piece[b];
    esf_piece_pair *pair = &pieces->pair;
    esf_pieces_take_in_hand(pieces, a, b);
    const double gap = esf_distance2(first->mean, second->mean, d);
    if (!(gap > LEAST_GAP))
        return (esf_profile){0};
    double scatter[MOST_PRODUCTS];
    memset(scatter, 0, triangle(d) * sizeof *scatter);
    add_scatter(first, d, scatter);
    add_scatter(second, d, scatter);
    const double freedom = factorise(scatter, d, pair->count, gap * LEAST_RIDGE);
    double axis[MOST_COLUMNS];
    for (size_t j = 0; j < d; j++)
        axis[j] = second->mean[j] - first->mean[j];
    const double separation = solve(scatter, d, axis);
    for (size_t j = 0; j < d; j++)
        pair->axis[j] = (float)(axis[j] / separation);
    project(pieces, first->mean);
    if (freedom > 1)
        leave_one_out(pair, (freedom - 1) / (double)pair->count, separation);
    return esf_profile_of(pair->along, pair->in_first, pair->count);
}

bool esf_pieces_divide(esf_pieces *pieces, float cut) {
    const esf_piece_pair *pair = &pieces->pair;
    const size_t d = pieces->points.d;
    size_t below = 0;
    for (size_t i = 0; i < pair->count; i++)
        below += pair->along[i] < cut;
    if (below == 0 || below == pair->count)
        return false;
    esf_piece *sides[2] = {&pieces->piece[pair->piece[0]], &pieces->piece[pair->piece[1]]};
    sides[0]->rows = sides[1]->rows = 0;
    for (size_t i = 0; i < pair->count; i++) {
        const bool was = i >= pair->in_first;
        const bool now = !(pair->along[i] < cut);
        append_row(pieces, sides[now], pair->rows[i]);
        if (now != was) {
            count_row(sides[was], esf_point(&pieces->points, pair->rows[i]), d, -1);
            count_row(sides[now], esf_point(&pieces->points, pair->rows[i]), d, 1);
        }
    }
    update_mean(sides[0], d);
    update_mean(sides[1], d);
    return true;
}

/* Gives each of the pair's rows to the nearer of two places. */
static bool divide_between(esf_pieces *pieces, const float *first, const float *second) {
    const size_t d = pieces->points.d;
    for (size_t j = 0; j < d; j++)
        pieces->pair.axis[j] = second[j] - first[j];
    project(pieces, first);
    return esf_pieces_divide(pieces, 0.5F * esf_distance2(first, second, d));
}

bool esf_pieces_bisect(esf_pieces *pieces, uint32_t whole, uint32_t spare, size_t plain_rounds,
                       esf_random *random) {
    const esf_piece_pair *pair = &pieces->pair;
    esf_pieces_take_in_hand(pieces, whole, spare);
    const size_t start = esf_random_below(random, pair->count);
    const float *first = esf_point(&pieces->points, pair->rows[start]);
    size_t other = esf_random_below(random, pair->count);
    for (size_t tried = 1; tried < pair->count; tried++, other = (other + 1) % pair->count)
        if (esf_distance2(first, esf_point(&pieces->points, pair->rows[other]), pieces->points.d) >
            0)
            break;
    if (!divide_between(pieces, first, esf_point(&pieces->points, pair->rows[other])))
        return false;
    for (size_t round = 0; round < plain_rounds; round++) {
        esf_pieces_take_in_hand(pieces, whole, spare);
        divide_between(pieces, pieces->piece[whole].mean, pieces->piece[spare].mean);
    }
    return true;
}
