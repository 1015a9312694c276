/* The codebooks of SOM_PAK (.cod) and ESOM (.wts): tables whose first line states a map. */
#include "core/base/error.h"
#include "core/data/table.h"
#include "core/networks/som/grid.h"

#include <math.h>
#include <stdlib.h>

static esf_status take_map(const esf_table *table, esf_map_codes *codes) {
    const esf_map_header *map = &table->map;
    if (map->width == 0 || map->height == 0)
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "%s is not a map's codebook, which begins with 'DIMENSION hexa|rect WIDTH "
                        "HEIGHT' (SOM_PAK), or '%%ROWS COLUMNS' and '%%DIMENSION' (ESOM)",
                        table->source);
    codes->grid = (esf_grid){.width = map->width,
                             .height = map->height,
                             .topology = map->hexagonal ? ESF_TOPOLOGY_HEX : ESF_TOPOLOGY_RECT,
                             .torus = map->torus};
    codes->neighbourhood = map->bubble ? ESF_NEIGHBOURHOOD_BUBBLE : ESF_NEIGHBOURHOOD_GAUSSIAN;
    ESF_TRY(esf_grid_check(&codes->grid));
    if (table->cells.rows != esf_grid_units(&codes->grid))
        return ESF_FAIL(ESF_ERROR_INPUT, "%s claims %zu units in its header, but has %zu",
                        table->source, esf_grid_units(&codes->grid), table->cells.rows);
    return ESF_OK;
}

static esf_status take_codes(const esf_table *table, esf_map_codes *codes) {
    ESF_TRY(take_map(table, codes));
    const size_t units = table->cells.rows, last = table->cells.columns - 1;
    codes->columns = last + (table->roles[last] != ESF_ROLE_LABEL);
    codes->values = calloc(units, codes->columns * sizeof *codes->values);
    if (!codes->values)
        return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory for %zu units", units);
    double *value = codes->values;
    for (size_t unit = 0; unit < units; unit++) {
        for (size_t j = 0; j < codes->columns; j++, value++) {
            *value = esf_matrix_cell(&table->cells, unit, j);
            if (!isfinite(*value))
                return esf_table_fail_at(table, unit, j, "a code must be a finite number");
        }
    }
    return ESF_OK;
}

esf_status esf_map_codes_read(const char *path, esf_map_codes *codes) {
    ESF_REQUIRE(codes);
    *codes = (esf_map_codes){0};
    esf_table *table = NULL;
    ESF_TRY(esf_table_read(path, NULL, &(esf_context){.threads = 1}, &table));
    const esf_status status = take_codes(table, codes);
    esf_table_free(table);
    if (status != ESF_OK)
        esf_map_codes_free(codes);
    return status;
}

void esf_map_codes_free(esf_map_codes *codes) {
    if (!codes)
        return;
    free(codes->values);
    *codes = (esf_map_codes){0};
}
