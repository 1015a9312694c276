/* Notes on which columns a dataset has, and what was done to them. */
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/run/notes.h"

#include <string.h>

enum {
    SHOWN_BYTES = 256
};

esf_status esf_describe_features(const esf_listener *listener, const esf_scaling *scaling) {
    ESF_REQUIRE(listener, scaling);
    esf_arena *arena = &(esf_arena){0};
    esf_texts categories = {0}, transformed = {0};
    for (size_t j = 0, levels; scaling->features && j < scaling->columns; j += esf_max(levels, 1)) {
        const esf_feature *feature = &scaling->features[j];
        levels = esf_scaling_levels(scaling, j);
        if (levels > 0)
            esf_append(
                arena, &categories,
                esf_format(arena, "%s (%s)", feature->column, esf_amount(arena, levels, "level")));
        char text[SHOWN_BYTES];
        esf_scaling_describe_column(scaling, j, text, sizeof text);
        if (feature->transform > ESF_TRANSFORM_NONE)
            esf_append(arena, &transformed, esf_format(arena, "%s", text));
    }
    if (categories.length > 0)
        esf_note(listener, ESF_NOTE_REMARK, "Categories: %s",
                 esf_list(arena, categories.items, categories.length));
    if (transformed.length > 0)
        esf_note(listener, ESF_NOTE_REMARK, "Transformed: %s",
                 esf_list(arena, transformed.items, transformed.length));
    return esf_end_notes(arena);
}

static bool is_column(const esf_run *run, esf_known_column known, const char *name) {
    const char *own = esf_name_within(run, known);
    return own && strcmp(own, name) == 0;
}

const char *esf_left_out_reason(const esf_run *run, const esf_left_out *column) {
    return !run || !column                             ? NULL
           : is_column(run, run->target, column->name) ? "the target"
           : is_column(run, run->truth, column->name)  ? "the truth"
                                                       : column->reason;
}

/* A line for each reason. */
static void describe_left_out(const esf_run *run, const esf_dataset *dataset, esf_arena *arena) {
    const esf_left_out *columns;
    const size_t count = esf_dataset_left_out(dataset, &columns);
    esf_texts reasons = {0};
    for (const esf_left_out *first = columns; first < columns + count; first++) {
        const char *reason = esf_left_out_reason(run, first);
        if (esf_contains(&reasons, reason))
            continue;
        esf_append(arena, &reasons, reason);
        esf_texts names = {0};
        for (const esf_left_out *column = first; column < columns + count; column++)
            if (strcmp(esf_left_out_reason(run, column), reason) == 0)
                esf_append(arena, &names, column->name);
        const bool harmless = first->requested || strcmp(reason, "constant") == 0;
        esf_note(&run->listener, harmless ? ESF_NOTE_REMARK : ESF_NOTE_OMISSION,
                 "Left out (%s): %s", reason, esf_list(arena, names.items, names.length));
    }
}

esf_status esf_describe_dataset(const esf_run *run, const esf_run_plan *plan,
                                const esf_dataset *dataset) {
    ESF_REQUIRE(run, plan, dataset);
    const esf_listener *listener = &run->listener;
    const esf_scaling *scaling = esf_dataset_scaling(dataset);
    esf_arena arena = {0};
    esf_note(listener, ESF_NOTE_REMARK, "Using %s: %s",
             esf_amount(&arena, scaling->columns, "column"),
             esf_list(&arena, scaling->names, scaling->columns));
    ESF_TRY(esf_end_notes(&arena));
    ESF_TRY(esf_describe_features(listener, scaling));
    describe_left_out(run, dataset, &arena);
    ESF_TRY(esf_end_notes(&arena));
    const char *reason = plan->scaling ? "the model's" : esf_dataset_scale_reason(dataset);
    if (!reason)
        reason = plan->scale_implied ? "as the other options imply" : "as asked";
    esf_note(listener, ESF_NOTE_REMARK, "Scaling: %s (%s)", esf_scale_name(scaling->scale), reason);
    if (!plan->scaling)
        ESF_TRY(esf_warn_of_twin_levels(listener, scaling));
    ESF_TRY(esf_warn_of_twin_labels(listener, run->target));
    return esf_warn_of_twin_labels(listener, run->truth);
}
