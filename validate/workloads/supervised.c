/* The supervised networks. k is the number of hidden or competitive units. */
#include "validate/workload.h"

enum {
    REGRESS = 1,
    PERCEPTRON = 2,
    ROW_BY_ROW = 4,
    DEEP = 8, /* two layers, momentum and two trials */
    SPHERES = 16,
    EPOCHS = 3
};

static esf_target target_of(const esf_problem *problem) {
    esf_target target = {.rows = problem->truth->rows};
    if (problem->variant & REGRESS) {
        target.values = problem->target;
    } else {
        target.class_of_row = problem->truth->class_of_row;
        target.classes = problem->truth->classes;
        target.class_names = (const char *const *)problem->truth->names;
    }
    return target;
}

static esf_status train_linear(const esf_problem *problem, const esf_context *context,
                               esf_model **model) {
    const esf_target target = target_of(problem);
    esf_linear_options options = esf_linear_defaults();
    options.training.seed = problem->seed;
    options.training.epochs = EPOCHS;
    options.training.trials = 2;
    return (problem->variant & PERCEPTRON ? esf_perceptron : esf_adaline)(problem->dataset, &target,
                                                                          &options, context, model);
}

static esf_status train_mlp(const esf_problem *problem, const esf_context *context,
                            esf_model **model) {
    const esf_target target = target_of(problem);
    esf_mlp_options options = esf_mlp_defaults();
    options.training.seed = problem->seed;
    options.training.epochs = EPOCHS;
    options.hidden[0] = problem->k;
    options.batch = problem->variant & ROW_BY_ROW ? 1 : 0;
    if (problem->variant & DEEP) {
        options.hidden[1] = problem->k / 2 + 1;
        options.optimiser = ESF_OPTIMISER_MOMENTUM;
        options.training.trials = 2;
    }
    return esf_mlp(problem->dataset, &target, &options, context, model);
}

static esf_status train_counterprop(const esf_problem *problem, const esf_context *context,
                                    esf_model **model) {
    const esf_target target = target_of(problem);
    esf_counterprop_options options = esf_counterprop_defaults();
    options.training.seed = problem->seed;
    options.spheres = problem->variant & SPHERES;
    /* A user's small table may have fewer training rows than k. */
    options.units = options.spheres || problem->k * 2 > target.rows ? 0 : problem->k;
    return esf_counterprop(problem->dataset, &target, &options, context, model);
}

ESF_WORKLOADS(supervised,
              {"perceptron", train_linear, PERCEPTRON, .supervised = true, .separation = 0.5,
               .shapes = {{1500, 1, 20}, {4000, 1, 50}, {100000, 1, 100}}},
              {"adaline", train_linear, .supervised = true, .separation = 0.5,
               .missing_cells = true, .shapes = {{800, 1, 20}, {2500, 1, 50}, {80000, 1, 100}}},
              {"adaline.regress", train_linear, REGRESS, .supervised = true,
               .shapes = {{2000, 1, 20}, {8000, 1, 50}, {100000, 1, 100}}},
              {"mlp", train_mlp, .supervised = true, .separation = 0.5,
               .shapes = {{800, 32, 20}, {2000, 64, 50}, {60000, 128, 100}}},
              {"mlp.row_by_row", train_mlp, ROW_BY_ROW, .supervised = true, .separation = 0.5,
               .missing_cells = true, .shapes = {{800, 24, 20}, {2000, 48, 50}, {30000, 128, 100}}},
              {"mlp.regress", train_mlp, REGRESS | DEEP, .supervised = true,
               .shapes = {{400, 16, 10}, {1500, 32, 20}, {30000, 64, 50}}},
              {"counterprop", train_counterprop, .supervised = true, .separation = 1,
               .shapes = {{1500, 24, 8}, {4000, 48, 16}, {60000, 200, 16}}},
              {"counterprop.regress", train_counterprop, REGRESS, .supervised = true,
               .missing_cells = true, .shapes = {{1500, 24, 4}, {4000, 48, 8}, {60000, 200, 8}}},
              {"counterprop.spheres", train_counterprop, SPHERES, .supervised = true,
               .shapes = {{300, 1, 3}, {1000, 1, 4}, {20000, 1, 4}}});
