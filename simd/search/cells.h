/* Kernels for a few columns, where space can be cut into cells that each list the codes able to
 * win there. They have no reference of their own: the search's result is what is checked. */
#ifndef ESF_SIMD_SEARCH_CELLS_H
#define ESF_SIMD_SEARCH_CELLS_H

#include "simd/search/exact.h"

enum {
    ESF_CELL_COLUMNS = 4,
    ESF_CELL_LEVELS = 12,
    ESF_MOST_RIVALS = 24,
    ESF_CELL_BATCH_ROWS = 256
};

typedef struct esf_box {
    float low[ESF_CELL_COLUMNS], high[ESF_CELL_COLUMNS];
} esf_box;

/* Codes by rising index. Each column is followed by a vector of infinities. */
typedef struct esf_candidates {
    size_t count;
    float *column[ESF_CELL_COLUMNS];
    uint32_t *code;
    uint32_t *place; /* scratch */
} esf_candidates;

/* Level l cuts each cell of the level above into fan[l] along column l % d. */
typedef struct esf_cell_tree {
    esf_box box;
    size_t levels;
    uint32_t fan[ESF_CELL_LEVELS];
    float *cuts[ESF_CELL_LEVELS]; /* [cell above][lane]: rising, and padded with NaN */
    uint32_t *first_block;        /* of each leaf, and one past the last */
    float *blocks; /* [block][d columns, then code indices][lane]; padding is at infinity */
} esf_cell_tree;

typedef struct esf_cell_kernels {
    size_t lanes;
    /* Copies the candidates, except those that `rank` (1 or 2) rivals beat all over the box. The
     * rivals are up to `rivals` (a multiple of the lanes) candidates near the box. `to` may be
     * `from`. */
    void (*filter)(const esf_candidates *from, size_t d, const esf_box *box, size_t rivals,
                   size_t rank, esf_candidates *to);
    /* Ranks up to ESF_CELL_BATCH_ROWS rows by distance, and returns how many blocks that took. A
     * row outside the tree's box, or with a missing cell, gets the winner UINT32_MAX. */
    size_t (*rank)(const esf_cell_tree *tree, const esf_pairing *pairing,
                   const esf_ranking *ranking);
} esf_cell_kernels;

extern const esf_cell_kernels esf_cell_kernels_sse2, esf_cell_kernels_avx, esf_cell_kernels_avx2,
    esf_cell_kernels_neon;

#endif
