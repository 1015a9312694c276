/* Automatic mode from end to end. docs/sphere-network.md explains the method. */
#include "core/base/call.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/base/team.h"
#include "core/esfera/sphere.h"
#include "core/networks/sphere/agreement.h"
#include "core/networks/sphere/branches.h"
#include "core/networks/sphere/islands.h"
#include "core/networks/sphere/options.h"
#include "core/networks/sphere/pieces.h"
#include "core/networks/sphere/sample.h"
#include "core/networks/sphere/split.h"
#include "core/networks/sphere/tree.h"
#include "core/networks/sphere/trial.h"
#include "core/networks/sphere/units.h"

enum {
    FINAL_FINENESS = 2 /* the saved cover's spheres, over the finest trial's */
};

/* Of an even share of the rows. Specks must not use up the classes that were asked for. */
static const double SPECK_SHARE = 0.2;

typedef struct {
    esf_cluster_options options;
    const esf_context *context;
    esf_arena arena;
    esf_sphere_sample sample;
    uint32_t *trial_labels;
    esf_cover cover; /* from which the network's spheres are cut */
    esf_classes classes;
    float *support;
    esf_spheres spheres;
    size_t built_for; /* the count of classes that the spheres fit; 0 after any have joined */
} clustering;

/* The last task grows the final cover, on every rank, and is the only one to use the arena. */
static esf_status run_task(void *argument, const esf_task *task) {
    clustering *c = argument;
    const esf_points *points = &c->sample.points;
    if (task->index < c->options.trials && !esf_owns(c->context, task->index))
        return ESF_OK;
    if (task->index < c->options.trials)
        return esf_trial_run(points, c->options.seed, task->index, c->options.trials, task->context,
                             c->trial_labels + task->index * points->n);
    esf_random random = esf_random_stream(c->options.seed, "sphere cover", 0);
    const size_t spheres =
        esf_min(FINAL_FINENESS * esf_cover_size(points->n, 1), points->n / 2 + 1);
    return esf_cover_grow(points, spheres, &random, task->context, &c->arena, &c->cover);
}

/* Cuts the network's spheres to fit the classes, unless they do already. */
static esf_status build_spheres(clustering *c) {
    if (c->built_for == c->classes.count)
        return ESF_OK;
    c->built_for = c->classes.count;
    return esf_units_build(&c->sample.rows, &c->cover, &c->classes, c->support, c->context,
                           &c->arena, &c->spheres);
}

static esf_status build_tree(clustering *c, double speck_rows, esf_class_tree *tree) {
    ESF_TRY(build_spheres(c));
    return esf_class_tree_build(&c->spheres, c->sample.rows.d, c->classes.count, speck_rows,
                                c->context, &c->arena, tree);
}

static esf_status note_joins(clustering *c, const esf_ballots *ballots) {
    c->built_for = 0;
    return esf_vote_support(ballots, &c->classes, &c->arena, c->support);
}

static esf_status join_lumps(clustering *c, const esf_ballots *ballots) {
    esf_class_tree tree;
    ESF_TRY(build_tree(c, 0, &tree));
    ESF_TRY(esf_join_unsettled_branches(&tree, ballots, &c->arena, &c->classes));
    return c->classes.count < tree.classes ? note_joins(c, ballots) : ESF_OK;
}

/* Given a count, the tree and the halvings do the work of the two guesses at a level. */
static esf_status find_classes(clustering *c, const esf_ballots *ballots) {
    ESF_TRY(esf_vote(ballots, &c->arena, &c->classes));
    ESF_TRY(esf_absorb_strays(&c->sample.points, &c->arena, &c->classes));
    ESF_TRY(esf_vote_support(ballots, &c->classes, &c->arena, c->support));
    if (!c->options.classes)
        ESF_TRY(join_lumps(c, ballots));
    ESF_TRY(esf_part_islands(&c->sample.points, c->context, &c->classes));
    if (c->options.classes)
        return ESF_OK;
    return esf_split_at_shoulders(&c->sample.points, &c->sample.rows, c->options.seed, &c->arena,
                                  &c->classes);
}

