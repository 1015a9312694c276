#include "validate/workload.h"

/* Variant 1 asks for k classes. */
static esf_status train(const esf_problem *problem, const esf_context *context, esf_model **model) {
    esf_cluster_options options = esf_cluster_defaults();
    options.seed = problem->seed;
    options.classes = problem->variant ? problem->k : 0;
    return esf_cluster(problem->dataset, &options, context, model);
}

ESF_WORKLOADS(sphere,
              {"sphere.plane", train, .shapes = {{400, 1, 2}, {2000, 1, 2}, {1000000, 1, 2}},
               .separation = 8, .scale = ESF_SCALE_NONE},
              {"sphere.wide", train, .shapes = {{200, 1, 40}, {700, 1, 40}, {10000, 1, 40}},
               .classes = 4, .separation = 0.8, .missing_cells = true},
              {"sphere.count", train, 1, .shapes = {{300, 8, 5}, {1500, 8, 5}, {300000, 8, 5}}});
