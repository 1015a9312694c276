/* Classic mode, on a scene and on wide rows with missing cells. k is the number of trials. */
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "validate/workload.h"

enum {
    SCENE_CLASSES = 7
};

static esf_status train(const esf_problem *problem, const esf_context *context, esf_model **model) {
    esf_classic_options options = esf_classic_defaults();
    options.seed = problem->seed;
    options.trials = problem->k;
    options.iterations = esf_min(esf_dataset_rows(problem->dataset), options.iterations);
    return esf_cluster_classic(problem->dataset, &options, context, model);
}

static esf_status draw_scene(esf_dims shape, uint64_t seed, float *rows, int32_t *class_of_row) {
    esf_scene scene;
    ESF_TRY(esf_scene_random(seed, SCENE_CLASSES, &scene));
    return esf_scene_sample(&scene, seed, 0, shape.n, rows, class_of_row);
}

ESF_WORKLOADS(classic,
              {"classic.scene", train, .shapes = {{2400, 3, 2}, {6000, 6, 2}, {200000, 32, 2}},
               .classes = SCENE_CLASSES, .scale = ESF_SCALE_NONE, .draw = draw_scene},
              {"classic.wide", train, .shapes = {{1500, 2, 19}, {6000, 3, 19}, {50000, 16, 19}},
               .classes = 4, .separation = 4, .missing_cells = true});
