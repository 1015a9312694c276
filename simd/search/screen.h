/* The integer screen's kernels. They estimate distances from 16-bit copies of rows and codes, and
 * so have no reference of their own: they may only rule codes out. core/search/bounds.h says which.
 *
 * Codes lie in blocks, one in each lane. An estimate is |code|^2 / 2 - row . code, which is half
 * the squared distance less a constant of the row. */
#ifndef ESF_SIMD_SEARCH_SCREEN_H
#define ESF_SIMD_SEARCH_SCREEN_H

#include "simd/search/exact.h"

enum {
    /* The length that vectors are scaled to. With rounding, cells still fit 16 bits and products
     * of two vectors 31. */
    ESF_QUANTISED_LENGTH = 32000,
    ESF_MOST_LANES = 16,
    ESF_BLOCKS_PER_RUN = 2, /* estimates are written and read in runs of so many blocks */
    ESF_PODIUM_COLUMNS = 128,
    ESF_PODIUM_CODES = 4096,
    ESF_PODIUM_PLACES = 3,
    ESF_MOST_TILE_ROWS = 3 * ESF_MOST_LANES,
    ESF_BATCH_ROWS = 96 /* a multiple of every tile height and lane count */
};

/* Row i is about step[i] * cells[i * stride...]. */
typedef struct esf_quantised {
    size_t n, stride; /* the stride is the columns rounded up to the lanes */
    int16_t *cells;
    float *step;   /* both have room for ESF_MOST_LANES more than n */
    float *length; /* before rounding; NaN if a cell is missing */
    bool one_step; /* all rows get the largest finite step; n is at most ESF_BATCH_ROWS */
} esf_quantised;

/* One more block, all padding, follows the last. */
typedef struct esf_packed {
    size_t blocks, pairs; /* of columns */
    float step;
    int32_t *words; /* [block][pair][lane]: two cells each */
    float *bias;    /* [block][lane]: |code|^2 / 2, or infinity for padding */
    uint32_t *code; /* [block][lane]: its index in the codebook */
} esf_packed;

/* Memory that will be wanted next, to be fetched while the arithmetic runs. It need not exist. */
typedef struct esf_upcoming {
    const void *start;
    size_t bytes;
} esf_upcoming;

typedef struct esf_pair {
    uint32_t row, code;
} esf_pair;

/* The estimates of a batch of rows. */
typedef struct esf_sheet {
    size_t stride;
    float *estimates;  /* [row][stride] */
    float *lane_least; /* [row][lane]: the least so far in each lane */
    uint32_t *done;    /* [row]: how many blocks have estimates; a whole number of runs */
    uint64_t *marks;   /* scratch: [row][stride / 64 + 1] */
    /* If NULL, a row's estimates are of all blocks in order. Else of those in [row][list_stride],
     * of which listed[row] are wanted. */
    uint32_t *list, *listed;
    size_t list_stride;
} esf_sheet;

/* The best codes of rows that have one step. An estimate is about -key * unit, and the key's bits
 * under the mask are its code's index. */
typedef struct esf_podiums {
    size_t k;
    float unit; /* the rows' step times the codes', which is at most 1% larger */
    int32_t index_mask;
    int32_t key[ESF_PODIUM_PLACES][ESF_BATCH_ROWS];
} esf_podiums;

/* Codes in groups of whole blocks. Tables are [home group][stride], and padded with NaN. */
typedef struct esf_group_tables {
    size_t stride;               /* a whole number of runs */
    const uint32_t *first_block; /* of each group, and one past the last */
    const float *extent, *separation;
    const float *radius; /* [stride]: of a ball around the centre that holds the group */
} esf_group_tables;

/* What the search of its home group has told of each row. */
typedef struct esf_homes {
    uint32_t group[ESF_BATCH_ROWS];
    float at_home[ESF_BATCH_ROWS]; /* the estimate of that group's centre */
    float limit[ESF_BATCH_ROWS], reach[ESF_BATCH_ROWS];
} esf_homes;

typedef struct esf_screen_kernels {
    size_t lanes;
    size_t podium_rows; /* in one tile */
    /* Quantises rows - centre, with steps of at least least_step. The centre is zero-padded to the
     * stride. */
    void (*quantise)(const float *rows, size_t d, const float *centre, float least_step,
                     const esf_quantised *quantised);
    /* Starts a sheet with the estimates of all blocks. */
    void (*estimate_all)(const esf_quantised *rows, const esf_packed *codes, const esf_sheet *sheet,
                         esf_upcoming upcoming);
    /* Adds the estimates of the blocks that are listed but not done. */
    void (*estimate_listed)(const esf_quantised *rows, const esf_packed *codes,
                            const esf_sheet *sheet);
    /* For each row, a value that at least `rank` (1 or 2) of its estimates do not exceed. */
    void (*least)(const esf_sheet *sheet, size_t n, size_t rank, float *least);
    /* Starts `sheet` with the blocks of each row's home: the group whose estimate in `centres` is
     * least[row]. */
    void (*list_home)(const esf_sheet *centres, size_t n, const float *least,
                      const esf_group_tables *groups, uint32_t *home, const esf_sheet *sheet);
    /* Lists each group whose estimate is below both at_home + extent + reach * separation and
     * limit + (reach + radius / 2) * radius. */
    void (*list_neighbours)(const esf_sheet *centres, size_t n, const esf_homes *homes,
                            const esf_group_tables *groups, const esf_sheet *sheet);
    /* Writes the pairs whose estimates are below limit[row], and returns their number. `code`
     * names the codes of a sheet that has lists. Past `most`, it stops at the end of a row. */
    size_t (*select)(const esf_sheet *sheet, size_t n, const float *limit, const uint32_t *code,
                     size_t most, esf_pair *pairs);
    /* Writes each row's `places` (2 or 3) highest keys. Reads up to ESF_MOST_TILE_ROWS past the
     * rows. */
    void (*podiums)(const esf_quantised *rows, const esf_packed *codes, size_t places,
                    esf_podiums *podiums, esf_upcoming upcoming);
    /* The product of the quantised row and code of each pair. Rows are at least twice the lanes
     * wide. Both arrays have room for `count` rounded up to the lanes. */
    void (*products)(const esf_quantised *rows, const esf_quantised *codes, esf_pair *pairs,
                     size_t count, float *products);
    /* The exact cost of each pair: its distance or negated dot product. No cell is missing. Both
     * arrays have room for `count` rounded up to the lanes. */
    void (*costs)(const esf_pairing *pairing, esf_pair *pairs, size_t count, float *costs);
} esf_screen_kernels;

extern const esf_screen_kernels esf_screen_kernels_sse2, esf_screen_kernels_avx2,
    esf_screen_kernels_avx512, esf_screen_kernels_avx512vnni, esf_screen_kernels_neon;

#endif
