/* Random scenes, and random rows from a scene. */
#include "core/base/call.h"
#include "core/base/random.h"
#include "core/scene/geometry.h"

#include <math.h>

static const double LEAST_GAP = 0.02;
static const double LEAST_SIZE = 0.05, MOST_RADIUS = 0.2, MOST_SIDE = 0.3;
/* Random classes have three decimals, so that they can be read out and typed in. */
static const double STEPS_PER_UNIT = 1000;

enum {
    MOST_TRIES = 100000, /* ten random classes take about forty */
    ROWS_PER_STREAM = 256
};

static double draw_between(esf_random *random, double least, double most) {
    return least + (most - least) * esf_random_uniform(random);
}

static double draw_decimal(esf_random *random, double least, double most) {
    /* Adding 0 turns -0 into 0. */
    return round(draw_between(random, least, most) * STEPS_PER_UNIT) / STEPS_PER_UNIT + 0.0;
}

static esf_scene_class draw_class(esf_random *random) {
    esf_scene_class drawn = {.shape = esf_random_below(random, 2) ? ESF_RECTANGLE : ESF_CIRCLE};
    drawn.x = draw_decimal(random, -1, 1);
    drawn.y = draw_decimal(random, -1, 1);
    if (drawn.shape == ESF_CIRCLE) {
        drawn.radius = draw_decimal(random, LEAST_SIZE, MOST_RADIUS);
    } else {
        drawn.height = draw_decimal(random, LEAST_SIZE, MOST_SIDE);
        drawn.width = draw_decimal(random, LEAST_SIZE, MOST_SIDE);
    }
    return drawn;
}

static bool fits(const esf_scene *scene, size_t index, const esf_scene_class *candidate) {
    for (size_t other = 0; other < index; other++)
        if (esf_class_gap(candidate, &scene->classes[other]) < LEAST_GAP)
            return false;
    return esf_class_reach(candidate) <= 1;
}

static void scatter(esf_scene *scene, size_t first, esf_random *random) {
    for (size_t index = first, tries = 0; index < scene->class_count && tries < MOST_TRIES;
         tries++) {
        esf_scene_class candidate = draw_class(random);
        candidate.probability = scene->classes[index].probability;
        if (fits(scene, index, &candidate))
            scene->classes[index++] = candidate;
    }
}

static esf_status check_count(size_t classes) {
    return classes <= ESF_SCENE_MAX_CLASSES
               ? ESF_OK
               : ESF_FAIL(ESF_ERROR_ARGUMENT, "a scene has 1 to %d classes, not %zu",
                          ESF_SCENE_MAX_CLASSES, classes);
}

esf_status esf_scene_scatter(esf_scene *scene, size_t first, uint64_t seed) {
    ESF_REQUIRE(scene);
    ESF_TRY(check_count(scene->class_count));
    const esf_float_mode host = esf_float_mode_enter();
    esf_random random = esf_random_stream(seed, "scene", 1);
    scatter(scene, first, &random);
    esf_float_mode_leave(host);
    return ESF_OK;
}

esf_status esf_scene_random(uint64_t seed, size_t classes, esf_scene *scene) {
    ESF_REQUIRE(scene);
    ESF_TRY(check_count(classes));
    const esf_float_mode host = esf_float_mode_enter();
    esf_random random = esf_random_stream(seed, "scene", 0);
    const size_t drawn_count = 1 + esf_random_below(&random, ESF_SCENE_MAX_CLASSES);
    *scene =
        (esf_scene){.rows = ESF_SCENE_DEFAULT_ROWS, .class_count = classes ? classes : drawn_count};
    for (size_t index = 0; index < scene->class_count; index++)
        scene->classes[index].probability = 1 / (double)scene->class_count;
    scatter(scene, 0, &random);
    esf_float_mode_leave(host);
    return esf_scene_check(scene);
}

static size_t choose_class(const esf_scene *scene, esf_random *random) {
    double left = esf_random_uniform(random);
    size_t index = 0;
    while (index + 1 < scene->class_count && left >= scene->classes[index].probability)
        left -= scene->classes[index++].probability;
    return index;
}

static void draw_row(const esf_scene_class *shape, esf_random *random, float *row) {
    const bool circle = shape->shape == ESF_CIRCLE;
    double across;
    double up;
    do {
        across = draw_between(random, -1, 1);
        up = draw_between(random, -1, 1);
    } while (circle && across * across + up * up > 1);
    row[0] = (float)(shape->x + across * (circle ? shape->radius : shape->width / 2));
    row[1] = (float)(shape->y + up * (circle ? shape->radius : shape->height / 2));
}

esf_status esf_scene_sample(const esf_scene *scene, uint64_t seed, size_t first, size_t count,
                            float *rows, int32_t *class_of_row) {
    ESF_TRY(esf_scene_check(scene));
    if (count > 0 && !rows)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "there is no array for the sampled rows");
    const esf_float_mode host = esf_float_mode_enter();
    esf_random random = {0};
    for (size_t row = first - first % ROWS_PER_STREAM; row < first + count; row++) {
        if (row % ROWS_PER_STREAM == 0)
            random = esf_random_stream(seed, "scene rows", row / ROWS_PER_STREAM);
        const size_t chosen = choose_class(scene, &random);
        float skipped[2];
        draw_row(&scene->classes[chosen], &random,
                 row < first ? skipped : rows + 2 * (row - first));
        if (class_of_row && row >= first)
            class_of_row[row - first] = (int32_t)chosen;
    }
    esf_float_mode_leave(host);
    return ESF_OK;
}
