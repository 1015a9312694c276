#include "simd/search/cells.h"
#include "simd/search/leaders.h"
#include "simd/search/narrow.h"

/* A rival must be nearer by more than the rounding of two distances and of this test, which in
 * four columns is under 2^-19, and by more than all that underflow can lose. */
static const float RIVAL_HANDICAP = 1 + 0x1p-18F;
static const float UNDERFLOW_MARGIN = 0x1p-120F;

/* Squared distances, along each column, to the box's low and high faces. */
typedef struct {
    vf32 to_low[ESF_CELL_COLUMNS], to_high[ESF_CELL_COLUMNS];
} face_distances;

VEC_INLINE face_distances measure_faces(const vf32 *columns, size_t d, const esf_box *box,
                                        float factor) {
    face_distances faces = {0};
    for (size_t j = 0; j < d; j++) {
        faces.to_low[j] = (box->low[j] - columns[j]) * (box->low[j] - columns[j]) * factor;
        faces.to_high[j] = (box->high[j] - columns[j]) * (box->high[j] - columns[j]) * factor;
    }
    return faces;
}

/* In each lane, the candidate nearest to the box out of every `spacing`th from `first` on. */
VEC_INLINE face_distances choose_rivals(const esf_candidates *from, size_t d, const esf_box *box,
                                        size_t first, size_t spacing) {
    vf32 nearest = vf32_splat(INFINITY);
    vf32 chosen[ESF_CELL_COLUMNS];
    for (size_t j = 0; j < d; j++)
        chosen[j] = nearest;
    for (; first < from->count; first += spacing) {
        vf32 squared = {0};
        for (size_t j = 0; j < d; j++) {
            const vf32 w = vf32_load(from->column[j] + first);
            const vf32 gap = vf32_max(vf32_max(box->low[j] - w, w - box->high[j]), vf32_splat(0));
            squared = vf32_loose_madd(gap, gap, squared);
        }
        const vmask nearer = vf32_less(squared, nearest);
        nearest = vf32_min(squared, nearest);
        for (size_t j = 0; j < d; j++)
            chosen[j] = vf32_select(nearer, vf32_load(from->column[j] + first), chosen[j]);
    }
    return measure_faces(chosen, d, box, RIVAL_HANDICAP);
}

/* A rival's lead is concave in each coordinate of the row, so it is least at a corner of the box,
 * and each column can pick its worse face alone. */
VEC_INLINE vf32 count_defeats(const face_distances *own, const face_distances *rivals, size_t d) {
    vf32 defeats = {0};
    VEC_UNROLL
    for (size_t z = 0; z < VEC_LANES; z++) {
        vf32 lead = {0};
        for (size_t j = 0; j < d; j++) {
            const vf32 least = vf32_min(own->to_low[j] - ((const float *)&rivals->to_low[j])[z],
                                        own->to_high[j] - ((const float *)&rivals->to_high[j])[z]);
            lead = j > 0 ? lead + least : least;
        }
        defeats += vf32_keep(vf32_less(vf32_splat(UNDERFLOW_MARGIN), lead), vf32_splat(1));
    }
    return defeats;
}

VEC_INLINE void filter_by(const esf_candidates *source, size_t d, const esf_box *box, size_t wanted,
                          size_t rank, esf_candidates *target) {
    const esf_candidates from = *source;
    const esf_candidates to = *target;
    face_distances rivals[ESF_MOST_RIVALS / VEC_LANES];
    size_t vectors = 0;
    for (size_t first = 0; first < wanted && first < from.count; first += VEC_LANES)
        rivals[vectors++] = choose_rivals(&from, d, box, first, wanted);
    size_t kept = 0;
    for (size_t first = 0; first < from.count; first += VEC_LANES) {
        vf32 columns[ESF_CELL_COLUMNS];
        for (size_t j = 0; j < d; j++)
            columns[j] = vf32_load(from.column[j] + first);
        const face_distances own = measure_faces(columns, d, box, 1);
        vf32 defeats = vf32_keep(vf32_equal(columns[0], vf32_splat(INFINITY)), columns[0]);
        for (size_t v = 0; v < vectors; v++)
            defeats += count_defeats(&own, &rivals[v], d);
        for (unsigned alive = vmask_bits(vf32_less(defeats, vf32_splat((float)rank))); alive;
             alive &= alive - 1)
            to.place[kept++] = (uint32_t)first + (uint32_t)__builtin_ctz(alive);
    }
    for (size_t i = 0; i < kept; i++) {
        for (size_t j = 0; j < d; j++)
            to.column[j][i] = from.column[j][to.place[i]];
        to.code[i] = from.code[to.place[i]];
    }
    for (size_t j = 0; j < d; j++)
        vf32_store(to.column[j] + kept, vf32_splat(INFINITY));
    target->count = kept;
}

