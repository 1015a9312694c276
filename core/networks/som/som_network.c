#include "core/base/error.h"
#include "core/networks/som/saved_map.h"
#include "core/prototype/prototypes.h"

#include <math.h>
#include <string.h>

static esf_status read_side(const esf_model *model, const char *name, size_t *side) {
    const esf_fact *fact = esf_model_fact(model, name);
    if (!fact || fact->text || !(fact->number >= 1 && fact->number <= (double)ESF_MAX_UNITS) ||
        fact->number != floor(fact->number))
        return ESF_FAIL(ESF_ERROR_INPUT, "the map has no valid %s", name);
    *side = (size_t)fact->number;
    return ESF_OK;
}

static esf_status read_choice(const esf_model *model, const char *name, const char *const *choices,
                              unsigned *choice) {
    for (*choice = 0; choices[*choice]; ++*choice)
        if (esf_model_fact_is(model, name, choices[*choice]))
            return ESF_OK;
    return ESF_FAIL(ESF_ERROR_INPUT, "the map has no known %s", name);
}

esf_status esf_saved_map(const esf_model *model, esf_map_codes *map) {
    ESF_REQUIRE(model, map);
    *map = (esf_map_codes){.columns = esf_model_scaling(model)->columns};
    if (strcmp(esf_model_network(model), "som") != 0)
        return ESF_FAIL(ESF_ERROR_INPUT, "the model is a %s network, not a map",
                        esf_model_network(model));
    unsigned topology = 0;
    unsigned neighbourhood = 0;
    ESF_TRY(read_side(model, "width", &map->grid.width));
    ESF_TRY(read_side(model, "height", &map->grid.height));
    ESF_TRY(read_choice(model, "topology", esf_topology_names, &topology));
    ESF_TRY(read_choice(model, "neighbourhood", esf_neighbourhood_names, &neighbourhood));
    map->grid.topology = (esf_topology)topology;
    map->grid.torus = esf_model_fact_is(model, "surface", "torus");
    map->neighbourhood = (esf_neighbourhood)neighbourhood;
    return esf_grid_check(&map->grid) == ESF_OK ? ESF_OK : ESF_ERROR_INPUT;
}

esf_status esf_model_grid(const esf_model *model, esf_grid *grid) {
    ESF_REQUIRE(model, grid);
    esf_map_codes map;
    ESF_TRY(esf_saved_map(model, &map));
    *grid = map.grid;
    return ESF_OK;
}

static esf_status check(const esf_model *model) {
    esf_map_codes map;
    ESF_TRY(esf_saved_map(model, &map));
    const size_t units = esf_grid_units(&map.grid);
    ESF_TRY(esf_model_require(model, "codes", ESF_FLOAT32, units, map.columns));
    ESF_TRY(esf_model_require(model, "unit.neighbour_distance", ESF_FLOAT64, units, 1));
    return esf_prototypes_check(model);
}

const esf_network esf_som_network = {"som", check, esf_prototypes_outputs, esf_prototypes_prepare,
                                     NULL};