static esf_status meet_class_count(clustering *c, const esf_ballots *ballots) {
    const size_t wanted = c->options.classes;
    if (wanted == 0 || wanted == c->classes.count)
        return ESF_OK;
    if (wanted > c->classes.count)
        return esf_split_classes(c->sample.rows.d > ESF_PIECE_COLUMNS ? &c->sample.points
                                                                      : &c->sample.rows,
                                 wanted, c->options.seed, &c->arena, &c->classes);
    esf_class_tree tree;
    ESF_TRY(build_tree(c, SPECK_SHARE * (double)c->sample.rows.n / (double)wanted, &tree));
    c->classes.count = wanted;
    ESF_TRY(esf_class_tree_cut(&tree, wanted, c->classes.of_row, c->sample.rows.n, &c->arena));
    return note_joins(c, ballots);
}

static esf_status train(clustering *c, const esf_dataset *dataset, esf_model **finished) {
    const size_t trials = c->options.trials;
    ESF_TRY(esf_sphere_sample_draw(dataset, c->options.seed, c->context, &c->arena, &c->sample));
    const size_t n = c->sample.rows.n;
    c->trial_labels = ESF_NEW(&c->arena, uint32_t, trials, n);
    c->support = ESF_NEW(&c->arena, float, n, 1);
    float *agreement = ESF_NEW(&c->arena, float, trials, trials);
    ESF_TRY(esf_arena_status(&c->arena));
    ESF_TRY(esf_parallel_for(c->context, "train", trials + 1, run_task, c));
    ESF_TRY(esf_team_pool(c->context, c->trial_labels, trials, n * sizeof *c->trial_labels));
    ESF_TRY(
        esf_trial_agreement((const int32_t *)c->trial_labels, trials, n, c->context, agreement));
    const esf_ballots ballots = {c->trial_labels, trials, n, esf_cover_size(n, 1)};
    ESF_TRY(find_classes(c, &ballots));
    const size_t found = c->classes.count;
    ESF_TRY(meet_class_count(c, &ballots));
    ESF_TRY(build_spheres(c));
    c->spheres.trials = trials;
    c->spheres.agreement = agreement;
    esf_model *model = NULL;
    ESF_TRY(esf_sphere_model_create(esf_dataset_scaling(dataset), &c->spheres, c->context, &model));
    esf_model_set_text(model, ESF_SETTING, "mode", "automatic");
    esf_save_settings(model, esf_cluster_table, &c->options);
    if (c->options.classes) {
        esf_model_set_number(model, ESF_SETTING, "classes_wanted", (double)c->options.classes);
        esf_model_set_number(model, ESF_FIGURE, "classes_found", (double)found);
    }
    esf_model_set_number(model, ESF_FIGURE, "sample_rows", (double)n);
    ESF_TRY(esf_model_finish(model, &model));
    const size_t classes = (size_t)esf_model_fact(model, "classes")->number;
    if (classes < c->options.classes) {
        esf_model_free(model);
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%zu classes were asked for, but the rows are so few or so alike that only "
                        "%zu can be told apart",
                        c->options.classes, classes);
    }
    *finished = model;
    return ESF_OK;
}

esf_status esf_cluster(const esf_dataset *dataset, const esf_cluster_options *options,
                       const esf_context *context, esf_model **model) {
    clustering c = {.options = options ? *options : esf_cluster_defaults()};
    ESF_TRY(esf_training_check(dataset, esf_cluster_table, &c.options, model));
    esf_call call;
    ESF_TRY(esf_call_begin(&call, context));
    c.context = &call.context;
    const esf_status status = train(&c, dataset, model);
    esf_arena_free(&c.arena);
    return esf_call_end(&call, status);
}
