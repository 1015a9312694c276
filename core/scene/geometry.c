#include "core/scene/geometry.h"

#include "core/base/call.h"

#include <math.h>

/* Classes that were typed to touch each other or the rim must pass, however the decimals round. */
static const double ROUNDING = 1e-12;
/* Lets a file say 0.333 three times. */
static const double PROBABILITY_SLACK = 0.005;

/* Either shape is a box, widened all round by a margin. */
typedef struct {
    double half_width, half_height, margin;
} rounded_box;

static rounded_box box_of(const esf_scene_class *shape) {
    return shape->shape == ESF_CIRCLE ? (rounded_box){0, 0, shape->radius}
                                      : (rounded_box){shape->width / 2, shape->height / 2, 0};
}

/* Not hypot, whose last bit varies with the C library. */
static double length(double x, double y) {
    return sqrt(x * x + y * y);
}

double esf_class_gap(const esf_scene_class *first, const esf_scene_class *second) {
    const rounded_box a = box_of(first);
    const rounded_box b = box_of(second);
    const double across = fabs(first->x - second->x) - a.half_width - b.half_width;
    const double up = fabs(first->y - second->y) - a.half_height - b.half_height;
    const double boxes_apart = across > 0 && up > 0 ? length(across, up) : fmax(across, up);
    return boxes_apart - a.margin - b.margin;
}

double esf_class_reach(const esf_scene_class *shape) {
    const rounded_box box = box_of(shape);
    return length(fabs(shape->x) + box.half_width, fabs(shape->y) + box.half_height) + box.margin;
}

static esf_status check_size(size_t number, const char *name, double size) {
    if (size > 0)
        return ESF_OK;
    return ESF_FAIL(ESF_ERROR_INPUT, "the %s of class %zu must be above 0, not %g", name, number,
                    size);
}

static esf_status check_class(const esf_scene *scene, size_t index) {
    const esf_scene_class *shape = &scene->classes[index];
    const size_t number = index + 1;
    if (shape->shape == ESF_CIRCLE) {
        ESF_TRY(check_size(number, "radius", shape->radius));
    } else if (shape->shape == ESF_RECTANGLE) {
        ESF_TRY(check_size(number, "height", shape->height));
        ESF_TRY(check_size(number, "width", shape->width));
    } else {
        return ESF_FAIL(ESF_ERROR_INPUT, "class %zu is neither a circle nor a rectangle", number);
    }
    const double reach = esf_class_reach(shape);
    if (!(reach <= 1 + ROUNDING))
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "class %zu reaches outside the unit disc, to %.6g from the origin", number,
                        reach);
    for (size_t other = 0; other < index; other++) {
        const double gap = esf_class_gap(shape, &scene->classes[other]);
        if (gap < -ROUNDING)
            return ESF_FAIL(ESF_ERROR_INPUT, "class %zu overlaps class %zu, by %.3g", number,
                            other + 1, -gap);
    }
    return ESF_OK;
}

static esf_status check_scene(const esf_scene *scene) {
    if (scene->class_count < 1 || scene->class_count > ESF_SCENE_MAX_CLASSES)
        return ESF_FAIL(ESF_ERROR_INPUT, "a scene has 1 to %d classes, not %zu",
                        ESF_SCENE_MAX_CLASSES, scene->class_count);
    if (scene->rows < 1 || scene->rows > ESF_SCENE_MAX_ROWS)
        return ESF_FAIL(ESF_ERROR_INPUT, "a scene has 1 to %d rows, not %zu", ESF_SCENE_MAX_ROWS,
                        scene->rows);
    double total = 0;
    for (size_t index = 0; index < scene->class_count; index++) {
        ESF_TRY(check_class(scene, index));
        ESF_TRY(check_size(index + 1, "probability", scene->classes[index].probability));
        total += scene->classes[index].probability;
    }
    if (fabs(total - 1) > PROBABILITY_SLACK)
        return ESF_FAIL(ESF_ERROR_INPUT, "the classes' probabilities add up to %g, not 1", total);
    return ESF_OK;
}

esf_status esf_scene_check(const esf_scene *scene) {
    ESF_REQUIRE(scene);
    const esf_float_mode host = esf_float_mode_enter();
    const esf_status status = check_scene(scene);
    esf_float_mode_leave(host);
    return status;
}

esf_status esf_scene_check_class(const esf_scene *scene, size_t index) {
    ESF_REQUIRE(scene);
    if (index >= scene->class_count || index >= ESF_SCENE_MAX_CLASSES)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "the scene has no class %zu", index + 1);
    const esf_float_mode host = esf_float_mode_enter();
    const esf_status status = check_class(scene, index);
    esf_float_mode_leave(host);
    return status;
}
