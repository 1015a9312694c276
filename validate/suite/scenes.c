#include "core/base/call.h"
#include "validate/suite/compare.h"

#include <stdio.h>

enum {
    COMPARED_SCENES = 3, /* the rest are only scored, since the reference is slow */
    NAME_BYTES = 40
};

static esf_status sample_scene(const esf_scene *scene, uint64_t seed, const esf_context *context,
                               esf_generated *made) {
    float *rows = ESF_NEW(&made->arena, float, scene->rows, 2);
    double *target = ESF_NEW(&made->arena, double, scene->rows, 1);
    esf_generated_classes(made, scene->rows, scene->class_count);
    ESF_TRY(esf_arena_status(&made->arena));
    ESF_TRY(esf_scene_sample(scene, seed, 0, scene->rows, rows, made->truth.class_of_row));
    ESF_TRY(esf_dataset_from_floats(rows, scene->rows, 2, ESF_SCALE_NONE, context, &made->dataset));
    for (size_t row = 0; row < scene->rows; row++)
        target[row] = made->truth.class_of_row[row];
    made->problem =
        (esf_problem){.dataset = made->dataset, .truth = &made->truth, .target = target};
    return ESF_OK;
}

static esf_status score_both_modes(const esf_suite *suite, const char *name,
                                   const esf_generated *data, const esf_classic_parameters *classic,
                                   bool with_reference, json_t *records) {
    esf_labelled_set set = {name, data->dataset, &data->truth, 1, NULL, with_reference};
    ESF_TRY(esf_score_set(suite, &set, records));
    set.classic = classic;
    return esf_score_set(suite, &set, records);
}

esf_status esf_suite_random_scenes(const esf_suite *suite, size_t count, json_t *records) {
    const esf_classic_parameters classic = esf_classic_defaults().parameters;
    esf_suite silent = *suite;
    silent.context.progress = NULL;
    for (size_t i = 0; i < count; i++) {
        ESF_TRY(esf_progress(&suite->context, "scenes", i, count));
        const uint64_t seed = suite->seed + i;
        char name[NAME_BYTES];
        snprintf(name, sizeof name, "seed %llu", (unsigned long long)seed);
        esf_scene scene;
        ESF_TRY(esf_scene_random(seed, 0, &scene));
        esf_generated data = {0};
        esf_status status = sample_scene(&scene, seed, &silent.context, &data);
        if (status == ESF_OK)
            status = score_both_modes(&silent, name, &data, &classic, i < COMPARED_SCENES, records);
        esf_generated_free(&data);
        ESF_TRY(status);
    }
    return ESF_OK;
}

esf_status esf_suite_scene_file(const esf_suite *suite, const char *path, json_t *scene_records,
                                json_t *network_records) {
    esf_scene scene;
    esf_classic_parameters classic;
    ESF_TRY(esf_scene_load(path, &scene, &classic));
    esf_generated data = {0};
    esf_status status = sample_scene(&scene, suite->seed, &suite->context, &data);
    if (status == ESF_OK)
        status = score_both_modes(suite, path, &data, &classic, true, scene_records);
    if (status == ESF_OK)
        status = esf_suite_networks(suite, &data.problem, network_records);
    esf_generated_free(&data);
    return status;
}
