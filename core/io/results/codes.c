/* codes.csv: the prototypes in the data's own units. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/number_text.h"
#include "core/base/text_cell.h"
#include "core/base/whole_file.h"
#include "core/data/own_units.h"
#include "core/esfera/results.h"

#include <math.h>
#include <string.h>

#define UNIT_PREFIX "unit."

/* The tensors are sorted by name, so those of the units lie together. */
static size_t unit_tensors(const esf_model *model, const esf_tensor **found) {
    const esf_tensor *tensors;
    const size_t count = esf_model_tensors(model, &tensors);
    size_t matches = 0;
    *found = tensors;
    for (size_t i = count; i-- > 0;)
        if (strncmp(tensors[i].name, UNIT_PREFIX, strlen(UNIT_PREFIX)) == 0) {
            *found = &tensors[i];
            matches++;
        }
    return matches;
}

static bool has_column(const esf_scaling *scaling, const char *name) {
    for (size_t j = 0; j < scaling->columns; j++)
        if (strcmp(scaling->features ? scaling->features[j].column : scaling->names[j], name) == 0)
            return true;
    return false;
}

static void put_name(esf_arena *arena, const char *name, FILE *stream) {
    const char *cell = esf_text_cell(arena, name);
    if (cell)
        fprintf(stream, ",%s", cell);
}

/* A category's shares follow the name of its commonest level. */
static bool starts_category(const esf_scaling *scaling, size_t j) {
    const esf_feature *features = scaling->features;
    return features && features[j].level &&
           (j == 0 || strcmp(features[j - 1].column, features[j].column) != 0);
}

static const char *commonest_level(const esf_scaling *scaling, size_t first, const float *code) {
    size_t best = first;
    double most = -INFINITY;
    for (size_t j = first, end = first + esf_scaling_levels(scaling, first); j < end; j++) {
        const double share = esf_unscaled_cell(scaling, j, code[j]);
        best = share > most ? j : best;
        most = fmax(most, share);
    }
    return scaling->features[best].level;
}

/* The data keeps its names: where it has a "radius" too, ours is "unit.radius". */
static void put_header(const esf_model *model, esf_arena *arena, FILE *stream) {
    const esf_scaling *scaling = esf_model_scaling(model);
    fputs(has_column(scaling, "unit") ? UNIT_PREFIX "index" : "unit", stream);
    for (size_t j = 0; j < scaling->columns; j++) {
        if (starts_category(scaling, j))
            put_name(arena, scaling->features[j].column, stream);
        put_name(arena, scaling->names[j], stream);
    }
    const esf_tensor *tensors;
    const size_t count = unit_tensors(model, &tensors);
    for (size_t i = 0; i < count; i++) {
        const char *short_name = tensors[i].name + strlen(UNIT_PREFIX);
        put_name(arena, has_column(scaling, short_name) ? tensors[i].name : short_name, stream);
    }
    fputc('\n', stream);
}

static char *value_text(char *text, const esf_tensor *tensor, size_t unit, double distance_unit) {
    if (tensor->dtype == ESF_INT32)
        return esf_integer_text(text, ((const int32_t *)tensor->values)[unit]);
    if (tensor->dtype == ESF_INT64)
        return esf_integer_text(text, ((const int64_t *)tensor->values)[unit]);
    if (tensor->dtype == ESF_FLOAT64)
        return esf_double_text(text, ((const double *)tensor->values)[unit]);
    const float value = ((const float *)tensor->values)[unit];
    return strcmp(tensor->name, "unit.radius") == 0 ? esf_length_text(text, value * distance_unit)
                                                    : esf_float_text(text, value);
}

static void put_text(const char *text, const char *end, FILE *stream) {
    fwrite(text, 1, (size_t)(end - text), stream);
}

static void put_unit(const esf_model *model, const float *code, size_t unit, esf_arena *arena,
                     FILE *stream) {
    const esf_scaling *scaling = esf_model_scaling(model);
    char cell[1 + ESF_NUMBER_TEXT_BYTES] = ",";
    fprintf(stream, "%zu", unit);
    for (size_t j = 0; j < scaling->columns; j++) {
        if (starts_category(scaling, j))
            put_name(arena, commonest_level(scaling, j, code), stream);
        put_text(cell, esf_double_text(cell + 1, esf_unscaled_cell(scaling, j, code[j])), stream);
    }
    const char *const *class_names;
    const size_t classes = esf_model_class_names(model, &class_names);
    const esf_tensor *tensors;
    const size_t count = unit_tensors(model, &tensors);
    for (const esf_tensor *tensor = tensors; tensor < tensors + count; tensor++)
        if (classes > 0 && strcmp(tensor->name, "unit.class") == 0)
            put_name(arena, class_names[((const int32_t *)tensor->values)[unit]], stream);
        else
            put_text(cell, value_text(cell + 1, tensor, unit, scaling->distance_unit), stream);
    fputc('\n', stream);
}

esf_status esf_codes_write(const esf_model *model, FILE *stream) {
    ESF_REQUIRE(model, stream);
    const esf_tensor *codes = esf_model_tensor(model, "codes");
    if (!codes)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "a %s model has no prototypes",
                        esf_model_network(model));
    const esf_float_mode host_mode = esf_float_mode_enter();
    esf_arena arena = {0};
    put_header(model, &arena, stream);
    for (size_t unit = 0; unit < codes->rows && !ferror(stream); unit++)
        put_unit(model, (const float *)codes->values + unit * codes->columns, unit, &arena, stream);
    const esf_status status = arena.failed ? ESF_ERROR_MEMORY : esf_stream_status(stream);
    esf_arena_free(&arena);
    esf_float_mode_leave(host_mode);
    return status;
}