static void filter(const esf_candidates *from, size_t d, const esf_box *box, size_t rivals,
                   size_t rank, esf_candidates *to) {
    if (d == 1)
        filter_by(from, 1, box, rivals, rank, to);
    else if (d == 2)
        filter_by(from, 2, box, rivals, rank, to);
    else if (d == 3)
        filter_by(from, 3, box, rivals, rank, to);
    else
        filter_by(from, 4, box, rivals, rank, to);
}

/* A level at a time, so that the rows' chains of loads overlap. */
VEC_INLINE void find_leaves(const esf_cell_tree *tree, const float *rows, size_t n, size_t d,
                            uint32_t *restrict leaf) {
    memset(leaf, 0, n * sizeof *leaf);
    for (size_t level = 0; level < tree->levels; level++) {
        const float *cuts = tree->cuts[level];
        const float *column = rows + level % d;
        const uint32_t fan = tree->fan[level];
        for (size_t row = 0; row < n; row++) {
            const vmask passed = vf32_at_most(vf32_load(cuts + (size_t)leaf[row] * VEC_LANES),
                                              vf32_splat(column[row * d]));
            leaf[row] = leaf[row] * fan + (uint32_t)__builtin_ctz(~vmask_bits(passed));
        }
    }
}

VEC_INLINE vf32 block_costs(const float *block, const float *row, size_t d) {
    vf32 terms[ESF_PARTIAL_SUMS] = {0};
    for (size_t j = 0; j < d; j++)
        terms[j] = term_of(vf32_splat(row[j]), vf32_load(block + j * VEC_LANES), false, false);
    return fold_terms(terms, d);
}

VEC_INLINE void disown_rows_outside(const esf_box *box, const float *rows, size_t n, size_t d,
                                    uint32_t *restrict winner) {
    for (size_t row = 0; row < n; row++) {
        uint32_t inside = 1;
        for (size_t j = 0; j < d; j++)
            inside &= (uint32_t)(rows[row * d + j] >= box->low[j]) &
                      (uint32_t)(rows[row * d + j] <= box->high[j]);
        winner[row] |= inside - 1;
    }
}

VEC_INLINE size_t rank_by(const esf_cell_tree *tree, const esf_pairing *source, size_t d,
                          const esf_ranking *target, bool want_runner_up) {
    const esf_pairing pairing = {source->rows, NULL, source->n, source->k, d, false};
    const esf_ranking ranking = *target;
    const float *blocks = tree->blocks;
    const uint32_t *first_block = tree->first_block;
    const size_t block_floats = (d + 1) * VEC_LANES;
    uint32_t leaf[ESF_CELL_BATCH_ROWS];
    find_leaves(tree, pairing.rows, pairing.n, d, leaf);
    size_t visited = 0;
    for (size_t row = 0; row < pairing.n; row++) {
        const float *x = pairing.rows + row * d;
        const float *block = blocks + first_block[leaf[row]] * block_floats;
        const float *end = blocks + first_block[leaf[row] + 1] * block_floats;
        visited += (size_t)(end - block);
        leaders lead = no_leaders();
        lead.best = block_costs(block, x, d);
        lead.winner = vi32_load(block + d * VEC_LANES);
        while ((block += block_floats) < end)
            offer(&lead, block_costs(block, x, d), vi32_load(block + d * VEC_LANES),
                  want_runner_up);
        store_best_lane(lead, &pairing, row, &ranking, want_runner_up);
    }
    disown_rows_outside(&tree->box, pairing.rows, pairing.n, d, ranking.winner);
    return visited / block_floats;
}

VEC_INLINE size_t rank_columns(const esf_cell_tree *tree, const esf_pairing *pairing, size_t d,
                               const esf_ranking *ranking) {
    return ranking->runner_up ? rank_by(tree, pairing, d, ranking, true)
                              : rank_by(tree, pairing, d, ranking, false);
}

static size_t rank(const esf_cell_tree *tree, const esf_pairing *pairing,
                   const esf_ranking *ranking) {
    return pairing->d == 1   ? rank_columns(tree, pairing, 1, ranking)
           : pairing->d == 2 ? rank_columns(tree, pairing, 2, ranking)
           : pairing->d == 3 ? rank_columns(tree, pairing, 3, ranking)
                             : rank_columns(tree, pairing, 4, ranking);
}

const esf_cell_kernels VEC_NAME(esf_cell_kernels) = {VEC_LANES, filter, rank};
