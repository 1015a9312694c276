#include "core/base/team.h"

#include "core/base/error.h"
#include "core/base/numbers.h"

size_t esf_stripe_rows(const esf_context *context, size_t rows) {
    const size_t share = esf_max(esf_divide_up(rows, esf_ranks(context)), 1);
    return esf_divide_up(share, esf_divide_up(share, ESF_MOST_STRIPE_ROWS));
}

bool esf_owns_row(const esf_context *context, size_t rows, size_t row) {
    return !context->team || esf_owns(context, row / esf_stripe_rows(context, rows));
}

esf_status esf_team_combine(const esf_context *context, esf_combination how, int64_t *values,
                            size_t count) {
    const esf_team *team = context->team;
    return team ? team->combine(team->user, how, values, count) : ESF_OK;
}

esf_status esf_team_copy(const esf_context *context, size_t from, size_t to, void *bytes,
                         size_t count) {
    const esf_team *team = context->team;
    return team && from != to ? team->copy(team->user, from, to, bytes, count) : ESF_OK;
}

esf_status esf_team_pool(const esf_context *context, void *items, size_t count, size_t item_bytes) {
    for (size_t i = 0; i < count; i++)
        ESF_TRY(esf_team_copy(context, esf_owner(context, i), ESF_EVERY_RANK,
                              (char *)items + i * item_bytes, item_bytes));
    return ESF_OK;
}

esf_status esf_team_require_same(const esf_context *context, uint64_t digest, const char *what) {
    int64_t extremes[] = {(int64_t)digest, (int64_t)~digest};
    ESF_TRY(esf_team_combine(context, ESF_COMBINE_MAX, extremes, ESF_COUNT_OF(extremes)));
    if (extremes[0] != ~extremes[1])
        return ESF_FAIL(ESF_ERROR_INPUT, "%s is not the same on every rank", what);
    return ESF_OK;
}
