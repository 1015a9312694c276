/* Exact nearest neighbours. */
#include "job.h"
#include "values.h"

static const float *row_major(SEXP matrix) {
    const size_t rows = (size_t)Rf_nrows(matrix), columns = (size_t)Rf_ncols(matrix);
    const double *cells = REAL_RO(matrix);
    float *floats = (float *)R_alloc(rows * columns, sizeof *floats);
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            floats[row * columns + column] = (float)cells[column * rows + row];
    return floats;
}

/* Without "codes", each row's nearest other rows. */
R_JOB(nearest) {
    SEXP x = r_item(job, "rows"), codes = r_item(job, "codes");
    const size_t rows = (size_t)Rf_nrows(x), columns = (size_t)Rf_ncols(x);
    const size_t count = (size_t)Rf_asInteger(r_item(job, "k"));
    const esf_neighbours found = {count, (uint32_t *)R_alloc(rows * count, sizeof(uint32_t)),
                                  (float *)R_alloc(rows * count, sizeof(float))};
    r_check(job, Rf_isNull(codes)
                     ? esf_neighbour_graph(row_major(x), rows, columns, ESF_METRIC_EUCLIDEAN,
                                           &job->context, &found)
                     : esf_search_k(row_major(x), rows, row_major(codes), (size_t)Rf_nrows(codes),
                                    columns, ESF_METRIC_EUCLIDEAN, &job->context, &found));
    SEXP list = PROTECT(r_new_list(2));
    r_put(list, 0, "index", r_matrix(found.index, "I32", rows, count));
    r_put(list, 1, "dist2", r_matrix(found.score, "F32", rows, count));
    UNPROTECT(1);
    return list;
}
