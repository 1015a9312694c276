#include "core/networks/supervised/wild_rows.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/data/wild.h"
#include "core/esfera/search.h"

#include <math.h>

enum {
    FEWEST_IN_A_CLASS = 3,
    MOST_SUSPECTS_COMPARED = 32,
    MOST_OTHERS_COMPARED = 1024
};

/* The cell is already missing, but a stand-in for it would still mislead where columns nearly fix
 * each other. A class that has no other rows keeps them. */
static esf_status drop_wild_cells(esf_examples *examples, esf_arena *arena) {
    esf_row_list *list = &examples->training;
    const int32_t *class_of_row = examples->target->class_of_row;
    bool *has_tame_row = ESF_NEW(arena, bool, esf_max(examples->classes, 1), 1);
    ESF_TRY(esf_arena_status(arena));
    for (const size_t *row = list->rows; row < list->rows + list->count; row++)
        has_tame_row[class_of_row ? class_of_row[*row] : 0] |=
            !esf_dataset_row_is_wild(examples->dataset, *row);
    size_t kept = 0;
    for (const size_t *row = list->rows; row < list->rows + list->count; row++)
        if (!esf_dataset_row_is_wild(examples->dataset, *row) ||
            !has_tame_row[class_of_row ? class_of_row[*row] : 0])
            list->rows[kept++] = *row;
    list->count = kept;
    return ESF_OK;
}

/* Far values are a class of their own, and to be learned, if most of their rows lie nearest to each
 * other. Typos fall on any row. */
static esf_status lie_together(const esf_examples *examples, esf_row_list all_suspects,
                               esf_row_list all_others, const esf_context *context,
                               esf_arena *arena, bool *together) {
    const esf_row_list suspects = esf_even_sample(all_suspects, MOST_SUSPECTS_COMPARED, arena);
    const esf_row_list others = esf_even_sample(all_others, MOST_OTHERS_COMPARED, arena);
    const size_t count = suspects.count + others.count, d = examples->columns;
    float *cells = ESF_NEW(arena, float, count, d);
    const esf_neighbours nearest = {2, .index = ESF_NEW(arena, uint32_t, suspects.count, 2)};
    ESF_TRY(esf_arena_status(arena));
    float *suspect_cells = cells + others.count * d; /* last, so that they lose ties */
    esf_dataset_gather(examples->dataset, others.rows, others.count, cells);
    esf_dataset_gather(examples->dataset, suspects.rows, suspects.count, suspect_cells);
    for (size_t i = 0; i < count * d; i++)
        cells[i] = isnan(cells[i]) ? 0 : cells[i];
    ESF_TRY(esf_search_k(suspect_cells, suspects.count, cells, count, d, ESF_METRIC_EUCLIDEAN,
                         context, &nearest));
    size_t paired = 0;
    for (size_t i = 0; i < suspects.count; i++)
        paired += nearest.index[2 * i] >= others.count && nearest.index[2 * i + 1] >= others.count;
    *together = paired >= FEWEST_IN_A_CLASS && 2 * paired > suspects.count;
    return ESF_OK;
}

static esf_status drop_wild_targets(esf_examples *examples, const esf_context *context,
                                    esf_arena *scratch, esf_arena *arena) {
    const esf_row_list all = examples->training;
    double *values = ESF_NEW(scratch, double, all.count, 1);
    ESF_TRY(esf_arena_status(scratch));
    for (size_t i = 0; i < all.count; i++)
        values[i] = examples->target->values[all.rows[i]];
    size_t blanked;
    ESF_TRY(esf_blank_wild_numbers(values, all.count, &blanked));
    if (blanked == 0)
        return ESF_OK;
    esf_row_list wild = {ESF_NEW(arena, size_t, blanked, 1), 0};
    esf_row_list tame = {ESF_NEW(arena, size_t, all.count, 1), 0};
    ESF_TRY(esf_arena_status(arena));
    for (size_t i = 0; i < all.count; i++) {
        esf_row_list *list = isnan(values[i]) ? &wild : &tame;
        list->rows[list->count++] = all.rows[i];
    }
    bool together;
    ESF_TRY(lie_together(examples, wild, tame, context, scratch, &together));
    if (!together) {
        examples->training = tame;
        examples->wild_targets = wild;
    }
    return ESF_OK;
}

esf_status esf_drop_wild_rows(esf_examples *examples, const esf_context *context,
                              esf_arena *arena) {
    if (esf_dataset_findings(examples->dataset)->wild_rows)
        ESF_TRY(drop_wild_cells(examples, arena));
    if (examples->classes || !esf_dataset_scale_reason(examples->dataset))
        return ESF_OK;
    esf_arena scratch = {0};
    const esf_status status = drop_wild_targets(examples, context, &scratch, arena);
    esf_arena_free(&scratch);
    return status;
}
