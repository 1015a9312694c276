/* Matrix products on vectors. Lanes hold columns, so the shape of a tile never changes the order
 * of a sum. */
#include "simd/layers/products.h"
#include "simd/vec/fused.h"

enum {
    PANEL_VECTORS = ESF_PANEL / VEC_LANES,
    /* Two pipes with a latency of four cycles need this many sums under way. */
    BUSY_SUMS = 8,
    /* A full tile leaves a quarter of the registers for its operands. */
    TILE_SUMS = VEC_REGISTERS * 3 / 4,
    MOST_SUMS = TILE_SUMS > ESF_TILE_ROWS *PANEL_VECTORS ? TILE_SUMS : ESF_TILE_ROWS *PANEL_VECTORS,
    TILE_PANELS = MOST_SUMS / (ESF_TILE_ROWS * PANEL_VECTORS),
    DOT_UNITS = BUSY_SUMS / PANEL_VECTORS,
    MOST_DOTS = 2 * ESF_TILE_ROWS,
    SHORT_PANELS = 8
};

typedef struct {
    size_t rows, panels;
    bool transposed;
} tile_shape;

VEC_INLINE size_t vector_offset(size_t vector, size_t panel_step) {
    return vector / PANEL_VECTORS * panel_step + vector % PANEL_VECTORS * VEC_LANES;
}

VEC_INLINE void multiply_tile(const esf_product *product, size_t row, size_t panel,
                              tile_shape shape) {
    const size_t width = shape.panels * PANEL_VECTORS;
    const esf_panels right = product->right, out = product->out;
    float *corner = out.values + row * out.row_step + panel * out.panel_step;
    const size_t row_step = shape.transposed ? 1 : product->left_step;
    const size_t term_step = shape.transposed ? product->left_step : 1;
    vf32 sums[MOST_SUMS];
    VEC_UNROLL
    for (size_t i = 0; i < shape.rows * width; i++) {
        const float *cell = corner + i / width * out.row_step;
        sums[i] = product->accumulate ? vf32_load(cell + vector_offset(i % width, out.panel_step))
                                      : vf32_splat(0);
    }
    for (size_t step = 0; step < product->terms; step++) {
        const size_t term = shape.transposed ? product->chosen_terms[step] : step;
        const float *left = product->left + row * row_step + term * term_step;
        const float *factors = right.values + panel * right.panel_step + term * right.row_step;
        VEC_UNROLL
        for (size_t i = 0; i < shape.rows * width; i++)
            sums[i] = vf32_fused(vf32_splat(left[i / width * row_step]),
                                 vf32_load(factors + vector_offset(i % width, right.panel_step)),
                                 sums[i]);
    }
    VEC_UNROLL
    for (size_t i = 0; i < shape.rows * width; i++)
        vf32_store(corner + i / width * out.row_step + vector_offset(i % width, out.panel_step),
                   sums[i]);
}

/* Covers as many rows from `first` on as whole tiles can, and returns the first that is left. */
VEC_INLINE size_t multiply_rows(const esf_product *product, size_t first, tile_shape shape) {
    const size_t end = first + (product->rows - first) / shape.rows * shape.rows;
    size_t panel = 0;
    for (; panel + shape.panels <= product->panels; panel += shape.panels)
        for (size_t row = first; row < end; row += shape.rows)
            multiply_tile(product, row, panel, shape);
    for (; shape.panels > 1 && panel < product->panels; panel++)
        for (size_t row = first; row < end; row += shape.rows)
            multiply_tile(product, row, panel, (tile_shape){shape.rows, 1, shape.transposed});
    return end;
}

/* The product comes by value, so that stores cannot seem to change it. */
VEC_INLINE void multiply_by(esf_product product, bool transposed) {
    size_t row = multiply_rows(&product, 0, (tile_shape){ESF_TILE_ROWS, TILE_PANELS, transposed});
    row = multiply_rows(&product, row, (tile_shape){2, BUSY_SUMS / 2 / PANEL_VECTORS, transposed});
    multiply_rows(&product, row, (tile_shape){1, BUSY_SUMS / PANEL_VECTORS, transposed});
}

static void multiply(const esf_product *product) {
    multiply_by(*product, false);
}

static void multiply_transposed(const esf_product *product) {
    multiply_by(*product, true);
}

typedef struct {
    size_t rows, units;
} dot_shape;

/* Left alone, GCC reloads a vector for each of two uses, and loads then outnumber products. */
VEC_INLINE vf32 load_once(const float *from) {
    vf32 v = vf32_load(from);
#if (defined(VEC_AVX2) || defined(VEC_AVX512)) && !defined(VEC_EMULATED)
    __asm__("" : "+v"(v));
#endif
    return v;
}

