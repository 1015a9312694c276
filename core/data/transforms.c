#include "core/data/transforms.h"

#include "core/base/error.h"
#include "core/base/number_parse.h"
#include "core/data/cofactors.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int compare_places(const void *a, const void *b) {
    const size_t left = *(const size_t *)a, right = *(const size_t *)b;
    return (left > right) - (left < right);
}

static esf_status find_number(const esf_selection *selection, const char *name, size_t *j) {
    size_t column = 0;
    ESF_TRY(esf_table_find_column(selection->table, name, &column));
    const size_t *found =
        bsearch(&column, selection->columns, selection->count, sizeof column, compare_places);
    if (!found)
        return ESF_FAIL(
            ESF_ERROR_INPUT,
            "'%.200s' cannot be transformed: it is not among the columns of numbers in use", name);
    *j = (size_t)(found - selection->columns);
    return ESF_OK;
}

static bool is_cofactor(double number) {
    return number >= 1 / ESF_LARGEST_COFACTOR && number <= ESF_LARGEST_COFACTOR;
}

/* Reads "150" into `common`, or "column=150" into that column's feature. */
static esf_status read_cofactor(const esf_selection *selection, const char *text,
                                esf_feature *features, double *common) {
    ESF_REQUIRE(text);
    const char *sign = strrchr(text, '=');
    double cofactor = 0;
    if (!esf_parse_number(sign ? sign + 1 : text, &cofactor) || !is_cofactor(cofactor))
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "`cofactor` takes a positive number, or COLUMN=NUMBER, not '%.200s'", text);
    if (!sign) {
        *common = cofactor;
        return ESF_OK;
    }
    char *name = strndup(text, (size_t)(sign - text));
    size_t j = 0;
    if (!name)
        return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory");
    const esf_status status = find_number(selection, name, &j);
    free(name);
    ESF_TRY(status);
    features[j].transform = ESF_TRANSFORM_ASINH;
    features[j].cofactor = cofactor;
    return ESF_OK;
}

static esf_status check_options(const esf_selection *selection,
                                const esf_dataset_options *options) {
    const esf_transform wanted = options->transform;
    if ((unsigned)wanted > ESF_TRANSFORM_ASINH)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "there is no transform number %d", (int)wanted);
    if (options->cofactor != 0 && !is_cofactor(options->cofactor))
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "`cofactor` must be positive");
    const bool curved = wanted > ESF_TRANSFORM_NONE,
               own = wanted == ESF_TRANSFORM_AUTO && selection->table->cytometry;
    if ((options->cofactor != 0 || options->cofactor_count > 0) && wanted != ESF_TRANSFORM_ASINH &&
        !own)
        return ESF_FAIL(ESF_ERROR_ARGUMENT, "`cofactor` needs `transform=asinh`");
    if (options->transformed_count > 0 && !curved && !own)
        return ESF_FAIL(ESF_ERROR_ARGUMENT,
                        "`transform_columns` needs `transform=log` or `transform=asinh`");
    ESF_REQUIRE(options->transformed || !options->transformed_count,
                options->cofactors || !options->cofactor_count);
    return ESF_OK;
}

esf_status esf_plan_transforms(const esf_selection *selection, const esf_dataset_options *options,
                               esf_feature *features) {
    ESF_TRY(check_options(selection, options));
    const esf_table *table = selection->table;
    for (size_t j = 0; j < selection->count; j++)
        features[j] = (esf_feature){.column = table->names[selection->columns[j]],
                                    .transform = options->transformed_count ? ESF_TRANSFORM_NONE
                                                                            : options->transform};
    for (size_t i = 0, j = 0; i < options->transformed_count; i++) {
        ESF_TRY(find_number(selection, options->transformed[i], &j));
        features[j].transform = options->transform ? options->transform : ESF_TRANSFORM_ASINH;
    }
    double common = options->cofactor;
    for (size_t i = 0; i < options->cofactor_count; i++)
        ESF_TRY(read_cofactor(selection, options->cofactors[i], features, &common));
    for (size_t j = 0; j < selection->count; j++) {
        esf_feature *feature = &features[j];
        double files = 0;
        ESF_TRY(esf_choose_cofactor(table, selection->columns[j], &files));
        if (feature->transform == ESF_TRANSFORM_AUTO)
            feature->transform = files > 0 ? ESF_TRANSFORM_ASINH : ESF_TRANSFORM_NONE;
        if (feature->transform == ESF_TRANSFORM_ASINH && feature->cofactor == 0)
            feature->cofactor = common > 0 ? common : files > 0 ? files : 1;
    }
    return ESF_OK;
}
