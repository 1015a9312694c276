/* A map in the files of SOM_PAK and ESOM. Each number has as many digits as it takes to give back
 * the model's float32. */
#include "core/base/call.h"
#include "core/base/number_text.h"
#include "core/base/whole_file.h"
#include "core/data/dataset.h"
#include "core/esfera/predictor.h"
#include "core/networks/som/saved_map.h"

#include <stdlib.h>

esf_status esf_map_codes_from_model(const esf_model *model, esf_map_codes *codes) {
    ESF_REQUIRE(model, codes);
    ESF_TRY(esf_saved_map(model, codes));
    const size_t cells = esf_grid_units(&codes->grid) * codes->columns;
    codes->values = calloc(cells, sizeof *codes->values);
    if (!codes->values)
        return ESF_FAIL(ESF_ERROR_MEMORY, "no memory for %zu numbers", cells);
    return esf_model_centres(model, codes->values);
}

static esf_status put_lines(const double *values, size_t lines, size_t columns, FILE *stream) {
    for (size_t i = 0; i < lines * columns; i++) {
        char text[ESF_NUMBER_TEXT_BYTES + 1];
        char *end = esf_double_text(text, values[i]);
        *end++ = (i + 1) % columns ? ' ' : '\n';
        fwrite(text, 1, (size_t)(end - text), stream);
    }
    return esf_stream_status(stream);
}

static esf_status put_units_and_free(esf_map_codes *codes, FILE *stream) {
    const esf_status status =
        put_lines(codes->values, esf_grid_units(&codes->grid), codes->columns, stream);
    esf_map_codes_free(codes);
    return status;
}

static void put_esom_size(const esf_grid *grid, FILE *stream) {
    fprintf(stream, "%%%zu %zu\n", grid->height, grid->width);
}

esf_status esf_som_write_cod(const esf_model *model, FILE *stream) {
    ESF_REQUIRE(model, stream);
    esf_map_codes codes;
    ESF_TRY(esf_map_codes_from_model(model, &codes));
    fprintf(stream, "%zu %s %zu %zu %s\n", codes.columns,
            codes.grid.topology == ESF_TOPOLOGY_HEX ? "hexa" : "rect", codes.grid.width,
            codes.grid.height,
            codes.neighbourhood == ESF_NEIGHBOURHOOD_BUBBLE ? "bubble" : "gaussian");
    return put_units_and_free(&codes, stream);
}

esf_status esf_som_write_wts(const esf_model *model, FILE *stream) {
    ESF_REQUIRE(model, stream);
    esf_map_codes codes;
    ESF_TRY(esf_map_codes_from_model(model, &codes));
    put_esom_size(&codes.grid, stream);
    fprintf(stream, "%%%zu\n", codes.columns);
    return put_units_and_free(&codes, stream);
}

esf_status esf_som_write_umx(const esf_model *model, FILE *stream) {
    ESF_REQUIRE(model, stream);
    esf_map_codes map;
    ESF_TRY(esf_saved_map(model, &map));
    put_esom_size(&map.grid, stream);
    return put_lines(esf_model_values(model, "unit.neighbour_distance"), map.grid.height,
                     map.grid.width, stream);
}

/* Rows go by their keys in an ESOM file, and otherwise count from 0, as in Somoclu's. */
typedef struct {
    const esf_table *table;
    size_t width;
    FILE *stream;
} match_file;

static esf_status put_matches(void *user, const esf_labels *labels, size_t first, size_t count) {
    const match_file *file = user;
    const esf_table *table = file->table;
    const uint32_t *units = labels->unit;
    FILE *stream = file->stream;
    const size_t keys = esf_table_key_column(table);
    for (size_t i = 0; i < count; i++) {
        if (units[i] == ESF_NO_UNIT)
            continue;
        const char *spelt = keys == SIZE_MAX ? NULL : esf_table_spelling(table, first + i, keys);
        if (spelt)
            fputs(spelt, stream);
        else
            fprintf(stream, "%.0f",
                    keys == SIZE_MAX ? (double)(first + i)
                                     : esf_matrix_cell(&table->cells, first + i, keys));
        fprintf(stream, " %zu %zu\n", units[i] / file->width, units[i] % file->width);
    }
    return esf_stream_status(stream);
}

esf_status esf_som_write_bm(const esf_model *model, const esf_dataset *dataset,
                            const esf_context *context, FILE *stream) {
    ESF_REQUIRE(model, dataset, stream);
    esf_map_codes map;
    ESF_TRY(esf_saved_map(model, &map));
    const size_t rows = esf_dataset_rows(dataset);
    put_esom_size(&map.grid, stream);
    fprintf(stream, "%%%zu\n", rows - esf_dataset_findings(dataset)->rows_all_missing);
    return esf_predict_blocks(model, dataset, ESF_OUTPUT_UNIT, context, put_matches,
                              &(match_file){dataset->selection.table, map.grid.width, stream});
}