/* Some of each panel's vectors, from `part` on. sums[i][p] gets part p of the tile's i-th dot. */
VEC_INLINE void dot_parts(const esf_dots *job, const uint32_t *rows, size_t unit, dot_shape shape,
                          size_t part, size_t parts, vf32 sums[][PANEL_VECTORS]) {
    const float *weights = job->units.values + unit * job->units.row_step;
    vf32 running[MOST_DOTS] = {0};
    for (size_t panel = 0; panel < job->panels; panel++) {
        VEC_UNROLL
        for (size_t i = 0; i < shape.rows * shape.units * parts; i++) {
            const size_t dot = i / parts, lane = (part + i % parts) * VEC_LANES;
            const float *left = job->left + rows[dot / shape.units] * job->left_step;
            const float *right = weights + dot % shape.units * job->units.row_step;
            running[i] =
                vf32_fused(load_once(left + panel * ESF_PANEL + lane),
                           vf32_load(right + panel * job->units.panel_step + lane), running[i]);
        }
    }
    VEC_UNROLL
    for (size_t i = 0; i < shape.rows * shape.units * parts; i++)
        sums[i / parts][part + i % parts] = running[i];
}

/* Leaves each dot's partial sums folded down to one vector. A tile too large for the registers
 * takes a panel's vectors one at a time. */
VEC_INLINE void dot_tile(const esf_dots *job, const uint32_t *rows, size_t unit, dot_shape shape,
                         vf32 *folded) {
    const size_t count = shape.rows * shape.units;
    const size_t parts = count * PANEL_VECTORS <= MOST_DOTS ? PANEL_VECTORS : 1;
    vf32 sums[MOST_DOTS][PANEL_VECTORS];
    for (size_t part = 0; part < PANEL_VECTORS; part += parts)
        dot_parts(job, rows, unit, shape, part, parts, sums);
    VEC_UNROLL
    for (size_t i = 0; i < count; i++) {
#if VEC_LANES == 4
        folded[i] = (sums[i][0] + sums[i][2]) + (sums[i][1] + sums[i][3]);
#elif VEC_LANES == 8
        folded[i] = sums[i][0] + sums[i][1];
#else
        folded[i] = sums[i][0];
#endif
    }
}

/* For short rows, whose time goes into folding: a vector of units is folded at once. */
VEC_INLINE void dots_of_full_group(const esf_dots *job, const uint32_t *row, size_t unit) {
    vf32 folded[VEC_LANES];
    VEC_UNROLL
    for (size_t i = 0; i < VEC_LANES; i += DOT_UNITS)
        dot_tile(job, row, unit + i, (dot_shape){1, DOT_UNITS}, folded + i);
    vf32_store(job->out + *row * job->out_step + unit, vf32_fold_each(folded));
}

/* As multiply_rows does, for one tile's rows and the units from `unit` on. */
VEC_INLINE size_t dot_units(const esf_dots *job, const uint32_t *rows, size_t unit,
                            dot_shape shape) {
    for (; unit + shape.units <= job->unit_count; unit += shape.units) {
        vf32 folded[MOST_DOTS];
        dot_tile(job, rows, unit, shape, folded);
        VEC_UNROLL
        for (size_t i = 0; i < shape.rows * shape.units; i++)
            job->out[rows[i / shape.units] * job->out_step + unit + i % shape.units] =
                vf32_fold(folded[i]);
    }
    return unit;
}

static void dots(const esf_dots *shared) {
    const esf_dots job = *shared;
    const uint32_t *row = job.chosen_rows, *end = row + job.rows;
    size_t unit = 0;
    for (; job.panels <= SHORT_PANELS && unit + VEC_LANES <= job.unit_count; unit += VEC_LANES)
        for (size_t i = 0; i < job.rows; i++)
            dots_of_full_group(&job, row + i, unit);
    for (; end - row >= ESF_TILE_ROWS; row += ESF_TILE_ROWS)
        dot_units(&job, row, dot_units(&job, row, unit, (dot_shape){ESF_TILE_ROWS, 2}),
                  (dot_shape){ESF_TILE_ROWS, 1});
    for (; row < end; row++)
        dot_units(&job, row, dot_units(&job, row, unit, (dot_shape){1, DOT_UNITS}),
                  (dot_shape){1, 1});
}

static void add_row(float *weights, float factor, const float *row, size_t panels) {
    for (size_t j = 0; j < panels * ESF_PANEL; j += VEC_LANES)
        vf32_store(weights + j,
                   vf32_fused(vf32_splat(factor), vf32_load(row + j), vf32_load(weights + j)));
}

const esf_product_kernels VEC_NAME(esf_product_kernels) = {multiply, multiply_transposed, dots,
                                                           add_row};
