/* Counting labels block by block. */
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/esfera/metrics.h"
#include "plots/run/profiles.h"
#include "plots/run/sampler.h"

#include <math.h>
#include <string.h>

enum {
    MOST_KNOWN_CLASSES = 1024,
    MOST_KNOWN_COUNTS = 1 << 22
};

struct plot_collector {
    esf_arena arena;
    plot_run run;
    unsigned outputs;
    uint64_t *class_rows, *unit_rows, *unit_tame_rows;
    double *unit_distance; /* sums, until the end */
    bool units_are_classes;
    const esf_evaluation *evaluation;
    esf_contingency *unit_pairs; /* where the evaluation counts by class instead */
    plot_source source;
    plot_sampler sampler;
    plot_profiles profiles;
};

static void name_classes(esf_arena *arena, bool units_are_classes, plot_run *run) {
    run->classes = esf_model_class_names(run->model, &run->class_names);
    if (run->classes)
        return;
    run->classes = units_are_classes ? run->units : esf_model_classes(run->model);
    run->class_names = esf_arena_numerals(arena, run->classes);
}

static const char *const *name_columns(esf_arena *arena, const esf_scaling *scaling) {
    const char **names = ESF_NEW(arena, const char *, scaling->columns, 1);
    for (size_t j = 0; names && j < scaling->columns; j++) {
        const size_t room = esf_scaling_describe_column(scaling, j, NULL, 0) + 1;
        char *name = scaling->features ? ESF_NEW(arena, char, room, 1) : NULL;
        if (name)
            esf_scaling_describe_column(scaling, j, name, room);
        names[j] = name ? name : scaling->names[j];
    }
    return names;
}

esf_status plot_collector_create(const esf_model *model, const esf_evaluation *evaluation,
                                 plot_collector **collector) {
    esf_arena first_arena = {0};
    plot_collector *made = *collector = ESF_NEW(&first_arena, plot_collector, 1, 1);
    if (!made)
        return ESF_ERROR_MEMORY;
    made->arena = first_arena;
    made->evaluation = evaluation;
    made->outputs = esf_model_outputs(model);
    esf_arena *arena = &made->arena;
    plot_run *run = &made->run;
    *run = (plot_run){.model = model,
                      .columns = esf_model_scaling(model)->columns,
                      .units = esf_model_units(model)};
    made->units_are_classes = strcmp(esf_model_network(model), "compete") == 0;
    if (made->units_are_classes || made->outputs & ESF_OUTPUT_CLASS)
        name_classes(arena, made->units_are_classes, run);
    run->class_rows = made->class_rows = ESF_NEW(arena, uint64_t, run->classes, 1);
    run->unit_rows = made->unit_rows = ESF_NEW(arena, uint64_t, run->units, 1);
    made->unit_tame_rows = ESF_NEW(arena, uint64_t, run->units, 1);
    run->column_names = name_columns(arena, esf_model_scaling(model));
    run->unit_distance = made->unit_distance = ESF_NEW(arena, double, run->units, 1);
    plot_sampler_start(&made->sampler, arena, run, &made->source);
    plot_profiles_start(&made->profiles, arena, run);
    const bool has_both = run->units && made->outputs & ESF_OUTPUT_CLASS;
    if (!arena->failed && (!has_both || esf_contingency_create(&made->unit_pairs) == ESF_OK))
        return ESF_OK;
    plot_collector_free(made);
    *collector = NULL;
    return ESF_ERROR_MEMORY;
}

static bool is_labelled(const plot_row_labels *row) {
    return row->class_index != ESF_NO_CLASS || row->unit != ESF_NO_UNIT || !isnan(row->value);
}

static void count_row(plot_collector *collector, const plot_row_labels *row) {
    plot_run *run = &collector->run;
    if (row->class_index != ESF_NO_CLASS)
        collector->class_rows[row->class_index]++;
    if (row->unit != ESF_NO_UNIT)
        collector->unit_rows[row->unit]++;
    if (row->unit != ESF_NO_UNIT && !row->wild) {
        collector->unit_tame_rows[row->unit]++;
        collector->unit_distance[row->unit] += row->distance;
        if (row->distance > run->largest_distance)
            run->largest_distance = row->distance;
    }
    run->wild_rows += row->wild;
    run->noise_rows += run->classes && row->class_index == ESF_NO_CLASS;
    run->inside_rows += row->inside;
    run->recognised_rows += row->recognised;
}

/* 0 if they are too many to chart. */
static size_t known_classes(const plot_collector *collector) {
    const plot_run *run = &collector->run;
    const size_t count = esf_evaluation_known_classes(collector->evaluation, NULL);
    return count <= esf_min(MOST_KNOWN_CLASSES, MOST_KNOWN_COUNTS / (run->classes + run->units + 1))
               ? count
               : 0;
}

