/* Looking through a matrix for a faulty cell. */
#include "core/base/call.h"
#include "core/base/team.h"
#include "core/data/pass.h"
#include "core/data/statistics.h"

esf_status esf_find_cell(const esf_matrix *matrix, size_t column, esf_cell_test *test,
                         const void *subject, const esf_context *context, size_t *row) {
    size_t at = 0;
    for (size_t block = 0; at < matrix->rows; block++) {
        const size_t end = esf_block_start(matrix, block + 1);
        at = esf_owns_block(matrix, context, block) ? at : end;
        while (at < end && !test(subject, column, esf_matrix_cell(matrix, at, column)))
            at++;
        if (at < end)
            break;
        ESF_TRY(esf_progress(context, "check", at, matrix->rows));
    }
    int64_t earliness = -(int64_t)at;
    ESF_TRY(esf_team_combine(context, ESF_COMBINE_MAX, &earliness, 1));
    *row = (size_t)-earliness;
    return ESF_OK;
}
