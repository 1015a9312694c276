#include "core/networks/som/plan.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/networks/som/grid.h"
#include "core/numeric/linkage.h"
#include "core/prototype/online.h"
#include "core/prototype/trained.h"

#include <math.h>

enum {
    UNITS_PER_ROOT_OF_ROWS = 5, /* the rule of thumb of the SOM Toolbox */
    LONGEST_DEFAULT_SIDE = 30,
    STEPS_A_UNIT = 500, /* Kohonen's rule of thumb */
    FEWEST_EPOCHS = 10,
    MOST_BATCH_EPOCHS = 50,
    MOST_ONLINE_EPOCHS = 500,
    /* At the default effort. With these, samples leave both errors as all rows would. */
    FEWEST_EPOCH_ROWS = 1 << 14,
    BATCH_ROWS_A_UNIT = 36, /* at a radius of 1 */
    ONLINE_ROWS_A_UNIT = 64,
    LAST_ROWS_A_UNIT = 1024,
    EFFORT_BITS = 2 /* each step of effort takes four times the rows */
};

static const double LAST_SHARE_OF_RATE = 0.02;
/* A random start has more to put in order than the principal components leave. */
static const double PCA_RADIUS_A_SIDE = 0.2, RANDOM_RADIUS_A_SIDE = 0.45;
static const double CONTINUING_RADIUS = 1;
/* A smaller final radius trades topographic error for quantisation error, and a larger map has
 * more of the first and less of the second. These keep both near or below those of R's kohonen. */
static const double FINAL_RADIUS = 0.48, FINAL_RADIUS_A_SIDE = 0.006, LARGEST_FINAL_RADIUS = 0.7;
/* A bubble below 1 holds the winner alone. */
static const double FINAL_BUBBLE_RADIUS = 0.93;
/* A bubble of twice a Gaussian's radius has the same spread, but would cover most of a torus. */
static const double BUBBLE_RADII = 2;

static size_t given_classes(const esf_som_options *plan) {
    return plan->classes == ESF_AUTO_COUNT ? 0 : plan->classes;
}

static void choose_size(esf_som_options *plan, size_t rows) {
    const double side = round(sqrt(UNITS_PER_ROOT_OF_ROWS * sqrt((double)rows)));
    const double enough = ceil(sqrt((double)given_classes(plan)));
    esf_grid *grid = &plan->grid;
    grid->width = grid->height = (size_t)fmax(fmin(side, LONGEST_DEFAULT_SIDE), enough);
    grid->height += grid->torus && esf_grid_shifts(grid, (int64_t)grid->height);
}

static esf_status check_start(const esf_dataset *dataset, const esf_som_options *plan) {
    const esf_map_codes *from = plan->from;
    if (from && (from->grid.width != plan->grid.width || from->grid.height != plan->grid.height))
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "the codes to start from are a %zux%zu map, not %zux%zu", from->grid.width,
                        from->grid.height, plan->grid.width, plan->grid.height);
    if (from && from->columns != esf_dataset_columns(dataset))
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "the codes to start from have %zu columns, but %zu of the data are in use",
                        from->columns, esf_dataset_columns(dataset));
    return ESF_OK;
}

static esf_status check_neighbourhood(const esf_som_options *plan) {
    if (plan->neighbourhood == ESF_NEIGHBOURHOOD_MEXICAN_HAT && plan->mode != ESF_TRAIN_ONLINE)
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "the Mexican hat needs online training: a batch would divide by a sum of "
                        "weights that can be zero");
    if (plan->radius > 0 && plan->final_radius > plan->radius)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the final radius, %g, is larger than the first, %g",
                        plan->final_radius, plan->radius);
    return ESF_OK;
}

static void choose_radii(esf_som_options *plan) {
    const bool bubble = plan->neighbourhood == ESF_NEIGHBOURHOOD_BUBBLE;
    const double side = (double)esf_max(plan->grid.width, plan->grid.height);
    const double share = plan->start == ESF_START_PCA ? PCA_RADIUS_A_SIDE : RANDOM_RADIUS_A_SIDE;
    const double first = plan->from ? CONTINUING_RADIUS : fmax(share * side, CONTINUING_RADIUS);
    const double mean_side = sqrt((double)esf_grid_units(&plan->grid));
    const double last =
        bubble ? FINAL_BUBBLE_RADIUS
               : fmin(FINAL_RADIUS + FINAL_RADIUS_A_SIDE * mean_side, LARGEST_FINAL_RADIUS);
    if (plan->radius == 0)
        plan->radius =
            fmax(bubble && !plan->grid.torus ? BUBBLE_RADII * first : first, plan->final_radius);
    if (plan->final_radius == 0)
        plan->final_radius = fmin(last, plan->radius);
}

esf_status esf_som_plan(const esf_dataset *dataset, const esf_som_options *options,
                        esf_som_options *plan) {
    const size_t rows = esf_repeats_measure(dataset).length;
    *plan = *options;
    if (plan->grid.width == 0 && plan->grid.height == 0)
        choose_size(plan, rows);
    ESF_TRY(esf_grid_check(&plan->grid));
    ESF_TRY(check_start(dataset, plan));
    ESF_TRY(check_neighbourhood(plan));
    const size_t units = esf_grid_units(&plan->grid);
    if (given_classes(plan) > units)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "%zu classes are more than the map's %zu units",
                        plan->classes, units);
    if (plan->linkage == ESF_LINKAGE_AVERAGE && units > ESF_MOST_AVERAGED_POINTS)
        return ESF_FAIL(ESF_ERROR_LIMIT, "`linkage=average` takes at most %d units, not %zu",
                        ESF_MOST_AVERAGED_POINTS, units);
    choose_radii(plan);
    plan->effort = plan->effort ? plan->effort : ESF_DEFAULT_EFFORT;
    if (plan->epochs == 0)
        plan->epochs =
            esf_epochs_for(rows, units, STEPS_A_UNIT, FEWEST_EPOCHS,
                           plan->mode == ESF_TRAIN_ONLINE ? MOST_ONLINE_EPOCHS : MOST_BATCH_EPOCHS);
    plan->epochs = plan->untrained ? 0 : plan->epochs;
    return ESF_OK;
}

double esf_som_radius(const esf_som_options *plan, double time) {
    /* Online, a map is soon in order, and gains more from the steps at small radii. */
    const double progress = plan->mode == ESF_TRAIN_ONLINE ? time * (2 - time) : time;
    return esf_falling(plan->radius, plan->final_radius, progress);
}

double esf_som_rate(const esf_som_options *plan, double time) {
    return esf_falling(plan->rate, plan->rate * LAST_SHARE_OF_RATE, time);
}

size_t esf_som_epoch_rows(const esf_som_options *plan, double radius, bool last) {
    if (plan->effort == ESF_MOST_EFFORT)
        return SIZE_MAX;
    const bool bubble = plan->neighbourhood == ESF_NEIGHBOURHOOD_BUBBLE;
    const double spread = fmax(bubble ? radius / BUBBLE_RADII : radius, FINAL_RADIUS);
    const double narrow = plan->mode == ESF_TRAIN_ONLINE ? ONLINE_ROWS_A_UNIT : BATCH_ROWS_A_UNIT;
    const double rows_a_unit = last ? LAST_ROWS_A_UNIT : narrow / (spread * spread);
    const double rows = fmax(rows_a_unit * (double)esf_grid_units(&plan->grid), FEWEST_EPOCH_ROWS);
    return (size_t)ldexp(rows, EFFORT_BITS * ((int)plan->effort - ESF_DEFAULT_EFFORT));
}
