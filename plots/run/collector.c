/* Counting labels block by block. */
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "plots/run/known.h"
#include "plots/run/profiles.h"
#include "plots/run/sampler.h"

#include <math.h>
#include <string.h>

struct plot_collector {
    esf_arena arena;
    plot_run run;
    unsigned outputs;
    uint64_t *class_rows, *unit_rows;
    double *unit_distance; /* sums, until the end */
    bool units_are_classes;
    plot_known known;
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

esf_status plot_collector_create(const esf_model *model, plot_collector **collector) {
    esf_arena first_arena = {0};
    plot_collector *made = *collector = ESF_NEW(&first_arena, plot_collector, 1, 1);
    if (!made)
        return ESF_ERROR_MEMORY;
    made->arena = first_arena;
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
    run->unit_distance = made->unit_distance = ESF_NEW(arena, double, run->units, 1);
    plot_known_start(&made->known, run);
    plot_sampler_start(&made->sampler, arena, run);
    plot_profiles_start(&made->profiles, arena, run);
    if (!arena->failed)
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
    const size_t known = (size_t)row->known_class;
    if (row->class_index != ESF_NO_CLASS) {
        collector->class_rows[row->class_index]++;
        if (row->known_class != ESF_NO_CLASS)
            collector->known.class_rows[known * run->classes + (size_t)row->class_index]++;
    }
    if (row->unit != ESF_NO_UNIT) {
        collector->unit_rows[row->unit]++;
        collector->unit_distance[row->unit] += row->distance;
        if (row->distance > run->largest_distance)
            run->largest_distance = row->distance;
        if (row->known_class != ESF_NO_CLASS)
            collector->known.unit_rows[known * run->units + row->unit]++;
    }
    run->inside_rows += row->inside;
    run->recognised_rows += row->recognised;
}

esf_status plot_collector_add(plot_collector *collector, const plot_block *block) {
    ESF_TRY(plot_known_meet(&collector->known, &collector->arena, block));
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
            .inside = in.inside && in.inside[i],
            .recognised = in.recognised && in.recognised[i],
            .known_class = plot_known_class(&collector->known, block, place)};
        if (!is_labelled(&row)) {
            collector->run.unlabelled_rows++;
            continue;
        }
        count_row(collector, &row);
        plot_sampler_offer(&collector->sampler, &row, block, place);
        if (row.class_index != ESF_NO_CLASS)
            plot_profiles_offer(&collector->profiles, &row, block->dataset, place);
    }
    plot_profiles_end_block(&collector->profiles, block->dataset);
    return ESF_OK;
}

const plot_run *plot_collector_finish(plot_collector *collector) {
    plot_run *run = &collector->run;
    double total = 0;
    for (size_t unit = 0; unit < run->units; unit++) {
        const double rows = (double)run->unit_rows[unit];
        total += collector->unit_distance[unit];
        collector->unit_distance[unit] = rows > 0 ? collector->unit_distance[unit] / rows : NAN;
    }
    const size_t labelled = run->rows - run->unlabelled_rows;
    run->mean_distance = run->units && labelled ? total / (double)labelled : NAN;
    plot_known_finish(&collector->known, run);
    plot_sampler_finish(&collector->sampler, run);
    if (collector->units_are_classes)
        run->sample.labels.class_index = (int32_t *)run->sample.labels.unit;
    plot_profiles_finish(&collector->profiles, run);
    return run;
}

void plot_collector_free(plot_collector *collector) {
    if (collector)
        esf_arena_free(&collector->arena);
}