esf_status plot_collector_add(plot_collector *collector, const plot_block *block) {
    if (block->known && block->known->name && !collector->run.known_name)
        collector->run.known_name = esf_arena_copy_text(&collector->arena, block->known->name);
    ESF_TRY(plot_source_enter(&collector->source, block, &collector->arena, &collector->run));
    const bool has_known = block->known && known_classes(collector) > 0;
    const bool has_wild = esf_dataset_findings(block->dataset)->wild_cells > 0;
    esf_labels in = esf_labels_view(&block->labels, collector->outputs, 0);
    if (collector->units_are_classes)
        in.class_index = (int32_t *)in.unit; /* ESF_NO_UNIT has the bits of ESF_NO_CLASS */
    for (size_t i = 0; i < block->count; i++) {
        const size_t place = block->first + i;
        const plot_row_labels row = {
            .index = collector->run.rows++,
            .class_index = in.class_index ? in.class_index[i] : ESF_NO_CLASS,
            .unit = in.unit && collector->run.units ? in.unit[i] : ESF_NO_UNIT,
            .distance = in.distance ? in.distance[i] : NAN,
            .value = in.value ? in.value[i] : NAN,
            .confidence = in.confidence ? in.confidence[i] : NAN,
            .outlier = in.outlier ? in.outlier[i] : NAN,
            .wild = has_wild && esf_dataset_row_is_wild(block->dataset, place),
            .inside = in.inside && in.inside[i],
            .recognised = in.recognised && in.recognised[i],
            .known_class = has_known ? esf_evaluation_known_class(collector->evaluation, place)
                                     : ESF_NO_CLASS};
        if (!is_labelled(&row)) {
            collector->run.unlabelled_rows++;
            continue;
        }
        count_row(collector, &row);
        if (has_known && collector->unit_pairs)
            ESF_TRY(esf_contingency_add(collector->unit_pairs, &(int32_t){(int32_t)row.unit},
                                        &row.known_class, 1));
        plot_sampler_offer(&collector->sampler, &row, block, place);
        if (row.class_index != ESF_NO_CLASS)
            plot_profiles_offer(&collector->profiles, &row, block->dataset, place);
    }
    plot_profiles_end_block(&collector->profiles, block->dataset);
    return ESF_OK;
}

static esf_status count_known(plot_collector *collector, plot_run *run) {
    const esf_evaluation *evaluation = collector->evaluation;
    run->known_name = run->known_name ? run->known_name : "known label";
    run->known_classes = known_classes(collector);
    uint64_t *by_class = ESF_NEW(&collector->arena, uint64_t, run->known_classes, run->classes);
    uint64_t *by_unit = ESF_NEW(&collector->arena, uint64_t, run->known_classes, run->units);
    if (run->known_classes == 0 || collector->arena.failed)
        return esf_arena_status(&collector->arena);
    esf_evaluation_known_classes(evaluation, &run->known_names);
    run->confusion = run->classes ? by_class : NULL;
    run->known_unit_rows = run->units ? by_unit : NULL;
    ESF_TRY(esf_evaluation_confusion(evaluation, run->classes, by_class));
    return collector->unit_pairs ? esf_contingency_counts(collector->unit_pairs, run->units,
                                                          run->known_classes, by_unit)
                                 : esf_evaluation_confusion(evaluation, run->units, by_unit);
}

esf_status plot_collector_finish(plot_collector *collector, const plot_run **finished) {
    plot_run *run = &collector->run;
    double total = 0;
    for (size_t unit = 0; unit < run->units; unit++) {
        const double rows = (double)collector->unit_tame_rows[unit];
        total += collector->unit_distance[unit];
        collector->unit_distance[unit] = rows > 0 ? collector->unit_distance[unit] / rows : NAN;
    }
    const size_t labelled = run->rows - run->unlabelled_rows - run->wild_rows;
    run->mean_distance = run->units && labelled ? total / (double)labelled : NAN;
    ESF_TRY(count_known(collector, run));
    plot_sampler_finish(&collector->sampler, run);
    if (collector->units_are_classes)
        run->sample.labels.class_index = (int32_t *)run->sample.labels.unit;
    plot_profiles_finish(&collector->profiles, run);
    *finished = run;
    return ESF_OK;
}

void plot_collector_free(plot_collector *collector) {
    if (!collector)
        return;
    esf_file_counts_free(collector->source.file_counts);
    esf_contingency_free(collector->unit_pairs);
    esf_arena_free(&collector->arena);
}
