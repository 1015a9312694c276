/* The screen's table of kernels, which the headers hold a step each. They copy the structs that
 * they are handed: a vector store could alias anything behind a pointer, and would force it to be
 * read again. */
#include "simd/search/lists.h"
#include "simd/search/pairs.h"
#include "simd/search/podium.h"
#include "simd/search/quantise.h"
#include "simd/search/select.h"
#include "simd/search/sheet.h"

const esf_screen_kernels VEC_NAME(esf_screen_kernels) = {
    VEC_LANES, PODIUM_ROWS,     quantise,     estimate_all, estimate_listed, least_estimates,
    list_home, list_neighbours, select_pairs, find_podiums, pair_products,   exact_costs};
